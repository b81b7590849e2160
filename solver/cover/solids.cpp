#include "solver/cover/solids.hpp"

namespace nivis::cover {
namespace {

// The point nearest `to_m` that can be seen from `from_m`, a little clear of any face.
Vec3 in_sight(const scene::RayTracer& rays, Vec3 from_m, Vec3 to_m, float clearance_m) {
  constexpr int most_slides = 3;  // as many faces as meet in a corner
  for (int slides = 0;; ++slides) {
    const Vec3 way_m = to_m - from_m;
    if (length(way_m) == 0) return to_m;
    const scene::Ray ray{from_m, normalised(way_m), length(way_m)};
    const auto hit = rays.blocked(ray) ? rays.first_hit(ray) : std::nullopt;  // most are clear
    if (!hit) return to_m;
    if (slides == most_slides) return ray.at(0.9F * hit->distance_m);
    const float behind_m = dot(ray.at(hit->distance_m) - to_m, hit->normal);
    to_m = to_m + (behind_m + clearance_m) * hit->normal;
  }
}

}  // namespace

void keep_out_of_solids(const Analysis& analysis, const SnowLoad& load,
                        std::span<const float> thickness_m, SlabMesh& slab) {
  const SiteMap& map = analysis.map;
  const float hair_m = math::min(0.01F * static_cast<float>(map.grid.cell_m), load.thinnest_m);
  for_each_range(count_of(slab.site), loop_block, [&](Index begin, Index end) {
    for (Index v = begin; v < end; ++v) {
      const Index site = slab.site[v];
      Vec3& vertex_m = slab.mesh.vertices_m[v];
      Vec3 from_m = map.position_m(site);
      if (vertex_m.x == from_m.x && vertex_m.y == from_m.y) continue;
      // Far from the origin, the rounding of a float is the larger.
      const float clearance_m = hair_m + 3e-7F * length(from_m);
      const float height_m = slab.role[v] == Role::top ? thickness_m[site] : 0;
      const float headroom_m = map.sites[site].ceiling_m - load.level_m[site];
      from_m.z =
          load.level_m[site] + math::max(height_m, math::min(clearance_m, 0.5F * headroom_m));
      vertex_m = in_sight(analysis.rays, from_m, vertex_m, clearance_m);
    }
  });
}

}  // namespace nivis::cover
