#include "solver/cover/rims.hpp"

#include <algorithm>
#include <cmath>

namespace nivis::cover {
namespace {

// In cells. Snow that touched a wall of no thickness would show on its far side.
constexpr float wall_clearance = 0.06F;
constexpr Vec3 up{0, 0, 1};

// How many cells from the site its own triangle ends, on the rim's side.
float reach_of_triangle(const SiteMap& map, const Solid& solid, const Rim& rim) {
  const Vec3 site_m = map.position_m(rim.site);
  const auto spans = solid.spans.in_column(map.column_of(rim.site));
  const auto own = std::ranges::find(spans, site_m.z, &scene::Span::top_m);
  const auto& corners = solid.mesh.triangles[own->top_triangle];
  const Vec3 along{static_cast<float>(side_x[rim.side]), static_cast<float>(side_y[rim.side]), 0};
  const Vec3 across = cross(up, along);
  float reach_m = 0;
  for (std::size_t k = 0; k < 3; ++k) {
    const Vec3 a_m = solid.mesh.vertices_m[corners[k]] - site_m;
    const Vec3 b_m = solid.mesh.vertices_m[corners[(k + 1) % 3]] - site_m;
    if ((dot(a_m, across) < 0) == (dot(b_m, across) < 0)) continue;
    const float share = dot(a_m, across) / dot(a_m - b_m, across);
    reach_m = math::max(reach_m, dot(a_m + share * (b_m - a_m), along));
  }
  return reach_m / static_cast<float>(map.grid.cell_m);
}

// How far from the site there is still firm ground near the site's own plane. That mostly ends with
// the site's triangle; if not, bisection finds it.
float reach_of_support(const SiteMap& map, const Solid& solid, const Limits& limits,
                       const Rim& rim) {
  constexpr int halvings = 5;
  constexpr float precision = 0.5F / (1 << halvings);
  const Site& site = map.sites[rim.site];
  const float below_m = math::max(limits.step_m, static_cast<float>(map.grid.cell_m));
  const float above_m = math::min(below_m, 0.5F * (site.ceiling_m - site.z_m));
  const float least_normal_z = 1 / std::sqrt(1 + math::square(limits.max_slope));
  const Vec3 start_m = map.position_m(rim.site) + above_m * up;
  const Vec3 step_m = map.step_m(rim.site, rim.side);
  const auto is_supported = [&](float reach) {
    const auto hit = solid.rays.first_hit({start_m + reach * step_m, -1 * up, above_m + below_m});
    return hit && hit->normal.z >= least_normal_z;
  };
  const float own = reach_of_triangle(map, solid, rim);
  if (own < 1 && !is_supported(own + precision)) return math::clamp(own, precision, 1 - precision);

  float reach = 0.5F;
  float change = 0.25F;
  for (int k = 0; k < halvings; ++k, change /= 2) reach += is_supported(reach) ? change : -change;
  return reach;
}

}  // namespace

void list_rims(SiteMap& map) {
  for (Index site = 0; site < map.count(); ++site) {
    if (map.sites[site].footing == Footing::steep) continue;
    for (Index side = 0; side < sides; ++side) {
      if (is_site(map.links[site][side])) continue;
      map.links[site][side] = rim_code(count_of(map.rims));
      map.rims.push_back({.site = site, .side = side});
    }
  }
}

bool find_wall(const SiteMap& map, const scene::RayTracer& rays, const Limits& limits, Rim& rim) {
  const Site& site = map.sites[rim.site];
  const auto cell_m = static_cast<float>(map.grid.cell_m);
  const float height_m =
      math::min(math::max(limits.step_m, cell_m), 0.5F * (site.ceiling_m - site.z_m));
  const Vec3 step_m = map.step_m(rim.site, rim.side);
  const Vec3 start_m = map.position_m(rim.site);

  // One ray skims the surface to find the foot of the wall.
  const float skim_m = 0.1F * math::min(cell_m, height_m);
  const auto foot =
      rays.first_hit({start_m + skim_m * up, normalised(step_m), 1.2F * length(step_m)});
  if (!foot) return false;
  const float reach = math::clamp(foot->distance_m / length(step_m), 1e-3F, 1.0F);

  // A second, higher and square to the wall, shows that it is high enough and how it leans.
  const Vec3 facing = std::abs(foot->normal.z) < 0.99F ? -1 * foot->normal : step_m;
  const Vec3 inward = normalised({facing.x, facing.y, 0});
  const float most_lean = 1.2F / limits.max_slope;
  const float stand_off_m = 0.25F * cell_m;
  const auto face = rays.first_hit({start_m + reach * step_m + height_m * up - stand_off_m * inward,
                                    inward, cell_m + most_lean * height_m});
  if (!face) return false;

  const float set_back_m = face->distance_m - stand_off_m - wall_clearance * cell_m;
  const float lean = math::clamp(set_back_m / height_m, 0.0F, most_lean);
  rim = {rim.site,        rim.side,       Edge::wall, math::max(reach - wall_clearance, reach / 2),
         lean * inward.x, lean * inward.y};
  return true;
}

void trace_rims(SiteMap& map, const Solid& solid, const Limits& limits) {
  for_each_range(count_of(map.rims), 256, [&](Index begin, Index end) {
    for (Index k = begin; k < end; ++k) {
      Rim& rim = map.rims[k];
      if (find_wall(map, solid.rays, limits, rim)) continue;
      rim.edge = Edge::drop;
      if (map.sites[rim.site].footing == Footing::firm) {
        rim.reach = reach_of_support(map, solid, limits, rim);
      }
    }
  });
}

float footprint(const SiteMap& map, Index site) {
  const auto reach = [&](Index side) {
    const Index link = map.links[site][side];
    if (link >= none) return 0.5F;
    const Rim& rim = map.rims[rim_of(link)];
    return rim.edge == Edge::wall ? 0.5F : rim.reach;
  };
  return (reach(0) + reach(2)) * (reach(1) + reach(3));
}

}  // namespace nivis::cover
