// member.json: what a sweep keeps of each member. A finished one is not run again.
#pragma once
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace nivis::io {

struct MemberResult {
  enum class Status { pending, finished, failed };

  Status status = Status::pending;
  std::string error;
  std::vector<std::pair<std::string, double>> values;  // by column of members.csv
  // Area means, averaged down to a few hundred times.
  std::vector<double> times_s;
  std::vector<std::pair<std::string, std::vector<double>>> curves;
};

std::string_view name_of(MemberResult::Status status);

// From the tables of a finished run.
MemberResult digest_run(const std::filesystem::path& folder);

void write_member_result(const std::filesystem::path& file, const MemberResult& result);
// Pending if the file is missing or unreadable.
MemberResult read_member_result(const std::filesystem::path& file);

}  // namespace nivis::io
