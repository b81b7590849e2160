// [weather]: a record, values in the scenario, or some of each.
#pragma once
#include "io/readers/projection.hpp"
#include "io/readers/weather_reader.hpp"
#include "io/scenario/period.hpp"
#include "weather/slots.hpp"

namespace nivis::io {

// Checks the table's keys, and reads its parameters and what it says of its file.
WeatherOptions read_weather_options(const Section& table, weather::Params& params);

class WeatherInput {
 public:
  // [time] picks the years of a long table, and the place the cell of a grid. Throws InputError.
  WeatherInput(Section table, const Section& time, std::optional<MapPoint> longitude_latitude_deg,
               LastWeather* last = nullptr);

  [[nodiscard]] const weather::Params& params() const { return params_; }
  [[nodiscard]] const std::optional<WeatherRecord>& record() const { return record_; }
  // Of times that are written without an offset.
  [[nodiscard]] TimeZone zone() const { return zone_; }

  // Throws InputError for what a run needs and cannot derive.
  void require_complete(bool needs_direction);

  // Where the record has all that is required of it. A typical year lies wherever [time] puts it.
  [[nodiscard]] std::optional<Period> coverage(const Section& time) const;

  [[nodiscard]] weather::Known known(Period run) const;

  // The scenario's first value, or else the record's mean; for the direction, that of the wind's
  // vector.
  [[nodiscard]] std::optional<double> typical(weather::Quantity quantity) const;

 private:
  using Quantity = weather::Quantity;

  [[nodiscard]] bool in_scenario(Quantity quantity) const;
  [[nodiscard]] bool in_record(Quantity quantity) const { return recorded_[quantity]; }
  [[nodiscard]] bool has(Quantity quantity) const {
    return in_scenario(quantity) || in_record(quantity);
  }
  [[nodiscard]] bool is_required(Quantity quantity) const;
  [[nodiscard]] std::vector<std::array<double, 2>> values_in_scenario(Quantity quantity) const;
  void choose_columns();
  void tell_what_is_derived() const;
  void adjust(weather::Known& known) const;
  void add_climate(const WeatherRecord& record, Time start, weather::Known& known) const;

  Section table_;
  weather::Params params_;
  TimeZone zone_;
  std::optional<WeatherRecord> record_;
  weather::PerQuantity<bool> recorded_;  // and not overruled by the scenario
  bool needs_direction_ = false;
};

}  // namespace nivis::io
