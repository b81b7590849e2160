#include "io/readers/weather_record.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "core/constants.hpp"
#include "core/error.hpp"

namespace nivis::io {
namespace {

using namespace std::chrono_literals;
using weather::quantities;
using weather::Quantity;

template <class T>
void select(std::vector<T>& values, const std::vector<std::size_t>& rows) {
  if (values.empty()) return;
  std::vector<T> selected(rows.size());
  std::ranges::transform(rows, selected.begin(), [&](std::size_t row) { return values[row]; });
  values = std::move(selected);
}

void select_rows(WeatherRecord& record, const std::vector<std::size_t>& rows) {
  select(record.times, rows);
  select(record.lines, rows);
  for (const auto& about : quantities) select(record.columns[about.quantity].values, rows);
}

bool rows_agree(const WeatherRecord& record, std::size_t a, std::size_t b) {
  return std::ranges::all_of(quantities, [&](const auto& about) {
    const std::vector<float>& values = record.columns[about.quantity].values;
    return values.empty() || values[a] == values[b] ||
           (std::isnan(values[a]) && std::isnan(values[b]));
  });
}

void sort_rows(WeatherRecord& record) {
  std::vector<std::size_t> rows(record.times.size());
  std::iota(rows.begin(), rows.end(), 0);
  if (!std::ranges::is_sorted(record.times)) {
    record.assumptions.push_back(record.file + ": the rows were put in order of time.");
    std::ranges::sort(rows, {}, [&](std::size_t row) { return std::pair(record.times[row], row); });
  }
  const auto repeats = std::ranges::unique(rows, [&](std::size_t a, std::size_t b) {
    if (record.times[a] != record.times[b]) return false;
    if (rows_agree(record, a, b)) return true;
    throw InputError(fmt::format(
        "{}:{}: {} is also the time of line {}, with other values. Delete one of the rows or, if "
        "the clock has summer time, give a time_zone like \"Europe/Zurich\" under [weather].",
        record.file, record.lines[b], to_iso8601(record.times[a]), record.lines[a]));
  });
  if (!repeats.empty()) {
    record.assumptions.push_back(
        fmt::format("{}: {} repeated rows were dropped.", record.file, repeats.size()));
  }
  rows.erase(repeats.begin(), repeats.end());
  select_rows(record, rows);
}

}  // namespace

Duration commonest_step(const std::vector<Time>& times) {
  std::map<Duration, std::size_t> counts;
  for (std::size_t row = 1; row < times.size(); ++row) ++counts[times[row] - times[row - 1]];
  return std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })
      ->first;
}

std::string WeatherRecord::origin_of(Quantity quantity, std::size_t row) const {
  if (parts.empty()) return fmt::format("{}:{}", file, lines[row]);
  const Origin origin = columns[quantity].origins[row];
  return fmt::format("{}:{}", parts[origin.part], origin.line);
}

Duration WeatherRecord::length_of(std::size_t row) const {
  // The step that ends at a row, or zero where there is none. Row 0 - 1 wraps round to none.
  const auto step = [&](std::size_t r) {
    return r > 0 && r < times.size() ? times[r] - times[r - 1] : 0s;
  };
  const std::size_t to = stamp == Stamp::start ? row + 1 : row;
  const Duration own = step(to);
  if (own == 0s) return interval;
  // Three equal steps in a row mean that the logger ran at another rate for a while.
  const bool before = step(to - 1) == own;
  const bool after = step(to + 1) == own;
  const bool steady =
      (before && after) || (before && step(to - 2) == own) || (after && step(to + 2) == own);
  return 2 * own < 3 * interval || (steady && own <= 6h) ? own : interval;
}

bool WeatherRecord::has(Quantity quantity) const {
  return !std::ranges::all_of(columns[quantity].values,
                              [](float value) { return std::isnan(value); });
}

bool WeatherRecord::has_values(std::size_t row) const {
  return std::ranges::any_of(quantities, [&](const auto& about) {
    const std::vector<float>& values = columns[about.quantity].values;
    return !values.empty() && !std::isnan(values[row]);
  });
}

void put_in_order(WeatherRecord& record) {
  sort_rows(record);
  if (record.times.size() < 2) {
    throw InputError(
        fmt::format("{}: the file has {} rows of weather, and needs two or more. For "
                    "steady weather, give the values under [weather].",
                    record.file, record.times.size()));
  }
  record.interval = commonest_step(record.times);
  if (record.interval > 24h) {
    throw InputError(
        fmt::format("{}: the rows are {} apart. Give daily or finer weather, or check "
                    "the order of day and month.",
                    record.file, duration_text(record.interval)));
  }
}

void turn_into_speed_and_direction(WeatherColumn& east, WeatherColumn& north) {
  east.name = north.name = east.name + " and " + north.name;
  for (std::size_t row = 0; row < east.values.size(); ++row) {
    const float u = east.values[row];
    const float v = north.values[row];
    east.values[row] = std::hypot(u, v);
    north.values[row] = static_cast<float>(180 + std::atan2(u, v) / radians_per_degree);
  }
}

void add_mean_temperature(WeatherRecord& record) {
  if (record.has(Quantity::air_temperature) || !record.has(Quantity::lowest_temperature) ||
      !record.has(Quantity::highest_temperature))
    return;
  const WeatherColumn& highest = record.columns[Quantity::highest_temperature];
  WeatherColumn mean = record.columns[Quantity::lowest_temperature];
  mean.name += " and " + highest.name;
  for (std::size_t row = 0; row < mean.values.size(); ++row)
    mean.values[row] = 0.5F * (mean.values[row] + highest.values[row]);
  record.assumptions.push_back(
      fmt::format("{}: the air temperature is the mean of {}.", record.file, mean.name));
  record.columns[Quantity::air_temperature] = std::move(mean);
}

void check_values(const WeatherRecord& record, Quantity quantity, std::size_t first,
                  std::size_t last) {
  const weather::QuantityInfo& about = info(quantity);
  const WeatherColumn& column = record.columns[quantity];
  const auto fail = [&](std::size_t row, const std::string& problem) {
    throw InputError(fmt::format(
        "{}: column {}: {} Correct it, or give its unit under [weather.columns]: {} = {{ name = "
        "\"{}\", unit = \"...\" }}. If it marks a gap, add missing = [...] under [weather].",
        record.origin_of(quantity, row), column.name, problem, about.key, column.name));
  };
  for (std::size_t row = first; row < std::min(last, column.values.size()); ++row) {
    const float value = column.values[row];
    if (value < about.measured.least || value > about.measured.most) {
      fail(row, fmt::format("{} = {:.6g} is impossible; it must lie from {} to {}.", about.key,
                            value, about.physical.least, about.physical.most));
    }
  }
  if (quantity == Quantity::relative_humidity && record.has(quantity) &&
      std::ranges::none_of(column.values, [](float value) { return value > 1.1F; })) {
    fail(first, "the humidity never exceeds 1.1 %, so it seems to be a fraction (unit \"1\").");
  }
}

void repeat_typical_year(WeatherRecord& record, Time start, Time end) {
  using namespace std::chrono;
  // Hours of a year of 365 days, in which 29 February repeats the 28th.
  const auto hour_of_year = [](Time time) {
    const year_month_day date(floor<days>(time));
    const year_month_day common = 2001y / date.month() / date.day();
    const sys_days day = common.ok() ? common : 2001y / 2 / 28;
    return (day - sys_days(2001y / 1 / 1) + (time - floor<days>(time))) / 1h;
  };
  std::vector<std::size_t> row_of_hour(365 * 24);
  for (std::size_t row = 0; row < record.times.size(); ++row)
    row_of_hour[hour_of_year(record.times[row])] = row;

  std::vector<std::size_t> rows;
  std::vector<Time> times;
  const Duration past_the_hour = record.times.front() - floor<hours>(record.times.front());
  for (Time time = floor<hours>(start) - 1h + past_the_hour; time <= end + 1h; time += 1h) {
    times.push_back(time);
    rows.push_back(row_of_hour[hour_of_year(time)]);
  }
  select_rows(record, rows);
  record.times = std::move(times);
}

}  // namespace nivis::io
