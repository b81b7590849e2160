// How each provider lays out its tables, as data.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "io/readers/weather_record.hpp"

namespace nivis::io {

struct ColumnLayout {
  weather::Quantity quantity;
  // The first that the file has is used. A leading "*" stands for any words.
  std::vector<std::string> names;
  std::string unit{};  // empty: the file states it
  std::vector<double> missing{};
  std::optional<Sum> sum{};
};

struct TableLayout {
  std::string format;
  std::vector<std::string> signature;             // any of these, with a set of times, tells it
  std::vector<std::vector<std::string>> times{};  // sets of columns that make up the time
  std::optional<TimeZone> zone{};
  std::optional<Stamp> daily_stamp{};  // finer rows are stamped at their end
  std::vector<ColumnLayout> columns{};
  std::vector<std::string> wind_components{};  // towards the east and the north, in m/s

  // Only rows with this text in this column count.
  std::string filter_column{};
  std::string filter_text{};
  // Letters that follow a number or stand for one: "T" is a trace, which counts as zero.
  std::string flags{};
};

// Most particular first. The last is our own, and has no signature.
const std::vector<TableLayout>& table_layouts();

const TableLayout& smet_layout();
const TableLayout& epw_layout();
const std::vector<std::string>& epw_column_names();

}  // namespace nivis::io
