#include "io/readers/weather_amounts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/error.hpp"

namespace nivis::io {
namespace {

using namespace std::chrono_literals;
using std::chrono::days;
using std::chrono::floor;

constexpr float unknown = std::numeric_limits<float>::quiet_NaN();

// Gauges jitter, so only a rise above the highest reading so far counts. A fall to under half of
// that is a reset, and what fell in that row is not known.
std::vector<float> rises_of(const std::vector<float>& totals, const WeatherRecord& record) {
  std::vector<float> rises(totals.size(), unknown);
  float highest = totals[0];
  for (std::size_t row = 1; row < totals.size(); ++row) {
    if (std::isnan(totals[row])) continue;
    const std::size_t owner = record.stamp == Stamp::start ? row - 1 : row;
    const bool follows = !std::isnan(totals[row - 1]) &&
                         record.times[row] - record.times[row - 1] == record.length_of(owner);
    const bool reset = totals[row] < 0.5F * highest;
    if (follows && !reset) rises[owner] = std::max(0.0F, totals[row] - highest);
    highest = reset ? totals[row] : std::fmax(highest, totals[row]);
  }
  return rises;
}

void undo_hourly_sums(std::vector<float>& amounts, const std::vector<Time>& times) {
  using std::chrono::ceil;
  using std::chrono::hours;
  float so_far = 0;
  for (std::size_t row = 0; row < amounts.size(); ++row) {
    if (row > 0 && ceil<hours>(times[row]) != ceil<hours>(times[row - 1])) so_far = 0;
    const float sum = amounts[row];
    if (sum >= so_far) amounts[row] -= so_far;
    if (!std::isnan(sum)) so_far = sum;
  }
}

// ERA5-Land sums from 00 UTC on, so that within a day no value is less than the one before, but
// for the noise of packing.
bool sums_through_the_day(const std::vector<float>& amounts, const std::vector<Time>& times) {
  float noise = 0;
  for (const float amount : amounts) noise = std::fmax(noise, 1e-4F * amount);
  int rising = 0;
  for (std::size_t row = 1; row < amounts.size(); ++row) {
    const Time before = times[row - 1];
    if (before == floor<days>(before) || times[row] > floor<days>(before) + 24h) continue;
    if (amounts[row] < amounts[row - 1] - noise) return false;
    rising += amounts[row] > amounts[row - 1] + noise ? 1 : 0;
  }
  return rising >= 12;
}

void undo_daily_sums(std::vector<float>& amounts, const WeatherRecord& record) {
  for (std::size_t row = amounts.size(); row-- > 0;) {
    const Time before = record.times[row] - record.length_of(row);
    if (before == floor<days>(before)) continue;
    const bool follows = row > 0 && record.times[row - 1] == before;
    amounts[row] -= follows ? amounts[row - 1] : unknown;
    if (amounts[row] < 0) amounts[row] = 0;
  }
}

// ERA5's amounts are for one hour, even where only some hours were fetched.
void settle_reanalysis(WeatherRecord& record) {
  std::vector<WeatherColumn*> columns;
  for (const auto& about : weather::quantities) {
    WeatherColumn& column = record.columns[about.quantity];
    if (column.is_amount && column.sum == Sum::reanalysis) columns.push_back(&column);
  }
  if (columns.empty()) return;
  if (record.interval == 24h) {
    throw InputError(fmt::format(
        "{0}: in daily rows, {1} may be the amount of an hour or of the day. Fetch hourly rows, or "
        "name it under [weather.columns] with a unit like \"m/h\" or \"m/day\".",
        record.file, columns[0]->name));
  }
  if (std::ranges::any_of(columns, [&](const WeatherColumn* column) {
        return sums_through_the_day(column->values, record.times);
      })) {
    record.assumptions.push_back(
        record.file + ": amounts are summed from 00 UTC, so their differences are used.");
    for (WeatherColumn* column : columns) undo_daily_sums(column->values, record);
  } else if (record.interval > 1h) {
    record.assumptions.push_back(
        record.file + ": each amount is that of one hour, whose rate stands for its row.");
    for (WeatherColumn* column : columns) {
      for (float& value : column->values) value /= 3600;
      column->is_amount = false;
    }
  }
}

// Precipitation comes and goes. A total stays high, and changes little beside its size.
bool looks_like_a_total(const std::vector<float>& rates_mm_h) {
  double sum = 0;
  double change = 0;
  int pairs = 0;
  for (std::size_t row = 1; row < rates_mm_h.size(); ++row) {
    if (std::isnan(rates_mm_h[row] + rates_mm_h[row - 1])) continue;
    sum += rates_mm_h[row];
    change += std::abs(rates_mm_h[row] - rates_mm_h[row - 1]);
    ++pairs;
  }
  return pairs >= 48 && sum > 2 * pairs && change > 0 && change < 0.05 * sum;
}

}  // namespace

void turn_amounts_into_rates(WeatherRecord& record) {
  settle_reanalysis(record);
  for (const auto& about : weather::quantities) {
    WeatherColumn& column = record.columns[about.quantity];
    if (!column.is_amount) continue;
    if (column.sum == Sum::within_hour) undo_hourly_sums(column.values, record.times);
    if (column.sum == Sum::running) {
      column.values = rises_of(column.values, record);
      record.assumptions.push_back(fmt::format("{}: {} is a running total, so its rises are used.",
                                               record.file, column.name));
    }
    for (std::size_t row = 0; row < column.values.size(); ++row)
      column.values[row] /= static_cast<float>(record.length_of(row).count());
    column.is_amount = false;
    if (!column.sum && is_precipitation(about.quantity) && looks_like_a_total(column.values)) {
      throw InputError(fmt::format(
          "{0}: column {1} seems to be a running total. Say whether it is under [weather.columns]: "
          "{2} = {{ name = \"{1}\", running_total = true }}.",
          record.file, column.name, about.key));
    }
  }
}

}  // namespace nivis::io
