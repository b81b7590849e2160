#pragma once
#include <memory>
#include <span>

#include "solver/grid/air_flow.hpp"

namespace nivis::drift {

struct Inputs {
  std::shared_ptr<const AirFlow> flow;  // without one, snow falls straight down and stays
  float speed_m_s = 0;                  // multiplies the flow
  Vec3 downwind;                        // its broad direction
  float fall_speed_m_s = 0;             // of the flakes

  // One value a site.
  std::span<const float> wind_speed_m_s;  // at the height of the station's sensor
  std::span<const float> air_temperature_K;
  std::span<const float> vapour_pressure_Pa;
  std::span<const float> pressure_Pa;
  std::span<const float> snowfall_kg_m2s;  // in the open
};

}  // namespace nivis::drift
