// What knolls and gullies too small for the wind's grid do to the friction velocity. To first order
// in a relief h along the wind (Jackson and Hunt 1975, as Kroy et al. 2002 write it):
//   du*/u* = a |k| h + b dh/ds,      |k| h = 1/pi * integral of (2 h(0) - h(s) - h(-s)) / s^2 ds
// The first term peaks on a crest, and the second on its windward side. h is the snow's surface
// above the wind's ground, so a gully that has filled catches no more.
#pragma once
#include <memory>
#include <span>

#include "solver/drift/params.hpp"
#include "solver/grid/air_grid.hpp"
#include "solver/scene/scene.hpp"

namespace nivis::drift {

// Holds a reference to the scene.
class Exposure {
 public:
  Exposure(const scene::Scene& scene, const Params& params);

  // Multiplies the friction velocity of each ground site.
  void apply(const std::shared_ptr<const AirGrid>& grid, Vec3 downwind,
             std::span<const float> snow_depth_m, std::span<float> friction_m_s);

 private:
  void measure_relief(const std::shared_ptr<const AirGrid>& grid);
  void add_octave(Vec3 downwind, float distance_m, float crest_per_m, float slope_per_m);

  const scene::Scene& scene_;
  float crest_gain_;
  float slope_gain_;
  std::shared_ptr<const AirGrid> grid_;  // that the relief was measured from
  Field<float> bare_relief_m_;
  Index margin_ = 0;       // columns without relief, round the scene
  Field<float> relief_m_;  // with the snow and the margin
  Field<float> gain_;
};

}  // namespace nivis::drift
