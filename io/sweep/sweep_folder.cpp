#include "io/sweep/sweep_folder.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "io/sweep/member_result.hpp"

namespace nivis::io {
namespace {

namespace fs = std::filesystem;

// Marks a folder as a sweep's, and is locked while one writes there.
constexpr std::string_view marker = ".nivis-sweep";
constexpr std::string_view result_name = "member.json";
constexpr std::string_view log_name = "log.txt";

}  // namespace

bool SweepFolder::claim(Earlier earlier) {
  make_output_folder(path_);
  std::error_code unreadable;  // which the lock reports
  for (const fs::path& own : {identity(), table(), best(), report(), shared_work(), runs()}) {
    if (fs::exists(path_ / marker, unreadable) || !fs::exists(own, unreadable)) continue;
    throw InputError(
        fmt::format("{} is not from a sweep of nivis, and this sweep would replace it.\n"
                    "Move it, or choose another folder with --output.",
                    own.string()));
  }
  lock_.emplace(path_ / marker).claim_folder();
  if (earlier == Earlier::overwrite) clear();
  if (earlier == Earlier::refuse && (fs::exists(identity()) || fs::exists(table()))) {
    throw holds_results(path_, "sweep");
  }
  if (earlier != Earlier::overwrite && !fs::exists(identity()) && fs::exists(run(0))) {
    throw InputError(
        fmt::format("{} is missing, so the sweep there cannot go on.\n"
                    "Start again with --overwrite or another --output.",
                    identity().string()));
  }
  return fs::exists(identity());
}

// The identity goes first, so that a kill while clearing leaves nothing half resumable.
void SweepFolder::clear() const {
  for (const fs::path& own : {identity(), table(), best(), report()}) fs::remove(own);
  remove_shared_work();
  if (!fs::is_directory(runs())) return;
  const std::vector<fs::path> folders(fs::directory_iterator(runs()), {});
  for (const fs::path& run : folders) {
    const bool is_numbered =
        run.filename().string().find_first_not_of("0123456789") == std::string::npos;
    if (!is_numbered || !fs::is_directory(run)) continue;
    fs::remove(run / result_name);
    fs::remove(run / log_name);
    RunFolder(run, Earlier::overwrite).vacate();
  }
}

void SweepFolder::require_outside(const fs::path& input) const {
  std::error_code absent;
  const fs::path its_folder = fs::canonical(input, absent).parent_path();
  if (!fs::equivalent(input, best(), absent) &&
      !(input.filename() == "scenario.toml" &&
        fs::equivalent(its_folder.parent_path(), runs(), absent))) {
    return;
  }
  throw InputError(
      fmt::format("{} is a result that this sweep would replace.\n"
                  "Vary a copy of it, or choose another folder with --output.",
                  input.string()));
}

bool SweepFolder::has_started(int member) const {
  return fs::exists(run(member) / "scenario.toml") ||
         read_member_result(result(member)).status == MemberResult::Status::finished;
}

void SweepFolder::remove_shared_work() const { fs::remove_all(shared_work()); }

fs::path SweepFolder::run(int member) const { return runs() / fmt::format("{:04}", member + 1); }

fs::path SweepFolder::result(int member) const { return run(member) / result_name; }
fs::path SweepFolder::log(int member) const { return run(member) / log_name; }

}  // namespace nivis::io
