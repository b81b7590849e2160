#include "io/scenario/weather_input.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/constants.hpp"
#include "io/scenario/record_series.hpp"

namespace nivis::io {
namespace {

using namespace std::chrono_literals;
using weather::quantities;
using enum weather::Quantity;

constexpr Duration common_year = std::chrono::days(365);
constexpr Range any_scale{0, 1000};
constexpr Range any_offset{-1e5, 1e5};

std::string key_of(weather::Quantity quantity) { return std::string(info(quantity).key); }

Keys with_quantities(Keys keys) {
  for (const auto& about : quantities) keys.emplace_back(about.key);
  return keys;
}

// Calm air has no direction, and that is not a gap.
void hold_direction_through_calms(WeatherRecord& record) {
  constexpr float calm_m_s = 1.6F;  // up to three knots, services may report it as variable
  std::vector<float>& direction = record.columns[wind_direction].values;
  const std::vector<float>& speed = record.columns[wind_speed].values;
  if (!record.has(wind_direction) || speed.empty()) return;
  float last_deg = *std::ranges::find_if(direction, [](float value) { return !std::isnan(value); });
  for (std::size_t row = 0; row < direction.size(); ++row) {
    if (std::isnan(direction[row]) && speed[row] < calm_m_s) direction[row] = last_deg;
    if (!std::isnan(direction[row])) last_deg = direction[row];
  }
}

std::ptrdiff_t count_known(const WeatherColumn& column) {
  return std::ranges::count_if(column.values, [](float value) { return !std::isnan(value); });
}

}  // namespace

WeatherOptions read_weather_options(const Section& table, weather::Params& params) {
  table.read(params, with_quantities({"file", "time_zone", "date_order", "stamp", "columns",
                                      "missing", "max_gap", "position_m", "latitude", "longitude",
                                      "elevation_m", "wind_height_m", "temperature_height_m",
                                      "temperature_height_above", "offset", "scale"}));
  WeatherOptions options;
  options.time = read_time_options(table, "[weather]");
  options.missing = table.numbers("missing", {-HUGE_VAL, HUGE_VAL});
  if (const auto stamp = table.choice("stamp", {"end", "start", "instant"})) {
    options.stamp =
        *stamp == "end" ? Stamp::end : (*stamp == "start" ? Stamp::start : Stamp::instant);
  }
  const Section columns = table.table("columns");
  columns.allow(with_quantities({"time"}));
  options.time_columns = columns.texts("time");
  for (const auto& about : quantities) {
    const std::string key(about.key);
    if (columns.has_table(key)) {
      const Section column = columns.table(key);
      column.allow({"name", "unit", "running_total"});
      NamedColumn named{column.text("name", key), column.text("unit").value_or("")};
      if (const auto running = column.flag("running_total"))
        named.sum = *running ? Sum::running : Sum::row;
      options.columns[about.quantity] = named;
    } else if (columns.has(key)) {
      options.columns[about.quantity] = {*columns.text(key), ""};
    }
  }
  return options;
}

WeatherInput::WeatherInput(Section table, const Section& time,
                           std::optional<MapPoint> longitude_latitude_deg, LastWeather* last)
    : table_(std::move(table)) {
  WeatherOptions options = read_weather_options(table_, params_);
  table_.allow_one_of({key_of(relative_humidity), key_of(dew_point)});
  table_.allow_one_of({key_of(precipitation), key_of(rainfall)});
  table_.allow_one_of({key_of(precipitation), key_of(snowfall)});
  options.longitude_latitude_deg = longitude_latitude_deg;
  zone_ = options.time.zone.value_or(TimeZone());
  const auto files = table_.paths("file");
  if (files.empty()) return;
  // The ground starts from a year's mean temperature, before or after the start.
  if (const auto start = time.time("start")) options.years.first = start->year - 1;
  if (const auto end = time.time("end")) options.years.last = end->year + 1;
  record_ = table_.blaming("file", [&] {
    return last != nullptr ? last->read(files, options) : read_weather(files, options);
  });
  zone_ = record_->zone.value_or(zone_);
  for (const std::string& assumption : record_->assumptions) table_.assume(assumption);
  choose_columns();
}

bool WeatherInput::in_scenario(Quantity quantity) const { return table_.has(key_of(quantity)); }

// What the scenario gives overrules the record, in whichever form either has it.
void WeatherInput::choose_columns() {
  for (const auto& about : quantities)
    recorded_[about.quantity] = record_->has(about.quantity) && !in_scenario(about.quantity);
  if (in_scenario(relative_humidity) || in_scenario(dew_point))
    recorded_[relative_humidity] = recorded_[dew_point] = false;
  if (in_scenario(precipitation)) recorded_[rainfall] = recorded_[snowfall] = false;
  if (in_scenario(air_temperature))
    recorded_[lowest_temperature] = recorded_[highest_temperature] = false;
  // The dew point serves only where it fills gaps in the humidity.
  if (in_record(relative_humidity) && count_known(record_->columns[dew_point]) <=
                                          count_known(record_->columns[relative_humidity])) {
    recorded_[dew_point] = false;
  }
  hold_direction_through_calms(*record_);
}

bool WeatherInput::is_required(Quantity quantity) const {
  switch (quantity) {
    case air_temperature:
    case wind_speed:
    case dew_point:
    case precipitation:
      return true;
    case relative_humidity:
      return !in_record(dew_point);
    case rainfall:
    case snowfall:
      return !in_record(precipitation);
    case wind_direction:
      return needs_direction_;
    default:
      return false;
  }
}

void WeatherInput::require_complete(bool needs_direction) {
  const bool calm =
      in_scenario(wind_speed) && !table_.has_list(key_of(wind_speed)) && typical(wind_speed) == 0;
  needs_direction_ = needs_direction && !calm;
  std::vector<std::string> lacking;
  std::vector<std::string> lines;
  const auto lacks = [&](Quantity quantity, std::string_view example) {
    const bool empty = record_ && !record_->columns[quantity].name.empty();
    lacking.push_back(
        key_of(quantity) +
        (empty ? fmt::format(" (column {} is empty)", record_->columns[quantity].name) : ""));
    lines.push_back(fmt::format("{} = {}", key_of(quantity), example));
  };
  const bool has_fall = has(precipitation) || has(rainfall) || has(snowfall);
  if (!has(air_temperature)) lacks(air_temperature, "-5");
  if (record_ && !has(wind_speed)) lacks(wind_speed, "3");
  if (record_ && !has_fall) lacks(precipitation, "0");
  if (needs_direction_ && !has(wind_direction))
    lacks(wind_direction, "270   # or, under [processes], wind = false");
  if (record_ && !record_->stamp) {
    lacking.emplace_back("stamp (whether a daily row's time is the start or the end of its day)");
    lines.emplace_back("stamp = \"start\"");
  }
  if (!lacking.empty()) {
    table_.fail(
        record_ ? "file" : lacking[0],
        fmt::format("{} Add under [weather], with your own values{}:\n  {}",
                    record_ ? fmt::format("{} lacks {}.", record_->file, fmt::join(lacking, ", "))
                            : "is missing.",
                    record_ ? ", or name the file's columns under [weather.columns]" : "",
                    fmt::join(lines, "\n  ")));
  }
  if (!has(wind_speed)) {
    table_.set(key_of(wind_speed), 2.0);
    table_.assume(
        "No wind is given; 2 m/s, the mean over land, is used. Give weather.wind_speed_m_s.");
  }
  if (!has_fall) table_.set(key_of(precipitation), 0.0);
  tell_what_is_derived();
}

void WeatherInput::tell_what_is_derived() const {
  if (!has(relative_humidity) && !has(dew_point)) {
    table_.assume(
        has(lowest_temperature)
            ? "No humidity is given; the day's lowest temperature stands for the dew point."
            : fmt::format("No humidity is given; {} % is used. Give weather.relative_humidity_pct.",
                          weather::assumed_humidity_pct));
  }
  if (in_record(rainfall) != in_record(snowfall) && !has(precipitation) &&
      has(rainfall) != has(snowfall)) {
    table_.assume(
        fmt::format("The record has only {}, so none of the other falls. If it is all "
                    "precipitation, call it precipitation_mm_h.",
                    key_of(has(rainfall) ? rainfall : snowfall)));
  }
  std::string source = "humidity and precipitation";
  if (has(lowest_temperature) && has(highest_temperature))
    source = "the daily range of temperature";
  if (has(longwave)) source = "longwave";
  if (has(shortwave)) source = "sunlight";
  if (has(cloud_cover)) source = "cloud cover";
  if (!has(shortwave) || !has(longwave)) {
    table_.assume(fmt::format("{} derived from {}.",
                              has(shortwave)
                                  ? "Longwave is"
                                  : (has(longwave) ? "Sunlight is" : "Sunlight and longwave are"),
                              source));
  }
  if (record_ && record_->interval == 24h)
    table_.assume("Daily rows are given a daily cycle that keeps their means and totals.");
}

std::optional<Period> WeatherInput::coverage(const Section& time) const {
  if (!record_) return {};
  if (record_->typical_year && (time.has("start") || time.has("end"))) {
    const Time start = time.has("start") ? in_utc(*time.time("start"), zone_)
                                         : in_utc(*time.time("end"), zone_) - common_year;
    return Period{start, start + common_year};
  }
  std::optional<Period> all;
  std::optional<Period> required;
  for (const auto& about : quantities) {
    if (!record_->has(about.quantity)) continue;
    const Period own = coverage_of(*record_, about.quantity);
    all = all.value_or(own);
    if (!in_record(about.quantity) || !is_required(about.quantity)) continue;
    required = required
                   ? Period{std::max(required->start, own.start), std::min(required->end, own.end)}
                   : own;
  }
  if (required && (required->start > record_->times.front() + 24h ||
                   required->end < record_->times.back() - record_->interval)) {
    table_.assume(fmt::format(
        "{} has rows from {} to {}, but all that is needed only from {} to {}.", record_->file,
        to_iso8601(record_->times.front()), to_iso8601(record_->times.back()),
        to_iso8601(required->start), to_iso8601(required->end)));
  }
  return required ? required : all;
}

// Hours from the start, and the value then.
std::vector<std::array<double, 2>> WeatherInput::values_in_scenario(Quantity quantity) const {
  const std::string key = key_of(quantity);
  const Range range = quantity == wind_direction ? Range{-360, 720} : info(quantity).physical;
  auto values = table_.has_list(key)
                    ? table_.pairs(key)
                    : std::vector<std::array<double, 2>>{{0, *table_.number(key, range)}};
  if (values.empty() ||
      !std::ranges::is_sorted(values, {}, [](const auto& pair) { return pair[0]; })) {
    table_.fail(key, "must be pairs of [hours from the start, value], with the hours rising.");
  }
  for (const auto& [hours, value] : values) {
    if (value < range.least || value > range.most) {
      table_.fail(key,
                  fmt::format("is {} at hour {}, outside {} to {}. Check the value and its unit.",
                              value, hours, range.least, range.most));
    }
  }
  if (quantity == relative_humidity &&
      std::ranges::all_of(values, [](const auto& pair) { return pair[1] > 0 && pair[1] <= 1; })) {
    table_.fail(key, "never exceeds 1 %, so it seems to be a fraction. Give it in per cent.");
  }
  return values;
}

weather::Known WeatherInput::known(Period run) const {
  weather::Known known{{}, run.start};
  std::optional<WeatherRecord> repeated;
  if (record_ && record_->typical_year) {
    repeated = record_;
    repeat_typical_year(*repeated, run.start - weather::slot_reach, run.end + common_year);
  }
  const std::optional<WeatherRecord>& record = repeated ? repeated : record_;
  Duration max_gap{};
  if (record) {
    max_gap = table_.duration("max_gap", default_max_gap(*record));
    const auto nearest = std::ranges::lower_bound(record->times, run.start);
    known.row_start = nearest == record->times.end() ? record->times.back() : *nearest;
    // Slots gain nothing from being shorter than a minute.
    known.interval = std::max<Duration>(record->interval, 1min);
  }
  for (const auto& about : quantities) {
    weather::Series& series = known.series[about.quantity];
    if (in_record(about.quantity)) {
      // Sunlight follows the sun, and so no straight line for long.
      const GapRule rule{about.quantity == shortwave ? std::min<Duration>(max_gap, 1h) : max_gap,
                         is_required(about.quantity)};
      series = series_of(*record, about.quantity, run, rule, table_);
    } else if (in_scenario(about.quantity)) {
      for (const auto& [hours, value] : values_in_scenario(about.quantity)) {
        series.add(run.start + Duration(std::llround(hours * seconds_per_hour)), value);
      }
    }
  }
  adjust(known);
  if (in_record(air_temperature)) add_climate(*record, run.start, known);
  known.series[wind_direction].unwind();
  return known;
}

void WeatherInput::add_climate(const WeatherRecord& record, Time start,
                               weather::Known& known) const {
  const std::string key = key_of(air_temperature);
  const auto mean_C = [&](Time from, Duration length) -> std::optional<double> {
    const auto mean = mean_of(record, air_temperature, {from, from + length});
    if (!mean) return {};
    return *mean * table_.table("scale").number(key, any_scale).value_or(1) +
           table_.table("offset").number(key, any_offset).value_or(0);
  };
  known.first_days_C = mean_C(start, weather::first_days);
  // The year from the start, or else the record's last.

  const Period covered = coverage_of(record, air_temperature);
  if (covered.end - covered.start >= common_year)
    known.yearly_C = mean_C(std::min(start, covered.end - common_year), common_year);
}

// A change to a quantity also reaches its parts: rain and snow, or the day's extremes.
void WeatherInput::adjust(weather::Known& known) const {
  const Section scales = table_.table("scale");
  const Section offsets = table_.table("offset");
  scales.allow(with_quantities({}));
  offsets.allow(with_quantities({}));
  for (const auto& about : quantities) {
    const std::string key(about.key);
    if (!scales.has(key) && !offsets.has(key)) continue;
    const double scale = scales.number(key, any_scale).value_or(1);
    const double offset = offsets.number(key, any_offset).value_or(0);
    std::vector reached{about.quantity};
    if (about.quantity == precipitation && offset == 0)
      reached.insert(reached.end(), {rainfall, snowfall});
    if (about.quantity == air_temperature)
      reached.insert(reached.end(), {lowest_temperature, highest_temperature});
    if (std::ranges::none_of(reached, [&](Quantity quantity) { return has(quantity); })) {
      (scales.has(key) ? scales : offsets)
          .fail(key,
                "changes a quantity that is not given. Delete it, or change what that is derived "
                "from.");
    }
    const Range range =
        about.quantity == wind_direction ? Range{-HUGE_VAL, HUGE_VAL} : about.physical;
    for (const Quantity quantity : reached)
      known.series[quantity].adjust(scale, offset, range.least, range.most);
    if (about.quantity == air_temperature && in_record(snowfall)) {
      table_.assume(
          "The air temperature is changed, but rain and snow stay as the record parts them.");
    }
  }
}

std::optional<double> WeatherInput::typical(Quantity quantity) const {
  if (in_scenario(quantity)) return values_in_scenario(quantity)[0][1];
  if (!in_record(quantity)) return {};
  check_values(*record_, quantity, 0, record_->times.size());
  const std::vector<float>& values = record_->columns[quantity].values;
  double sum = 0;
  double east = 0;
  double north = 0;
  for (std::size_t row = 0; row < values.size(); ++row) {
    const double pull = in_record(wind_speed) ? record_->columns[wind_speed].values[row] : 1;
    if (std::isnan(values[row])) continue;
    sum += values[row];
    east += std::fmax(pull, 0) * std::sin(radians_per_degree * values[row]);
    north += std::fmax(pull, 0) * std::cos(radians_per_degree * values[row]);
  }
  if (quantity == wind_direction)
    return std::fmod(360 + std::atan2(east, north) / radians_per_degree, 360);
  return sum / static_cast<double>(count_known(record_->columns[quantity]));
}

}  // namespace nivis::io
