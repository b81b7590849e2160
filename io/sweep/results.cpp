#include "io/sweep/results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "io/report/report.hpp"
#include "io/report/table_json.hpp"

namespace nivis::io {
namespace {

using Json = nlohmann::ordered_json;
using Status = MemberResult::Status;

constexpr int most_drawn_members = 100;

// Lower is better: a correlation should be high, and every other measure near zero.
double badness(std::string_view objective, double value) {
  return objective.ends_with(".r") ? -value : std::abs(value);
}

// Linear between the sorted values, as NumPy's default.
double quantile(const std::vector<double>& sorted, double share) {
  const double place = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   place - std::floor(place));
}

}  // namespace

SweepResults::SweepResults(const SweepPlan& plan, const SweepFolder& folder, std::string objective)
    : plan_(plan), folder_(folder), objective_(std::move(objective)) {
  std::map<std::string, std::size_t> places;
  for (int member = 0; member < plan.size(); ++member) {
    const MemberResult result = read_member_result(folder.result(member));
    Row& row = rows_.emplace_back(Row{result.status, result.error, {}});
    for (const auto& [name, number] : result.values) {
      const auto [place, is_new] = places.try_emplace(name, columns_.size());
      if (is_new) columns_.push_back(name);
      row.values.resize(columns_.size(), NAN);
      row.values[place->second] = number;
    }
  }
  find_best();
}

// Errors of dates leave out the winters without a modelled date, so a member must not win by
// missing the hard ones.
void SweepResults::find_best() {
  const auto column_of = [&](const std::string& name) -> std::size_t {
    return std::ranges::find(columns_, name) - columns_.begin();
  };
  const std::size_t column = column_of(objective_);
  const std::size_t missed =
      column_of(objective_.substr(0, objective_.rfind('.')) + ".winters_missed");
  const auto rank = [&](int member) {
    return std::pair(std::fmax(0, value(member, missed)),
                     badness(objective_, value(member, column)));
  };
  for (int member = 0; member < plan_.size(); ++member) {
    const double score = value(member, column);
    if (std::isnan(score)) continue;
    if (best_ && rank(member) >= rank(*best_)) continue;
    best_ = member;
    best_value_ = score;
  }
}

double SweepResults::value(int member, std::size_t column) const {
  const std::vector<double>& values = rows_[member].values;
  return column < values.size() ? values[column] : NAN;
}

int SweepResults::count(Status status) const {
  return static_cast<int>(std::ranges::count(rows_, status, &Row::status));
}

std::string SweepResults::best_text() const {
  return fmt::format("member {} ({}), with {} = {:.4g}", *best_ + 1, plan_.describe(*best_),
                     objective_, best_value_);
}

ResultTable SweepResults::table() const {
  ResultTable table{{"member", "status"}, {}};
  table.header.insert(table.header.end(), plan_.keys().begin(), plan_.keys().end());
  table.header.insert(table.header.end(), columns_.begin(), columns_.end());
  table.header.emplace_back("error");
  for (int member = 0; member < plan_.size(); ++member) {
    std::vector<Cell> row{member + 1.0, std::string(name_of(rows_[member].status))};
    const Settings& settings = plan_.settings(member);
    for (const std::string& key : plan_.keys()) {
      row.push_back(settings.contains(key) ? settings.at(key).shown : Cell(""));
    }
    for (std::size_t column = 0; column < columns_.size(); ++column)
      row.emplace_back(value(member, column));
    row.emplace_back(rows_[member].error);
    table.rows.push_back(std::move(row));
  }
  return table;
}

void SweepResults::write_table() const { write_csv(folder_.table(), table()); }

ResultTable SweepResults::spread() const {
  ResultTable table{{"result", "least", "5 %", "median", "95 %", "greatest"}, {}};
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    std::vector<double> sorted;
    for (int member = 0; member < plan_.size(); ++member) {
      if (!std::isnan(value(member, column))) sorted.push_back(value(member, column));
    }
    if (sorted.empty()) continue;
    std::ranges::sort(sorted);
    std::vector<Cell>& row = table.rows.emplace_back(1, columns_[column]);
    for (const double share : {0.0, 0.05, 0.5, 0.95, 1.0})
      row.emplace_back(quantile(sorted, share));
  }
  return table;
}

// Evenly through the finished members, with the best among them.
std::vector<int> SweepResults::drawn_members() const {
  const int finished = count(Status::finished);
  std::vector<int> drawn;
  int passed = 0;
  for (int member = 0; member < plan_.size(); ++member) {
    if (rows_[member].status != Status::finished) continue;
    const bool is_due = passed++ * most_drawn_members % finished < most_drawn_members;
    if (is_due || member == best_) drawn.push_back(member);
  }
  return drawn;
}

void SweepResults::write_report() const {
  Json curves = Json::array();
  for (const int member : drawn_members()) {
    const MemberResult result = read_member_result(folder_.result(member));
    Json& curve = curves.emplace_back(Json{{"member", member + 1}, {"times_s", result.times_s}});
    for (const auto& [name, values] : result.curves) curve["values"][name] = values;
  }
  std::vector<std::string> about{
      fmt::format("{} members of {}: {} finished, {} failed, {} pending. Times are UTC.",
                  plan_.size(), plan_.scenario().filename().string(), count(Status::finished),
                  count(Status::failed), count(Status::pending))};
  if (best_) about.push_back("The best is " + best_text() + ".");
  std::vector<std::string> results = columns_;
  const auto objective = std::ranges::find(results, objective_);
  if (objective != results.end()) std::rotate(results.begin(), objective, objective + 1);

  const Json sweep{{"name", plan_.file().stem().string()},
                   {"about", about},
                   {"keys", plan_.keys()},
                   {"log_keys", plan_.log_keys()},
                   {"results", results},
                   {"best", best_.value_or(-1) + 1},
                   {"curves", curves},
                   {"spread", json_of<Json>(spread())},
                   {"members", json_of<Json>(table())}};
  write_page(folder_.report(),
             Json{{"sweep", sweep}}.dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace nivis::io
