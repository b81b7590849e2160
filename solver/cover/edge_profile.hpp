// How snow rounds off towards a drop (Festenberg and Gumhold 2009, section 3).
#pragma once
#include "solver/cover/analysis.hpp"

namespace nivis::cover {

// A narrower curve would show the grid.
inline constexpr float least_edge_cells = 2.5F;

// Eq. 3: h / h_max = 1 - (1 - c x)^4, where `across` is c x.
NIVIS_KERNEL constexpr float edge_curve(float across) {
  return 1 - math::square(math::square(1 - math::min(across, 1.0F)));
}

struct EdgeProfile {
  float width_m;  // 1 / c
  float height;   // of the full depth: less than one on a patch too small for the whole curve
  float lip;      // how far the snow leans out, in depths

  [[nodiscard]] float share_at(float distance_m) const {
    return height * edge_curve(distance_m / width_m);
  }
};

inline EdgeProfile edge_profile(const Analysis& analysis, const Params& params, Index site,
                                float depth_m, float wetness) {
  constexpr float soaked = 0.03F;  // about as much water as snow holds
  const float depths =
      math::lerp(static_cast<float>(params.edge_width), static_cast<float>(params.wet_edge_width),
                 math::min(wetness / soaked, 1.0F));
  const float width_m = math::min(depths * depth_m, analysis.limits.reach_m);
  const float least_m = least_edge_cells * static_cast<float>(analysis.map.grid.cell_m);
  const PatchSize patch = analysis.patches[analysis.map.patch[site]];
  // On a face much steeper than 45 degrees a lip would fold back over the edge.
  const Site& at = analysis.map.sites[site];
  const float steepness = (math::square(at.slope_x) + math::square(at.slope_y)) / 2;
  return {.width_m = math::min(math::max(width_m, least_m), patch.crest_m),
          .height = patch.radius_m < width_m ? patch.radius_m / width_m : 1,
          .lip = static_cast<float>(params.lip) / (1 + math::square(steepness))};
}

}  // namespace nivis::cover
