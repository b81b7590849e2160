// Flight through open air. Drag rises with the square of the speed, as it does at a flake's
// Reynolds number of some hundreds. With w the fall speed, the velocity v follows
//   dv/dt = g (|a - v| (a - v) / w^2 - z),   a = u + s r + flutter
// where u is the mean wind, s the strength of its gusts, and r follows the Langevin equation
//   dr = (grad s - r / T) dt + sqrt(2 / T) dW.
// Without grad s, parcels would gather where the air is calm (Wilson et al. 1983; Thomson 1987).
#pragma once
#include "solver/flakes/air_box.hpp"
#include "solver/flakes/parcel.hpp"

namespace nivis::flakes {

struct FlightStep {
  AirView air;
  scene::Bounds box;
  float time_s = 0;
  float dt_s = 0;
  float flutter = 0;
  std::uint32_t key = 0;  // of this step's random numbers
  std::uint32_t seed = 0;
};

// Gives each parcel its new velocity, and moves those that cannot meet a solid or leave the box.
// The others are left where they were, with 1 in `held`.
void fly(const FlightStep& step, Batch& batch, Batch::Lanes<std::int32_t>& held);

NIVIS_KERNEL constexpr bool contains(const scene::Bounds& box, Vec3 point_m) {
  const Vec3 over_m = point_m - box.low_m;
  const Vec3 under_m = box.high_m - point_m;
  return math::min(math::min(math::min(over_m.x, under_m.x), math::min(over_m.y, under_m.y)),
                   math::min(over_m.z, under_m.z)) >= 0;
}

}  // namespace nivis::flakes
