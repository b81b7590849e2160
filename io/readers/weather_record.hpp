// A weather file as it was read: its rows in our units, with nothing filled in.
#pragma once
#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/readers/stamps.hpp"
#include "weather/quantity.hpp"

namespace nivis::io {

// Which moment of its interval a row's time marks.
enum class Stamp { end, start, instant };

// Over what time an amount has been summed.
enum class Sum {
  row,
  within_hour,  // since the last full hour
  running,      // since the gauge was last reset
  reanalysis    // an hour in ERA5, and since 00 UTC in ERA5-Land
};

struct Origin {
  std::uint32_t part = 0;
  std::uint32_t line = 0;
};

struct WeatherColumn {
  std::string name;               // in the file
  std::vector<float> values;      // NaN where missing; empty if the file has no such column
  bool is_amount = false;         // the values must still be divided by the row's seconds
  std::optional<Sum> sum{};       // of an amount; unless it is known, the row is assumed
  std::vector<Origin> origins{};  // of each value, in a record that joins several files
};

struct WeatherRecord {
  std::string file;
  std::vector<std::string> parts;  // the files, if it joins several
  std::string format;
  std::vector<Time> times;           // rising
  std::vector<std::uint32_t> lines;  // of each row in the file
  Duration interval{};               // the usual one between rows
  weather::PerQuantity<WeatherColumn> columns;
  std::size_t rows_in_file = 0;
  bool typical_year = false;  // its months come from many years, and it stands for any
  std::vector<std::string> assumptions;

  // What the file itself says.
  std::optional<Stamp> stamp;
  std::optional<TimeZone> zone;
  std::optional<double> latitude_deg;
  std::optional<double> longitude_deg;
  std::optional<double> elevation_m;
  std::optional<std::array<double, 2>> position_m;
  std::string position_crs;

  // The time that a row covers. A longer step to its neighbour leaves a gap.
  [[nodiscard]] Duration length_of(std::size_t row) const;
  // "file:line".
  [[nodiscard]] std::string origin_of(weather::Quantity quantity, std::size_t row) const;
  // Whether any row holds a value.
  [[nodiscard]] bool has(weather::Quantity quantity) const;
  [[nodiscard]] bool has_values(std::size_t row) const;
};

// Sorts the rows, drops those that repeat, and finds the interval.
void put_in_order(WeatherRecord& record);

// Between two or more rising times.
Duration commonest_step(const std::vector<Time>& times);

// In place, from the wind towards the east and towards the north.
void turn_into_speed_and_direction(WeatherColumn& east, WeatherColumn& north);

// Where daily rows have only the lowest and the highest temperature.
void add_mean_temperature(WeatherRecord& record);

// Throws InputError for a value that no sensor could give, in the rows from `first` up to `last`.
void check_values(const WeatherRecord& record, weather::Quantity quantity, std::size_t first,
                  std::size_t last);

// A typical year, laid over this period.
void repeat_typical_year(WeatherRecord& record, Time start, Time end);

}  // namespace nivis::io
