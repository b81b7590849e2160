// Weather from SMET, EPW, NetCDF and tables.
#pragma once
#include "io/readers/weather_record.hpp"

namespace nivis::io {

struct NamedColumn {
  std::string name;
  std::string unit;  // empty: as the file states it
  std::optional<Sum> sum{};

  bool operator==(const NamedColumn&) const = default;
};

struct Years {
  int first = 1700;
  int last = 2500;

  [[nodiscard]] bool contain(int year) const { return year >= first && year <= last; }
  bool operator==(const Years&) const = default;
};

// What the user says of a file. It overrules what is known of the file's provider.
struct WeatherOptions {
  TimeOptions time{{}, {}, "[weather]"};
  std::optional<Stamp> stamp;
  std::vector<std::string> time_columns;
  weather::PerQuantity<std::optional<NamedColumn>> columns;
  std::vector<double> missing;                                  // numbers that mark a gap
  std::optional<std::array<double, 2>> longitude_latitude_deg;  // picks the cell of a grid
  Years years;                  // of a long table, most rows outside them are passed over
  bool one_of_several = false;  // so a named column may be in another file

  bool operator==(const WeatherOptions&) const = default;
};

// The format is told by the content. Throws InputError.
WeatherRecord read_weather(const std::filesystem::path& file, const WeatherOptions& options = {});
WeatherRecord read_weather(const std::vector<std::filesystem::path>& files, WeatherOptions options);

// Parses a file only if it, or the options, differ from the last call's. For the members of a
// sweep.
class LastWeather {
 public:
  const WeatherRecord& read(const std::vector<std::filesystem::path>& files,
                            const WeatherOptions& options) {
    if (std::pair(files, options) != source_) record_ = read_weather(files, options);
    source_ = {files, options};
    return record_;
  }

 private:
  std::pair<std::vector<std::filesystem::path>, WeatherOptions> source_;
  WeatherRecord record_;
};

}  // namespace nivis::io
