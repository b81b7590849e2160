// Where snow that steps off a site arrives.
#include <algorithm>

#include "solver/grid/loops.hpp"
#include "solver/scene/building.hpp"
#include "solver/scene/surface_rays.hpp"

namespace nivis::scene {
namespace {

float floor_m(const Scene& scene, Index site) { return scene.surfaces.position_m[site].z; }

float ceiling_m(const Scene& scene, Index site) {
  return floor_m(scene, site) + scene.sites.headroom_m[site];
}

float shared_gap_m(const Scene& scene, Index a, Index b) {
  return std::min(ceiling_m(scene, a), ceiling_m(scene, b)) -
         std::max(floor_m(scene, a), floor_m(scene, b));
}

// Of the site's own plane, over one step; zero if it falls.
float rise_cells(const Scene& scene, Index site, Index direction) {
  const Vec3 normal = scene.surfaces.normal[site];
  const float fall = normal.x * static_cast<float>(step_east[direction]) +
                     normal.y * static_cast<float>(step_north[direction]);
  return std::max(-fall, 0.0F) / std::max(normal.z, least_site_normal_z);
}

// Of the column's sites whose air gap overlaps this one's: the highest that this site's own slope
// leads onto or over, so that snow moves up a thin roof and not through it; else the lowest.
Index site_ahead(const Scene& scene, Index site, Index direction, Index column) {
  const float reach_m = floor_m(scene, site) + (rise_cells(scene, site, direction) + 0.1F) *
                                                   static_cast<float>(scene.grid().cell_m);
  Index ahead = wall;
  for (Index other = column; other != none; other = scene.sites.above[other]) {
    if (shared_gap_m(scene, site, other) <= 0) continue;
    if (ahead == wall || floor_m(scene, other) <= reach_m) ahead = other;
  }
  return ahead;
}

// A wall thinner than a cell may stand between two centres without covering either.
bool walled_off(const Scene& scene, const RayTracer& objects, Index from, Index to,
                Index direction) {
  const Surfaces& surfaces = scene.surfaces;
  const bool on_ground = surfaces.object[from] == none && surfaces.object[to] == none;
  // Between sites on objects the line must clear a ridge, which is no wall.
  const bool on_objects = surfaces.object[from] != none && surfaces.object[to] != none;
  const Index back = (direction + directions / 2) % directions;
  const float ridge_cells =
      std::min(rise_cells(scene, from, direction), rise_cells(scene, to, back));
  const float lift_m =
      std::min((on_objects ? 0.5F + ridge_cells : 0.1F) * static_cast<float>(scene.grid().cell_m),
               0.5F * shared_gap_m(scene, from, to));
  Vec3 start_m = surfaces.position_m[from];
  Vec3 end_m = surfaces.position_m[to];
  if (!on_ground) start_m.z = end_m.z = std::max(start_m.z, end_m.z);
  const Vec3 path_m = end_m - start_m;
  return objects.blocked({start_m + Vec3{0, 0, lift_m}, normalised(path_m), length(path_m)});
}

Index neighbour(const Scene& scene, const RayTracer& objects, Index site, Index direction) {
  const PlanGrid& grid = scene.grid();
  if (!scene.meets_air(site)) return wall;
  const Index i = scene.sites.column[site] % grid.nx + step_east[direction];
  const Index j = scene.sites.column[site] / grid.nx + step_north[direction];
  if (!grid.has_cell(i, j)) return outside;
  const Index ahead = site_ahead(scene, site, direction, grid.column(i, j));
  if (ahead == wall || scene.layout.objects.empty()) return ahead;
  return walled_off(scene, objects, site, ahead, direction) ? wall : ahead;
}

}  // namespace

void link_sites(Scene& scene, const RayTracer& objects) {
  scene.sites.neighbours.resize(scene.site_count());
  for_each_range(scene.site_count(), loop_block, [&](Index begin, Index end) {
    for (Index site = begin; site < end; ++site) {
      for (Index direction = 0; direction < directions; ++direction) {
        scene.sites.neighbours[site][direction] = neighbour(scene, objects, site, direction);
      }
    }
  });
}

}  // namespace nivis::scene
