// A sweep's members side by side: members.csv, the spread of each result, and report.html.
#pragma once
#include <optional>

#include "io/sweep/member_result.hpp"
#include "io/sweep/plan.hpp"
#include "io/sweep/sweep_folder.hpp"

namespace nivis::io {

class SweepResults {
 public:
  // Reads what the members have left. `objective` is a column, or empty.
  SweepResults(const SweepPlan& plan, const SweepFolder& folder, std::string objective);

  void write_table() const;
  void write_report() const;

  [[nodiscard]] int count(MemberResult::Status status) const;
  // Of equally good members, the first.
  [[nodiscard]] std::optional<int> best() const { return best_; }
  // "member 7 (snow.key = 2), with scores.observed.swe_mm.rmse = 31.2"
  [[nodiscard]] std::string best_text() const;
  // A row a result: its name, least, 5th percentile, median, 95th percentile and greatest.
  [[nodiscard]] ResultTable spread() const;

 private:
  void find_best();
  [[nodiscard]] double value(int member, std::size_t column) const;
  [[nodiscard]] ResultTable table() const;
  [[nodiscard]] std::vector<int> drawn_members() const;

  struct Row {
    MemberResult::Status status;
    std::string error;
    std::vector<double> values;  // by column; may stop short
  };

  const SweepPlan& plan_;
  const SweepFolder& folder_;
  std::string objective_;
  std::vector<std::string> columns_;
  std::vector<Row> rows_;
  std::optional<int> best_;
  double best_value_ = 0;
};

}  // namespace nivis::io
