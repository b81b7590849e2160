#include "solver/drift/stability.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/constants.hpp"
#include "solver/drift/shelter.hpp"
#include "solver/grid/loops.hpp"

namespace nivis::drift {
namespace {

using scene::directions;

constexpr double no_drop_m = -1e30;  // towards a wall
constexpr int fall_line_power = 8;   // nearly the fall line, yet even-handed in a tie
constexpr double least_slide_m = 1e-6;
// A slide goes on a little past the limit, so that the iteration ends (Feldman and O'Brien 2002)
// and that snow comes down now and then, not in every step.
constexpr double slope_overshoot = 0.02;
constexpr double holding_overshoot = 0.1;

// How far a site must sink for its steepest slope to be critical. The slope is taken on the eight
// triangles that it forms with its neighbours (Tarboton 1997), because limiting it along the eight
// links alone would make a cone eight-sided. On a triangle the gradient has the parts (a, d - a),
// where a and d are the drops to its corners on the axis and on the diagonal.
double excess_height_m(const std::array<double, directions>& drops_m, double critical_drop_m) {
  double excess_m = no_drop_m;
  for (Index axis = 0; axis < directions; axis += 2) {
    const double diagonal_m =
        std::max(drops_m[axis + 1], drops_m[(axis + directions - 1) % directions]);
    const double across_m = std::max(diagonal_m - drops_m[axis], 0.0);
    excess_m = std::max(excess_m, across_m < critical_drop_m / std::numbers::sqrt2
                                      ? drops_m[axis] - std::sqrt(math::square(critical_drop_m) -
                                                                  math::square(across_m))
                                      : diagonal_m - std::numbers::sqrt2 * critical_drop_m);
  }
  return excess_m;
}

}  // namespace

bool share_by_slope(const std::array<double, directions>& drops_m, int power, Slide& slide) {
  double total = 0;
  for (Index d = 0; d < directions; ++d) {
    const double slope = std::max(drops_m[d], 0.0) / (d % 2 == 0 ? 1 : std::numbers::sqrt2);
    slide.share[d] = 1;
    for (int n = 0; n < power; ++n) slide.share[d] *= slope;
    total += slide.share[d];
  }
  if (total == 0) return false;
  for (double& share : slide.share) share /= total;
  return true;
}

// Holding counts only where the bare scene is itself too steep: on cliffs, and at open edges. It
// falls with the square of the slope (Bernhardt and Schulz 2010). A slippery surface holds nothing.
Stability::Stability(const scene::Scene& scene, const AvalancheParams& params)
    : scene_(scene),
      critical_drop_m_(scene.site_count()),
      holding_m_(scene.site_count()),
      safe_m_(scene.site_count()) {
  const double cell_m = scene.grid().cell_m;
  const Field<double> bare_m(scene.site_count(), 0);
  for_each_range(scene.site_count(), loop_block, [&](Index begin, Index end) {
    for (Index site = begin; site < end; ++site) {
      const scene::Material& material = scene.material_of(site);
      const double slope_deg =
          std::acos(std::min(scene.surfaces.normal[site].z, 1.0F)) / radians_per_degree;
      const bool slips = slope_deg > material.shedding_slope_deg;
      const double critical_deg =
          std::min(params.critical_slope_deg, slips ? material.shedding_slope_deg : 90);
      const double drop_m = cell_m * std::tan(critical_deg * radians_per_degree);
      critical_drop_m_[site] = static_cast<float>(drop_m);
      const double bare_excess_m = excess_height_m(drops_m(site, bare_m), drop_m);
      safe_m_[site] = static_cast<float>(std::max(-0.999 * bare_excess_m, 0.0));
      if (slips || bare_excess_m <= 0) continue;

      const double most_m = scene.surfaces.object[site] == scene::none
                                ? std::min(params.ground_holding_m, 0.25 * cell_m)
                                : params.edge_holding_m;
      safe_m_[site] = holding_m_[site] = static_cast<float>(
          most_m * math::square(critical_deg / std::max(slope_deg, critical_deg)));
    }
  });
}

double Stability::own_drop_m(Index site, Index direction) const {
  const Vec3 normal = scene_.surfaces.normal[site];
  return scene_.grid().cell_m / std::max(normal.z, 1e-3F) *
         (static_cast<double>(normal.x) * scene::step_east[direction] +
          static_cast<double>(normal.y) * scene::step_north[direction]);
}

// Beyond the scene the ground goes on at the site's own slope, under the same depth of snow.
Stability::Drops Stability::drops_m(Index site, std::span<const double> depth_m) const {
  const auto surface_m = [&](Index s) { return scene_.surfaces.position_m[s].z + depth_m[s]; };
  Drops drops{};
  for (Index d = 0; d < directions; ++d) {
    const Index other = scene_.sites.neighbours[site][d];
    if (other == scene::outside) {
      drops[d] = own_drop_m(site, d);
    } else if (other == scene::wall || is_full(scene_, other, depth_m[other])) {
      drops[d] = no_drop_m;
    } else {
      drops[d] = surface_m(site) - surface_m(other);
    }
  }
  return drops;
}

// Half the excess goes at a time, since the neighbours rise as the site sinks.
Slide Stability::slide_from(Index site, std::span<const double> depth_m) const {
  if (depth_m[site] <= holding_m_[site] + least_slide_m) return {};
  const Drops drops = drops_m(site, depth_m);
  const double critical_m = critical_drop_m_[site];
  if (std::ranges::max(drops) <= critical_m) return {};  // the usual case, decided quickly
  const double excess_m = excess_height_m(drops, critical_m);
  const double stays_m = holding_m_[site] * (1 - holding_overshoot);
  Slide slide{std::min(0.5 * excess_m + slope_overshoot * critical_m, depth_m[site] - stays_m)};
  return excess_m > 0 && share_by_slope(drops, fall_line_power, slide) ? slide : Slide{};
}

}  // namespace nivis::drift
