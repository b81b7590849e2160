// What each surface sees: its share of sky, and a few surfaces that stand for all the rest.
#pragma once
#include "solver/scene/surface_rays.hpp"

namespace nivis::radiation {

inline constexpr Index views_per_surface = 16;

struct Views {
  Field<float> sky_view;
  // seen[16 * s + k] is view k of surface s. Each has the view factor (1 - sky view) / 16.
  // The number `surfaces`, one past the last, means ground beyond the scene.
  Field<Index> seen;
};

Views trace_views(const scene::Scene& scene, const scene::SurfaceRays& rays, Index ray_count);

}  // namespace nivis::radiation
