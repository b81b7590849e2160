#pragma once
#include <array>
#include <optional>

#include "solver/grid/air_flow.hpp"

namespace nivis::wind {

// Where the wind was measured. Outside the terrain, or nowhere, means in the approaching wind.
struct Anemometer {
  std::optional<std::array<double, 2>> position_m;  // in scene coordinates
  double height_m = 10;

  // What it reads in this flow. It must have a position.
  [[nodiscard]] Vec3 reading_m_s(const AirFlow& flow) const {
    const auto [x_m, y_m] = position_m.value_or(std::array<double, 2>{});
    Vec3 sensor_m{static_cast<float>(x_m), static_cast<float>(y_m), 0};
    sensor_m.z = flow.grid->ground_at_m(sensor_m.x, sensor_m.y) + static_cast<float>(height_m);
    return flow.velocity_at_m_s(sensor_m);
  }
};

}  // namespace nivis::wind
