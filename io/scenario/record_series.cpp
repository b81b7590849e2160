#include "io/scenario/record_series.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include "weather/slots.hpp"

namespace nivis::io {
namespace {

using namespace std::chrono_literals;
using weather::Quantity;

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

// Precipitation is never an instant's: it fell before its stamp.
Period period_of(const WeatherRecord& record, Quantity quantity, std::size_t row) {
  const Time time = record.times[row];
  if (record.stamp == Stamp::start) return {time, time + record.length_of(row)};
  if (record.stamp == Stamp::instant && !is_precipitation(quantity)) return {time, time};
  return {time - record.length_of(row), time};
}

// The rows that hold a value, over the period and one beyond each end.
std::vector<std::size_t> rows_over(const WeatherRecord& record, Quantity quantity, Period period) {
  const std::vector<float>& values = record.columns[quantity].values;
  std::size_t row = std::ranges::lower_bound(record.times, period.start) - record.times.begin();
  if (row > 0) --row;
  while (row > 0 && std::isnan(values[row])) --row;
  std::vector<std::size_t> rows;
  for (; row < values.size() && (rows.empty() || record.times[rows.back()] <= period.end); ++row) {
    if (!std::isnan(values[row])) rows.push_back(row);
  }
  return rows;
}

void require_coverage(const WeatherRecord& record, Quantity quantity, Period run,
                      const Section& weather) {
  const Period covered = coverage_of(record, quantity);
  if (covered.start <= run.start && covered.end >= run.end) return;
  const bool early = covered.end < run.end;
  weather.fail(
      "file",
      fmt::format("{} {}: {} (column {}) covers {} to {}, but the run goes from {} to {}. Set "
                  "time.{} to {} or {}, or give a longer record.",
                  record.file, early ? "ends early" : "starts late", info(quantity).key,
                  record.columns[quantity].name, to_iso8601(covered.start), to_iso8601(covered.end),
                  to_iso8601(run.start), to_iso8601(run.end), early ? "end" : "start",
                  to_iso8601(early ? covered.end : covered.start), early ? "earlier" : "later"));
}

[[noreturn]] void refuse_gap(const WeatherRecord& record, Quantity quantity, std::size_t row_before,
                             Period gap) {
  throw InputError(fmt::format(
      "{}: column {}: after this line there is no {} from {} to {}. Fill the gap, keep [time] "
      "clear of it, or add "
      "max_gap = \"{}\" under [weather] to bridge it with a straight line.",
      record.origin_of(quantity, row_before), record.columns[quantity].name, info(quantity).key,
      to_iso8601(gap.start), to_iso8601(gap.end), duration_text(gap.end - gap.start)));
}

struct Tally {
  int count = 0;
  Duration total{};
  Time first;

  void add(Period gap, Period run) {
    const Duration overlap = std::min(gap.end, run.end) - std::max(gap.start, run.start);
    if (overlap <= Duration()) return;
    if (count++ == 0) first = std::max(gap.start, run.start);
    total += overlap;
  }

  void tell(const Section& weather, Quantity quantity, std::string_view outcome) const {
    if (count == 0) return;
    weather.assume(fmt::format("{} has {} gap(s), {} in all, the first at {}: {}.",
                               info(quantity).key, count, duration_text(total), to_iso8601(first),
                               outcome));
  }
};

// A sensor that has stuck, or zeros that stand for a gap, pass every check of range.
void warn_if_stuck(const WeatherRecord& record, Quantity quantity,
                   const std::vector<std::size_t>& rows, const Section& weather) {
  const bool always_varies =
      quantity == Quantity::air_temperature || quantity == Quantity::wind_speed;
  if (!always_varies && quantity != Quantity::precipitation) return;
  const std::vector<float>& values = record.columns[quantity].values;
  const auto differs = [&](std::size_t a, std::size_t b) { return values[a] != values[b]; };
  for (auto first = rows.begin(); first != rows.end();) {
    const auto last = std::adjacent_find(first, rows.end(), differs);
    const bool is_constant = first == rows.begin() && last == rows.end();  // and so made up
    const auto end = last == rows.end() ? last : last + 1;
    const auto days = record.interval * (end - first) / 24h;
    if (!is_constant && days >= (always_varies ? 7 : 120)) {
      return weather.assume(fmt::format(
          "Warning: {}: {} stays at {:.4g} for {} days from {}. Check that it was measured then.",
          record.origin_of(quantity, *first), info(quantity).key, values[*first], days,
          to_iso8601(record.times[*first])));
    }
    first = end;
  }
}

}  // namespace

Duration default_max_gap(const WeatherRecord& record) {
  return std::max<Duration>(6h, record.interval);
}

std::optional<Period> longest_clear_period(const WeatherRecord& record,
                                           const std::vector<Quantity>& quantities) {
  Period shared{Time::min(), Time::max()};
  std::vector<Period> gaps;
  for (const Quantity quantity : quantities) {
    const Period covered = coverage_of(record, quantity);
    shared = {std::max(shared.start, covered.start), std::min(shared.end, covered.end)};
    Time reached = covered.start;
    for (const std::size_t row : rows_over(record, quantity, covered)) {
      const Period own = period_of(record, quantity, row);
      if (own.start - reached > default_max_gap(record)) gaps.push_back({reached, own.start});
      reached = own.end;
    }
  }
  if (gaps.empty()) return {};
  std::ranges::sort(gaps, {}, &Period::start);
  gaps.push_back({shared.end, shared.end});
  Period longest{};
  Time from = shared.start;
  for (const Period& gap : gaps) {
    const Time to = std::min(gap.start, shared.end);
    if (to - from > longest.end - longest.start) longest = {from, to};
    from = std::max(from, gap.end);
  }
  return longest;
}

Period coverage_of(const WeatherRecord& record, Quantity quantity) {
  const std::vector<float>& values = record.columns[quantity].values;
  const auto is_known = [](float value) { return !std::isnan(value); };
  const std::size_t first = std::ranges::find_if(values, is_known) - values.begin();
  const std::size_t last =
      values.rend() - std::find_if(values.rbegin(), values.rend(), is_known) - 1;
  return {period_of(record, quantity, first).start, period_of(record, quantity, last).end};
}

std::optional<double> mean_of(const WeatherRecord& record, Quantity quantity, Period period) {
  const Range possible = info(quantity).measured;
  double sum = 0;
  int count = 0;
  for (const std::size_t row : rows_over(record, quantity, period)) {
    const float value = record.columns[quantity].values[row];
    if (record.times[row] < period.start || record.times[row] > period.end ||
        value < possible.least || value > possible.most)
      continue;
    sum += value;
    ++count;
  }
  return count > 0 ? std::optional(sum / count) : std::nullopt;
}

weather::Series series_of(const WeatherRecord& record, Quantity quantity, Period run, GapRule rule,
                          const Section& weather) {
  if (rule.required) require_coverage(record, quantity, run, weather);
  const auto rows =
      rows_over(record, quantity, {run.start - weather::slot_reach, run.end + weather::slot_reach});
  check_values(record, quantity, rows.front(), rows.back() + 1);

  weather::Series series;
  Tally filled;
  Tally derived;
  const auto leave_unknown = [&](Period gap) {
    series.add(gap.start, unknown);
    series.add(gap.end, unknown);
    derived.add(gap, run);
  };
  const Time first = period_of(record, quantity, rows.front()).start;
  if (!rule.required) leave_unknown({std::min(first, run.start), first});
  const Range physical = info(quantity).physical;
  int clipped = 0;
  Period worst{};  // of the gaps that are too long
  std::size_t row_before_worst = 0;
  Time reached = first;
  for (std::size_t n = 0; n < rows.size(); ++n) {
    const Period own = period_of(record, quantity, rows[n]);
    const Period gap{reached, own.start};
    const Duration missing =
        gap.end - gap.start - (own.start == own.end ? record.length_of(rows[n]) : Duration());
    if (missing > rule.longest_filled && !rule.required) {
      leave_unknown(gap);
    } else if (missing > rule.longest_filled && gap.end > run.start && gap.start < run.end) {
      if (gap.end - gap.start > worst.end - worst.start)
        std::tie(worst, row_before_worst) = std::pair(gap, rows[n - 1]);
    } else if (missing > Duration()) {
      filled.add(gap, run);
    }
    const double measured = record.columns[quantity].values[rows[n]];
    const double value = std::clamp(measured, physical.least, physical.most);
    clipped += std::abs(value - measured) > 0.01 ? 1 : 0;
    series.add(own.start, value);
    series.add(own.end, value);
    reached = own.end;
  }
  if (worst.end > worst.start) refuse_gap(record, quantity, row_before_worst, worst);
  if (!rule.required) leave_unknown({reached, std::max(reached, run.end)});

  warn_if_stuck(record, quantity, rows, weather);
  filled.tell(weather, quantity, "filled by straight lines");
  derived.tell(weather, quantity, "derived there, as if it were not recorded");
  if (clipped > 0) {
    weather.assume(fmt::format("{} values of {} are clipped to {} to {}.", clipped,
                               info(quantity).key, physical.least, physical.most));
  }
  return series;
}

}  // namespace nivis::io
