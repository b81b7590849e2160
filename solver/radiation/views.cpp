#include "solver/radiation/views.hpp"

#include <algorithm>
#include <cmath>

#include "solver/grid/loops.hpp"

namespace nivis::radiation {
namespace {

using scene::SurfaceRays;

// About +z and in order of azimuth, so that evenly spaced picks look all round. Every surface has
// the same set: random ones would print their noise on the snow.
std::vector<Vec3> fan_of_directions(Index count) {
  std::vector<Vec3> fan(count);
  for (Index k = 0; k < count; ++k) fan[k] = scene::hemisphere_direction({0, 0, 1}, k, count);
  std::ranges::sort(fan, {}, [](Vec3 d) { return std::atan2(d.y, d.x); });
  return fan;
}

void list_all_but_sky(const scene::Scene& scene, const SurfaceRays& rays,
                      const std::vector<Vec3>& fan, Index surface, std::vector<Index>& seen) {
  seen.clear();
  const Vec3 normal = scene.surfaces.normal[surface];
  for (Index k = 0; k < count_of(fan); ++k) {
    const float chance = static_cast<float>(k * 7 % 16) / 16 + 1.0F / 32;
    const Index found = rays.seen_from(surface, scene::about_normal(normal, fan[k]), chance);
    if (found == SurfaceRays::sky) continue;
    seen.push_back(found == SurfaceRays::elsewhere ? scene.surface_count() : found);
  }
}

}  // namespace

Views trace_views(const scene::Scene& scene, const SurfaceRays& rays, Index ray_count) {
  const Index surfaces = scene.surface_count();
  const std::vector<Vec3> fan = fan_of_directions(ray_count);
  Views views{Field<float>(surfaces, 0),
              Field<Index>(static_cast<std::size_t>(views_per_surface) * surfaces, surfaces)};
  for_each_range(surfaces, 64, [&](Index begin, Index end) {
    std::vector<Index> seen;
    for (Index s = begin; s < end; ++s) {
      if (!scene.meets_air(s)) continue;
      list_all_but_sky(scene, rays, fan, s, seen);
      views.sky_view[s] = 1 - static_cast<float>(seen.size()) / static_cast<float>(ray_count);
      for (std::size_t k = 0; k < views_per_surface && !seen.empty(); ++k) {
        views.seen[std::size_t{views_per_surface} * s + k] =
            seen[(2 * k + 1) * seen.size() / (2 * views_per_surface)];
      }
    }
  });
  return views;
}

}  // namespace nivis::radiation
