#include "io/readers/weather_join.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/error.hpp"

namespace nivis::io {
namespace {

std::vector<Time> all_times(const std::vector<WeatherRecord>& parts) {
  std::vector<Time> times;
  const WeatherRecord& first = parts.front();
  for (const WeatherRecord& part : parts) {
    if (part.typical_year || part.interval != first.interval || part.stamp != first.stamp) {
      throw InputError(fmt::format(
          "{} and {} cannot be joined. Give files with real dates, the same time between rows "
          "(here {} and {}) and the same stamp.",
          first.file, part.file, duration_text(first.interval), duration_text(part.interval)));
    }
    times.insert(times.end(), part.times.begin(), part.times.end());
  }
  std::ranges::sort(times);
  times.erase(std::ranges::unique(times).begin(), times.end());
  if (commonest_step(times) != first.interval) {
    throw InputError(first.file +
                     ": its rows fall between those of the other files. Give files whose rows "
                     "share their times.");
  }
  return times;
}

// Returns how many of the part's values disagree with those that were there.
std::size_t add_values(const WeatherRecord& part, WeatherRecord& whole) {
  const auto number = static_cast<std::uint32_t>(whole.parts.size());
  whole.parts.push_back(part.file);
  std::size_t overruled = 0;
  for (const auto& about : weather::quantities) {
    const WeatherColumn& from = part.columns[about.quantity];
    WeatherColumn& to = whole.columns[about.quantity];
    if (from.values.empty()) continue;
    if (!whole.has(about.quantity)) to.name = from.name;
    to.values.resize(whole.times.size(), std::numeric_limits<float>::quiet_NaN());
    to.origins.resize(whole.times.size());
    for (std::size_t row = 0; row < part.times.size(); ++row) {
      const auto at = std::ranges::lower_bound(whole.times, part.times[row]) - whole.times.begin();
      if (std::isnan(to.values[at])) {
        to.values[at] = from.values[row];
        to.origins[at] = {number, part.lines[row]};
      } else if (!std::isnan(from.values[row]) && from.values[row] != to.values[at]) {
        ++overruled;
      }
    }
  }
  return overruled;
}

}  // namespace

WeatherRecord joined(const std::vector<WeatherRecord>& parts) {
  // The place and the clock are those of the first file that says where it is from.
  const auto placed = std::ranges::find_if(
      parts, [](const WeatherRecord& part) { return part.latitude_deg.has_value(); });
  WeatherRecord whole = placed == parts.end() ? parts.front() : *placed;
  whole.file = fmt::format("{} (with {} more)", parts.front().file, parts.size() - 1);
  whole.times = all_times(parts);
  whole.lines.clear();
  whole.columns = {};
  whole.rows_in_file = 0;
  whole.assumptions.clear();
  for (const WeatherRecord& part : parts) {
    whole.rows_in_file += part.rows_in_file;
    if (!whole.elevation_m) whole.elevation_m = part.elevation_m;
    whole.assumptions.insert(whole.assumptions.end(), part.assumptions.begin(),
                             part.assumptions.end());
    if (const std::size_t overruled = add_values(part, whole); overruled > 0) {
      whole.assumptions.push_back(
          fmt::format("Warning: {} values of {} differ from an earlier file's, and are not used.",
                      overruled, part.file));
    }
  }
  return whole;
}

}  // namespace nivis::io
