#include "io/readers/weather_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "core/error.hpp"
#include "io/readers/text.hpp"

namespace nivis::io {
namespace {

using weather::Quantity;

struct Source {
  Quantity quantity;
  std::size_t column;
  Conversion stored;
  Conversion to_ours;
  std::vector<double> missing;
  std::optional<Sum> sum;
};

std::vector<std::size_t> time_columns(const Table& table, const TableLayout& layout,
                                      const WeatherOptions& options, const std::string& file) {
  std::vector<std::size_t> columns;
  columns.reserve(options.time_columns.size());
  for (const std::string& name : options.time_columns) columns.push_back(table.column(name));
  for (const auto& names : layout.times) {
    if (!columns.empty()) break;
    if (!std::ranges::all_of(names, [&](const auto& name) { return table.find(name).has_value(); }))
      continue;
    for (const std::string& name : names) columns.push_back(table.column(name));
  }
  if (columns.empty()) {
    throw InputError(
        fmt::format("{}: there is no column of times. Name it under [weather.columns]: "
                    "time = \"...\". The columns are: {}.",
                    file, table.heading_list()));
  }
  return columns;
}

std::optional<std::size_t> find_column(const Table& table, const std::string& name) {
  return name.starts_with('*') ? first_column(table, name) : table.find(name);
}

Source source_of(const Table& table, std::size_t column, const ColumnLayout& layout,
                 const std::string& unit, const std::string& file) {
  const weather::QuantityInfo& about = info(layout.quantity);
  const auto conversion = conversion_between(unit, about.unit);
  if (!conversion) {
    throw InputError(fmt::format(
        "{0}: column {1} {2}. Add under [weather.columns]: {3} = {{ name = \"{1}\", unit = "
        "\"{4}\" }}, with the unit that it has.",
        file, table.headings()[column].text,
        unit.empty()
            ? "does not say its unit"
            : fmt::format("is in \"{}\", which cannot be turned into {}", unit, about.unit),
        about.key, about.unit));
  }
  return {layout.quantity, column, {}, *conversion, layout.missing, layout.sum};
}

// With `if_usable`, a column without a fitting unit is passed over instead of being refused.
std::optional<Source> source_in(const Table& table, const TableLayout& layout, Quantity quantity,
                                bool if_usable, const std::string& file) {
  const auto is_usable = [&](const std::string& unit) {
    return conversion_between(unit, info(quantity).unit).has_value();
  };
  for (const ColumnLayout& candidate : layout.columns) {
    if (candidate.quantity != quantity) continue;
    for (const std::string& name : candidate.names) {
      const auto column = find_column(table, name);
      if (!column) continue;
      const std::string& stated = table.headings()[*column].unit;
      const std::string& unit =
          candidate.unit.empty() || is_usable(stated) ? stated : candidate.unit;
      if (!if_usable || is_usable(unit)) return source_of(table, *column, candidate, unit, file);
    }
  }
  return {};
}

std::optional<Source> find_source(const Table& table, const TableLayout& layout, Quantity quantity,
                                  const WeatherOptions& options, const std::string& file) {
  if (const auto& named = options.columns[quantity]) {
    if (options.one_of_several && !table.find(named->name)) return {};
    const std::size_t column = table.column(named->name);
    return source_of(table, column, {.quantity = quantity, .names = {}, .sum = named->sum},
                     named->unit.empty() ? table.headings()[column].unit : named->unit, file);
  }
  if (auto source = source_in(table, layout, quantity, false, file)) return source;
  // People add what a provider lacks as a column under our name.
  return source_in(table, table_layouts().back(), quantity, true, file);
}

std::vector<Source> find_sources(const Table& table, const TableLayout& layout,
                                 const WeatherOptions& options, const std::string& file) {
  std::vector<Source> sources;
  for (const auto& about : weather::quantities) {
    auto source = find_source(table, layout, about.quantity, options, file);
    if (!source) continue;
    source->missing.insert(source->missing.end(), options.missing.begin(), options.missing.end());
    source->missing.insert(source->missing.end(), {-999, -9999, -999.9, -9999.9, -6999, -7999});
    sources.push_back(*source);
  }
  return sources;
}

// They are read in the places of the speed and the direction, unless the table has one of those.
bool add_wind_components(const Table& table, const TableLayout& layout,
                         std::vector<Source>& sources) {
  if (layout.wind_components.empty()) return false;
  const auto east = table.find(layout.wind_components[0]);
  const auto north = table.find(layout.wind_components[1]);
  const auto is_wind = [](const Source& source) {
    return source.quantity == Quantity::wind_speed || source.quantity == Quantity::wind_direction;
  };
  if (!east || !north || std::ranges::any_of(sources, is_wind)) return false;
  sources.push_back({Quantity::wind_speed, *east, {}, {}, {}, {}});
  sources.push_back({Quantity::wind_direction, *north, {}, {}, {}, {}});
  return true;
}

// Passes over the rest of a year that is not wanted. A line is safe to pass over if that year's
// four digits are in it, and those of no wanted year.
void skip_year(Table& table, int year, Years wanted) {
  if (wanted.contain(year)) return;
  table.skip_lines([&](std::string_view line) {
    bool has_year = false;
    int digits = 0;
    int last_four = 0;
    for (const char letter : line) {
      digits = letter >= '0' && letter <= '9' ? digits + 1 : 0;
      last_four = digits == 0 ? 0 : last_four % 1000 * 10 + (letter - '0');
      if (digits >= 4 && wanted.contain(last_four)) return false;
      has_year = has_year || last_four == year;
    }
    return has_year;
  });
}

std::optional<double> flagged_number(const Table& table, std::size_t column,
                                     const std::string& flags) {
  const std::string_view text = table.cell(column);
  const std::size_t flag = text.find_first_of(flags);
  if (flag == std::string_view::npos ||
      text.find_first_not_of(flags, flag) != std::string_view::npos) {
    return table.optional_number(column);
  }
  return text.starts_with('T') ? 0 : table.number_in(text.substr(0, flag), column);
}

float value_of(const Table& table, const Source& source, const std::string& flags) {
  const auto number = flagged_number(table, source.column, flags);
  if (!number || std::ranges::find(source.missing, *number) != source.missing.end()) {
    return std::numeric_limits<float>::quiet_NaN();
  }
  const double stated = *number * source.stored.scale + source.stored.offset;
  return static_cast<float>(
      std::clamp(stated * source.to_ours.scale + source.to_ours.offset, -1e30, 1e30));
}

// Some providers repeat the station's place on every row. An elevation in feet is left alone.
void read_place(const Table& table, WeatherRecord& record) {
  const auto read = [&](std::optional<double>& value, std::string_view name, double most) {
    const auto column = first_column(table, name);
    const auto number = column ? parse_decimal(table.cell(*column)) : std::nullopt;
    if (!value && number && std::abs(*number) <= most &&
        !folded(table.headings()[*column].unit).starts_with('f'))
      value = number;
  };
  read(record.latitude_deg, "latitude", 90);
  read(record.longitude_deg, "longitude", 360);
  read(record.elevation_m, "elevation", 9000);
}

// In our own layout every column is meant for us, so one that is not understood may be a slip.
void note_unused(const Table& table, std::vector<std::size_t> used,
                 const std::vector<Source>& sources, WeatherRecord& record) {
  for (const Source& source : sources) used.push_back(source.column);
  std::vector<std::string> keys;
  for (const auto& about : weather::quantities) {
    if (record.columns[about.quantity].name.empty()) keys.emplace_back(about.key);
  }
  std::vector<std::string> unused;
  for (std::size_t c = 0; c < table.headings().size(); ++c) {
    const std::string& text = table.headings()[c].text;
    if (text.empty() || std::ranges::find(used, c) != used.end()) continue;
    const auto key = nearest_word(text, keys);
    unused.push_back(key ? fmt::format("{} (did you mean {}?)", text, *key) : text);
  }
  if (unused.empty()) return;
  record.assumptions.push_back(fmt::format("{}: these columns are not used: {:.600}.", record.file,
                                           fmt::format("{}", fmt::join(unused, ", "))));
}

// A second column may hold the clock alone, or the whole time again.
std::string time_text(const Table& table, const std::vector<std::size_t>& columns) {
  std::string text(table.cell(columns.front()));
  if (columns.size() == 2 && table.cell(columns[1]).size() > 14)
    return std::string(table.cell(columns[1]));
  for (const std::size_t column : std::span(columns).subspan(1))
    text.append(" ").append(table.cell(column));
  return text;
}

void read_values(Table& table, const TableLayout& layout, const WeatherOptions& options,
                 const std::vector<std::size_t>& when, const std::vector<Source>& sources,
                 WeatherRecord& record) {
  constexpr std::size_t rows_always_read =
      5000;  // enough to tell the interval and the dates' order
  TimeColumn times(record.file, {record.zone, options.time.order, options.time.table});
  const auto filter =
      layout.filter_column.empty() ? std::nullopt : first_column(table, layout.filter_column);
  while (table.next_row()) {
    if (table.cell(when[0]) == table.headings()[when[0]].text) {
      record.assumptions.push_back(fmt::format("{}:{}: another table starts here, and is not read.",
                                               record.file, table.line()));
      break;
    }
    if (++record.rows_in_file == 1) read_place(table, record);
    if (filter && table.cell(*filter) != layout.filter_text) continue;
    const WrittenTime& time = times.add(time_text(table, when), table.line());
    if (!record.zone && time.offset) record.zone = TimeZone(*time.offset);
    record.lines.push_back(table.line());
    for (const Source& source : sources) {
      record.columns[source.quantity].values.push_back(value_of(table, source, layout.flags));
    }
    if (record.lines.size() > rows_always_read) skip_year(table, time.year, options.years);
  }
  if (filter && record.lines.empty()) {
    throw InputError(fmt::format(
        "{}: no row has {} = {}, the routine hourly report. Fetch a station that makes them.",
        record.file, layout.filter_column, layout.filter_text));
  }
  record.times = times.in_utc();
}

}  // namespace

std::optional<std::size_t> first_column(const Table& table, std::string_view name) {
  const auto& headings = table.headings();
  const std::string wanted = folded(name);
  const auto found = std::ranges::find_if(headings, [&](const Heading& heading) {
    return name.starts_with('*') ? heading.folded_name.ends_with(wanted)
                                 : heading.folded_name == wanted;
  });
  if (found == headings.end()) return {};
  return found - headings.begin();
}

void read_rows(Table& table, const TableLayout& layout, const WeatherOptions& options,
               WeatherRecord& record, const std::map<std::size_t, Conversion>& stored) {
  record.format = layout.format;
  const std::vector<std::size_t> when = time_columns(table, layout, options, record.file);
  std::vector<Source> sources = find_sources(table, layout, options, record.file);
  const bool has_components = add_wind_components(table, layout, sources);
  for (Source& source : sources) {
    if (stored.contains(source.column)) source.stored = stored.at(source.column);
    record.columns[source.quantity] = {
        table.headings()[source.column].text, {}, source.to_ours.is_amount, source.sum};
  }
  if (sources.empty()) {
    throw InputError(fmt::format(
        "{}: no column of weather was recognised. Name them under [weather.columns], as in "
        "air_temperature_C = {{ name = \"...\", unit = \"degC\" }}. The columns are: {}.",
        record.file, table.heading_list()));
  }
  if (&layout == &table_layouts().back()) note_unused(table, when, sources, record);

  if (!record.zone) record.zone = layout.zone;
  const std::string& clock = table.headings()[when.back()].folded_text;
  if (clock.ends_with("utc") || clock == "utcdate") record.zone = TimeZone();
  if (options.time.zone) record.zone = options.time.zone;
  read_values(table, layout, options, when, sources, record);
  if (has_components) {
    turn_into_speed_and_direction(record.columns[Quantity::wind_speed],
                                  record.columns[Quantity::wind_direction]);
  }
}

}  // namespace nivis::io
