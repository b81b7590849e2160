#include "io/sweep/member_result.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>
#include <numeric>

#include "io/readers/stamps.hpp"
#include "io/readers/table.hpp"
#include "io/writers/files.hpp"
#include "io/writers/tables.hpp"

namespace nivis::io {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;
using Status = MemberResult::Status;

constexpr std::size_t most_curve_points = 240;

double mean_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

std::vector<double> thinned(std::span<const double> values) {
  const std::size_t block = (values.size() + most_curve_points - 1) / most_curve_points;
  std::vector<double> means;
  for (std::size_t first = 0; first < values.size(); first += block) {
    means.push_back(
        to_4_decimals(mean_of(values.subspan(first, std::min(block, values.size() - first)))));
  }
  return means;
}

double seconds_of(const Json& stamp) {
  const auto time = parse_time(stamp.get<std::string>())->local(DateOrder::day_first);
  return static_cast<double>(time->time_since_epoch().count());
}

bool is_area_mean(std::string_view column) { return column.find('.') == std::string_view::npos; }

// A probe has every field, of which the table takes the snow and the ice.
bool is_tabled(std::string_view column) {
  return (is_area_mean(column) && column != "time") || column.ends_with(".snow_depth_m") ||
         column.ends_with(".swe_mm") || column.ends_with(".ice_thickness_m");
}

void add_series(const fs::path& file, MemberResult& result) {
  Table table(file, "series", {"time", "snow_depth_m", "swe_mm"});
  std::vector<std::pair<std::size_t, std::vector<double>>> columns;
  for (std::size_t column = 0; column < table.headings().size(); ++column) {
    if (is_tabled(table.headings()[column].text)) columns.emplace_back().first = column;
  }
  while (table.next_row()) {
    for (auto& [column, values] : columns)
      values.push_back(table.optional_number(column).value_or(NAN));
  }
  for (const auto& [column, values] : columns) {
    const std::string& name = table.headings()[column].text;
    result.values.emplace_back("mean." + name, mean_of(values));
    result.values.emplace_back("max." + name, std::ranges::max(values));
    result.values.emplace_back("final." + name, values.back());
    if (is_area_mean(name)) result.curves.emplace_back(name, thinned(values));
  }
}

std::vector<double> column_of(const fs::path& file, const std::string& name) {
  if (!fs::exists(file)) return {};
  Table table(file, "table", {name});
  const std::size_t column = table.column(name);
  std::vector<double> values;
  while (table.next_row()) values.push_back(table.optional_number(column).value_or(0));
  return values;
}

double number_in(const Json& value) { return value.is_null() ? NAN : value.get<double>(); }

void add_scores(const Json& scores, const std::string& name, MemberResult& result) {
  if (!scores.is_object())
    return static_cast<void>(result.values.emplace_back(name, number_in(scores)));
  for (const auto& [key, inner] : scores.items())
    add_scores(inner, fmt::format("{}.{}", name, key), result);
}

}  // namespace

std::string_view name_of(Status status) {
  return std::array{"pending", "finished", "failed"}[static_cast<int>(status)];
}

MemberResult digest_run(const fs::path& folder) {
  MemberResult result;
  result.status = Status::finished;
  const Json summary = Json::parse(std::ifstream(folder / "summary.json"));
  add_scores(summary.value("scores", Json::object()), "scores", result);
  add_series(folder / "series.csv", result);
  if (const auto days = column_of(folder / "ice_dates.csv", "days_frozen"); !days.empty()) {
    result.values.emplace_back("mean.days_frozen", mean_of(days));
  }
  if (const auto loads_kPa = column_of(folder / "loads.csv", "peak_kPa"); !loads_kPa.empty()) {
    result.values.emplace_back("max.roof_load_kPa", std::ranges::max(loads_kPa));
  }
  for (const char* budget : {"water_budget_error", "energy_budget_error"}) {
    result.values.emplace_back(budget, number_in(summary[budget]));
  }

  const double start_s = seconds_of(summary["start"]);
  const double end_s = seconds_of(summary["reached"]);
  const int steps = summary["steps"];
  std::vector<double> times_s;
  for (int step = 1; step <= steps; ++step)
    times_s.push_back(start_s + (end_s - start_s) * step / steps);
  result.times_s = thinned(times_s);
  return result;
}

void write_member_result(const fs::path& file, const MemberResult& result) {
  Json json{{"format_version", format_version},
            {"status", name_of(result.status)},
            {"error", result.error},
            {"values", Json::object()},
            {"times_s", result.times_s},
            {"curves", Json::object()}};
  for (const auto& [name, value] : result.values) json["values"][name] = value;
  for (const auto& [name, values] : result.curves) json["curves"][name] = values;
  write_text(file, json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n");
}

MemberResult read_member_result(const fs::path& file) {
  try {
    const Json json = Json::parse(std::ifstream(file));
    MemberResult result{json.at("status") == "finished" ? Status::finished : Status::failed,
                        json.at("error"),
                        {},
                        json.at("times_s"),
                        {}};
    for (const auto& [name, value] : json.at("values").items()) {
      result.values.emplace_back(name, number_in(value));
    }
    for (const auto& [name, values] : json.at("curves").items()) {
      result.curves.emplace_back().first = name;
      std::ranges::transform(values, std::back_inserter(result.curves.back().second), number_in);
    }
    return result;
  } catch (const Json::exception&) {
    return {};
  }
}

}  // namespace nivis::io
