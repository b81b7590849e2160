// The rows of any table of weather, read by its layout.
#pragma once
#include <map>

#include "io/readers/table.hpp"
#include "io/readers/units.hpp"
#include "io/readers/weather_layouts.hpp"
#include "io/readers/weather_reader.hpp"

namespace nivis::io {

// Adds the rows, as they come, to a record that already holds what the file's header says.
// `stored` turns a column's numbers into its stated unit, where a format has such a step.
void read_rows(Table& table, const TableLayout& layout, const WeatherOptions& options,
               WeatherRecord& record, const std::map<std::size_t, Conversion>& stored = {});

// Unlike Table::find, this allows a file to repeat the heading, and a name to start with "*".
std::optional<std::size_t> first_column(const Table& table, std::string_view name);

}  // namespace nivis::io
