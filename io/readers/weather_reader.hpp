// Weather from SMET, EPW, NetCDF and tables.
#pragma once
#include "io/readers/weather_record.hpp"

namespace nivis::io {

struct NamedColumn {
  std::string name;
  std::string unit;  // empty: as the file states it

  bool operator==(const NamedColumn&) const = default;
};

// What the user says of a file. It overrules what is known of the file's provider.
struct WeatherOptions {
  TimeOptions time{{}, {}, "[weather]"};
  std::optional<Stamp> stamp;
  std::vector<std::string> time_columns;
  weather::PerQuantity<std::optional<NamedColumn>> columns;
  std::vector<double> missing;                                  // numbers that mark a gap
  std::optional<std::array<double, 2>> longitude_latitude_deg;  // picks the cell of a grid

  bool operator==(const WeatherOptions&) const = default;
};

// The format is told by the content. Throws InputError.
WeatherRecord read_weather(const std::filesystem::path& file, const WeatherOptions& options = {});

// Parses a file only if it, or the options, differ from the last call's. For the members of a
// sweep.
class LastWeather {
 public:
  const WeatherRecord& read(const std::filesystem::path& file, const WeatherOptions& options) {
    if (std::pair(file, options) != source_) record_ = read_weather(file, options);
    source_ = {file, options};
    return record_;
  }

 private:
  std::pair<std::filesystem::path, WeatherOptions> source_;
  WeatherRecord record_;
};

}  // namespace nivis::io
