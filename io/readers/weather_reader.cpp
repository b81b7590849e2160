#include "io/readers/weather_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <ranges>
#include <sstream>

#include "core/error.hpp"
#include "io/readers/file_kind.hpp"
#include "io/readers/files.hpp"
#include "io/readers/text.hpp"
#include "io/readers/weather_amounts.hpp"
#include "io/readers/weather_join.hpp"
#include "io/readers/weather_netcdf.hpp"
#include "io/readers/weather_rows.hpp"

namespace nivis::io {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view what = "weather record";

std::vector<std::string> words_of(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

std::optional<TimeZone> zone_of_hours(std::optional<double> hours) {
  if (!hours || std::abs(*hours) > 14) return {};
  return TimeZone(Duration(std::lround(*hours * 3600)));
}

class SmetHeader {
 public:
  explicit SmetHeader(std::string file) : file_(std::move(file)) {
    constexpr std::size_t longest_header = 1'000'000;
    Lines text(file_, what);
    for (Lines::Cursor cursor; cursor.offset < longest_header;) {
      const auto whole_line = text.next(cursor);
      if (!whole_line) break;
      lines_ = cursor.line;
      const std::string_view line = whole_line->substr(0, whole_line->find_first_of("#;"));
      if (lower_case(trimmed(line)) == "[data]" && entries_.contains("fields")) return;
      if (const std::size_t equals = line.find('='); equals != std::string::npos) {
        entries_[lower_case(trimmed(line.substr(0, equals)))] = line.substr(equals + 1);
      }
    }
    throw InputError(
        fmt::format("{}: a SMET file needs a line \"fields = ...\" and then a line "
                    "[DATA]. Add what is missing.",
                    file_));
  }

  [[nodiscard]] std::size_t lines() const { return lines_; }
  [[nodiscard]] std::vector<std::string> fields() const { return words_of(entries_.at("fields")); }

  // None, or `count` of them.
  [[nodiscard]] std::vector<double> numbers(const std::string& key, std::size_t count) const {
    std::vector<double> values;
    if (!entries_.contains(key)) return values;
    const auto words = words_of(entries_.at(key));
    for (const std::string& word : words) {
      if (const auto value = parse_number(word)) values.push_back(*value);
    }
    if (values.size() != count || words.size() != count) {
      throw InputError(
          fmt::format("{}: {} in the header needs {} number(s). Correct it.", file_, key, count));
    }
    return values;
  }

  [[nodiscard]] std::optional<double> number(const std::string& key) const {
    const auto values = numbers(key, 1);
    if (values.empty() || (key != "nodata" && values == numbers("nodata", 1))) return {};
    return values[0];
  }

 private:
  std::string file_;
  std::size_t lines_ = 0;
  std::map<std::string, std::string> entries_;
};

const TableLayout& read_smet(WeatherOptions options, WeatherRecord& record) {
  const SmetHeader header(record.file);
  record.latitude_deg = header.number("latitude");
  record.longitude_deg = header.number("longitude");
  record.elevation_m = header.number("altitude");
  record.zone = zone_of_hours(header.number("tz").value_or(0));  // the format's own default
  if (header.number("easting") && header.number("northing") && header.number("epsg")) {
    record.position_m = {*header.number("easting"), *header.number("northing")};
    record.position_crs = fmt::format("EPSG:{}", *header.number("epsg"));
  }
  if (const auto nodata = header.number("nodata")) options.missing.push_back(*nodata);

  const std::vector<std::string> fields = header.fields();
  const auto scales = header.numbers("units_multiplier", fields.size());
  const auto offsets = header.numbers("units_offset", fields.size());
  std::map<std::size_t, Conversion> stored;
  for (std::size_t c = 0; c < fields.size(); ++c) {
    stored[c] = {scales.empty() ? 1 : scales[c], offsets.empty() ? 0 : offsets[c]};
  }
  Table table(record.file, what, header.lines(), ' ', fields);
  read_rows(table, smet_layout(), options, record, stored);
  return smet_layout();
}

const TableLayout& read_epw(WeatherOptions options, WeatherRecord& record) {
  constexpr std::size_t header_lines = 8;
  constexpr std::size_t hours_in_year = 8760;
  Table location(record.file, what, 0, ',',
                 {"", "city", "state", "country", "source", "station", "latitude", "longitude",
                  "time zone", "elevation"});
  location.next_row();
  record.latitude_deg = location.number(6);
  record.longitude_deg = location.number(7);
  record.zone = zone_of_hours(location.number(8));
  record.elevation_m = location.number(9);

  Table table(record.file, what, header_lines, ',', epw_column_names());
  options.years = {};  // a typical year's dates are not its own
  read_rows(table, epw_layout(), options, record);
  const auto jumps = [](Time a, Time b) { return b - a != 1h; };
  record.typical_year = record.times.size() == hours_in_year &&
                        std::ranges::adjacent_find(record.times, jumps) != record.times.end();
  if (record.typical_year) {
    using namespace std::chrono;
    const Time first = record.zone->to_utc(local_days(2001y / 1 / 1) + 1h);
    for (std::size_t row = 0; row < hours_in_year; ++row) record.times[row] = first + hours(row);
    record.assumptions.push_back(record.file +
                                 ": a typical year, which is repeated over the "
                                 "scenario's period, or else dated 2001.");
  }
  return epw_layout();
}

// Above the header, a value stands beside its name (Environment Canada) or below it (Open-Meteo).
void read_preamble(const Table& table, WeatherRecord& record) {
  const auto rows = table.preamble();
  const auto number_at = [&](std::size_t row, std::size_t c) {
    return row < rows.size() && c < rows[row].size() ? parse_decimal(rows[row][c]) : std::nullopt;
  };
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t c = 0; c < rows[row].size(); ++c) {
      const std::string name = lower_case(rows[row][c]);
      const auto value = number_at(row, c + 1) ? number_at(row, c + 1) : number_at(row + 1, c);
      if (!value) continue;
      if (name == "latitude") record.latitude_deg = value;
      if (name == "longitude") record.longitude_deg = value;
      if (name == "elevation") record.elevation_m = value;
      if (name == "utc_offset_seconds") record.zone = zone_of_hours(*value / 3600);
    }
  }
}

// NOAA's two unit systems have the same headings, but pressure is near 30 in one and 1000 in the
// other.
bool is_in_us_units(Table table) {
  std::vector<std::size_t> columns;
  for (const auto* name :
       {"HourlyStationPressure", "HourlyAltimeterSetting", "HourlySeaLevelPressure"}) {
    if (const auto column = table.find(name)) columns.push_back(*column);
  }
  while (table.next_row()) {
    for (const std::size_t column : columns) {
      if (const auto pressure = parse_decimal(table.cell(column))) return *pressure < 100;
    }
  }
  table.fail(table.column("HourlyDryBulbTemperature"),
             "without any pressure, nothing tells Celsius from Fahrenheit. Fetch the file with all "
             "its columns.");
}

const TableLayout& layout_of(const Table& table) {
  const auto has = [&](const std::string& name) { return first_column(table, name).has_value(); };
  const auto has_all = [&](const auto& names) { return std::ranges::all_of(names, has); };
  const auto fits = [&](const TableLayout& layout) {
    return layout.signature.empty() || (std::ranges::any_of(layout.signature, has) &&
                                        std::ranges::any_of(layout.times, has_all));
  };
  const auto layout = std::ranges::find_if(table_layouts(), fits);
  return layout->format == "NOAA LCD, metric" && is_in_us_units(table) ? *(layout + 1) : *layout;
}

const TableLayout& read_table(const WeatherOptions& options, WeatherRecord& record) {
  std::vector<std::string> expected{"time"};
  const auto expect = [&](const std::vector<std::string>& names) {
    expected.insert(expected.end(), names.begin(), names.end());
  };
  for (const TableLayout& layout : std::views::reverse(table_layouts())) {
    for (const ColumnLayout& column : layout.columns) expect(column.names);
    std::ranges::for_each(layout.times, expect);
    expect(layout.signature);
  }
  expect(options.time_columns);
  for (const auto& about : weather::quantities) {
    if (options.columns[about.quantity]) expect({options.columns[about.quantity]->name});
  }
  // Names of one letter are found in rows of units and flags as well.
  std::erase_if(expected, [&](const std::string& name) { return name == "F" || name == "D"; });

  Table table(record.file, what, expected);
  read_preamble(table, record);
  const TableLayout& layout = layout_of(table);
  read_rows(table, layout, options, record);
  return layout;
}

void check_place(const WeatherRecord& record) {
  const double elevation_m = record.elevation_m.value_or(0);
  if (std::abs(record.latitude_deg.value_or(0)) > 90 ||
      std::abs(record.longitude_deg.value_or(0)) > 360 || elevation_m < -500 ||
      elevation_m > 9000) {
    throw InputError(record.file +
                     ": the station's latitude, longitude or elevation is impossible. "
                     "Correct the header.");
  }
}

WeatherRecord read_file(const std::filesystem::path& file, const WeatherOptions& options) {
  require_file(file, what, 2000 * gigabyte);
  WeatherRecord record;
  record.file = file.string();
  std::optional<Stamp> daily_stamp;
  if (kind_of(file) == FileKind::netcdf || ending_of(file) == ".nc") {
    read_netcdf(options, record);
  } else {
    std::string opening = opening_of(file);
    std::erase(opening, '\0');  // of UTF-16
    opening = folded(opening);
    const auto& layout =
        opening.starts_with("smet1") ? read_smet(options, record)
        : opening.starts_with("location") && (opening.find("designconditions") != std::string::npos)
            ? read_epw(options, record)
            : read_table(options, record);
    daily_stamp = layout.daily_stamp;
  }
  check_place(record);
  if (options.stamp) record.stamp = options.stamp;
  put_in_order(record);
  if (!record.stamp) record.stamp = record.interval < 24h ? Stamp::end : daily_stamp;
  turn_amounts_into_rates(record);
  return record;
}

}  // namespace

WeatherRecord read_weather(const std::filesystem::path& file, const WeatherOptions& options) {
  return read_weather(std::vector{file}, options);
}

WeatherRecord read_weather(const std::vector<std::filesystem::path>& files,
                           WeatherOptions options) {
  options.one_of_several = files.size() > 1;
  std::vector<WeatherRecord> parts;
  parts.reserve(files.size());
  for (const auto& file : files) parts.push_back(read_file(file, options));
  WeatherRecord record = options.one_of_several ? joined(parts) : std::move(parts.front());
  for (const auto& about : weather::quantities) {
    const auto& named = options.columns[about.quantity];
    if (!named || !record.columns[about.quantity].name.empty()) continue;
    throw InputError(fmt::format("{}: there is no {}. Correct its name under [weather.columns].",
                                 record.file, named->name));
  }
  add_mean_temperature(record);
  return record;
}

}  // namespace nivis::io
