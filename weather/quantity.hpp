// What a weather record may hold, in the units of its names.
#pragma once
#include <array>
#include <string_view>

#include "core/param.hpp"

namespace nivis::weather {

enum class Quantity {
  air_temperature,
  lowest_temperature,
  highest_temperature,
  relative_humidity,
  dew_point,
  wind_speed,
  wind_direction,
  precipitation,
  rainfall,
  snowfall,
  cloud_cover,
  shortwave,
  longwave,
  pressure,
};

struct QuantityInfo {
  Quantity quantity;
  std::string_view key;
  std::string_view unit;  // as UDUNITS spells it
  Range physical;
  Range measured;  // wider: sensors stray this far, and their readings are clipped
};

inline constexpr auto quantities = std::to_array<QuantityInfo>({
    {Quantity::air_temperature, "air_temperature_C", "degC", {-90, 60}, {-90, 60}},
    {Quantity::lowest_temperature, "air_temperature_min_C", "degC", {-90, 60}, {-90, 60}},
    {Quantity::highest_temperature, "air_temperature_max_C", "degC", {-90, 60}, {-90, 60}},
    {Quantity::relative_humidity, "relative_humidity_pct", "%", {0, 100}, {0, 110}},
    {Quantity::dew_point, "dew_point_C", "degC", {-100, 40}, {-100, 40}},
    {Quantity::wind_speed, "wind_speed_m_s", "m/s", {0, 90}, {0, 90}},
    {Quantity::wind_direction, "wind_direction_deg", "degree", {0, 360}, {0, 361}},
    {Quantity::precipitation, "precipitation_mm_h", "mm/h", {0, 500}, {-0.01, 500}},
    {Quantity::rainfall, "rainfall_mm_h", "mm/h", {0, 500}, {-0.01, 500}},
    {Quantity::snowfall, "snowfall_mm_h", "mm/h", {0, 500}, {-0.01, 500}},
    {Quantity::cloud_cover, "cloud_cover", "1", {0, 1}, {-0.01, 1.01}},
    {Quantity::shortwave, "shortwave_W_m2", "W/m2", {0, 1800}, {-30, 1800}},
    {Quantity::longwave, "longwave_W_m2", "W/m2", {40, 700}, {40, 700}},
    {Quantity::pressure, "pressure_Pa", "Pa", {28'000, 110'000}, {28'000, 110'000}},
});

constexpr const QuantityInfo& info(Quantity quantity) {
  return quantities[static_cast<std::size_t>(quantity)];
}

constexpr bool is_precipitation(Quantity quantity) {
  return quantity == Quantity::precipitation || quantity == Quantity::rainfall ||
         quantity == Quantity::snowfall;
}

template <class T>
class PerQuantity {
 public:
  T& operator[](Quantity quantity) { return items_[static_cast<std::size_t>(quantity)]; }
  const T& operator[](Quantity quantity) const {
    return items_[static_cast<std::size_t>(quantity)];
  }
  bool operator==(const PerQuantity&) const = default;

 private:
  std::array<T, quantities.size()> items_{};
};

}  // namespace nivis::weather
