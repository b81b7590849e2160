// Cover that is too fine for the wind's grid, such as eaves.
#pragma once
#include "solver/scene/scene.hpp"

namespace nivis::drift {

// For each site, the way along the sites to open sky over its headroom: how flatly a flake must
// fly to get there. Zero in the open, and infinite indoors.
Field<float> shelter_ratios(const scene::Scene& scene);

// A site that is filled to its ceiling is a wall to moving snow.
inline bool is_full(const scene::Scene& scene, Index site, double depth_m) {
  return depth_m >= 0.99 * scene.sites.headroom_m[site];
}

}  // namespace nivis::drift
