#include "solver/cover/mesh_sites.hpp"

#include <algorithm>
#include <cmath>

#include "solver/cover/bridges.hpp"
#include "solver/cover/thin_walls.hpp"

namespace nivis::cover {
namespace {

// For each triangle, a site that lacks only its place.
Field<Site> facets_of(const scene::TriangleMesh& mesh, float max_slope) {
  Field<Site> facets(mesh.triangles.size());
  for_each_range(count_of(facets), loop_block, [&](Index begin, Index end) {
    for (Index t = begin; t < end; ++t) {
      const Vec3 area = scene::area_vector_m2(mesh, t);
      const float across = std::sqrt(area.x * area.x + area.y * area.y);
      const float up = std::copysign(std::max({std::abs(area.z), 1e-3F * across, 1e-30F}), area.z);
      facets[t] = {.slope_x = -area.x / up,
                   .slope_y = -area.y / up,
                   .footing = across <= max_slope * std::abs(up) ? Footing::firm : Footing::steep};
    }
  });
  return facets;
}

Skyline skyline_of(const scene::SpanMap& spans, const Field<Site>& facets) {
  Skyline skyline{spans.grid, Field<float>(spans.grid.columns(), -open_sky),
                  Field<Footing>(spans.grid.columns(), Footing::steep)};
  for_each_range(spans.grid.columns(), loop_block, [&](Index begin, Index end) {
    for (Index column = begin; column < end; ++column) {
      if (spans.in_column(column).empty()) continue;
      const scene::Span& top = spans.in_column(column).back();
      skyline.z_m[column] = top.top_m;
      skyline.footing[column] = facets[top.top_triangle].footing;
    }
  });
  return skyline;
}

// Whether the skyline runs through the air above the column's own spans.
bool is_bridged(const scene::SpanMap& spans, const Skyline& skyline, Index column) {
  const auto own = spans.in_column(column);
  return skyline.footing[column] == Footing::bridge &&
         (own.empty() || skyline.z_m[column] > own.back().top_m);
}

void fill_column(SiteMap& map, const scene::SpanMap& spans, const Field<Site>& facets,
                 const Skyline& skyline, Index i, Index j) {
  const Index column = map.grid.column(i, j);
  Site* site = map.sites.data() + map.first[column];
  const Site* const end = map.sites.data() + map.first[column + 1];
  const auto own = spans.in_column(column);
  for (std::size_t k = 0; k < own.size(); ++k, ++site) {
    *site = facets[own[k].top_triangle];
    site->i = i;
    site->j = j;
    site->z_m = own[k].top_m;
    if (site + 1 < end) {
      site->ceiling_m = k + 1 < own.size() ? own[k + 1].bottom_m : skyline.z_m[column];
    }
  }
  if (skyline.footing[column] == Footing::bridge) {
    map.sites[map.first[column + 1] - 1] = {
        .i = i, .j = j, .z_m = skyline.z_m[column], .footing = Footing::bridge};
  }
}

SiteMap all_sites(const Solid& solid, const Limits& limits) {
  const scene::SpanMap& spans = solid.spans;
  const PlanGrid& grid = spans.grid;
  const Field<Site> facets = facets_of(solid.mesh, limits.max_slope);
  const Skyline skyline = with_bridges(skyline_of(spans, facets), limits);

  SiteMap map;
  map.grid = grid;
  map.first.resize(grid.columns() + 1);
  for (Index column = 0; column < grid.columns(); ++column) {
    map.first[column + 1] = map.first[column] + count_of(spans.in_column(column)) +
                            (is_bridged(spans, skyline, column) ? 1 : 0);
  }
  map.sites.resize(map.first.back());
  for_each_range(grid.ny, 16, [&](Index begin, Index end) {
    for (Index j = begin; j < end; ++j) {
      for (Index i = 0; i < grid.nx; ++i) fill_column(map, spans, facets, skyline, i, j);
    }
  });
  return map;
}

// Whether a sheltered site sees open sky from the side, like a shelf under a table.
bool opens_sideways(const SiteMap& map, const scene::RayTracer& rays, Index site, float reach_m) {
  const auto cell_m = static_cast<float>(map.grid.cell_m);
  const Index steps = 1 + static_cast<Index>(reach_m / cell_m);
  const Site& at = map.sites[site];
  const Vec3 eye_m = map.position_m(site) + Vec3{0, 0, 0.5F * (at.ceiling_m - at.z_m)};
  for (Index side = 0; side < sides; ++side) {
    const Index column = map.column_beside(site, side, steps);
    const bool is_lower = column == none || map.first[column] == map.first[column + 1] ||
                          map.sites[map.first[column + 1] - 1].z_m < eye_m.z;
    const Vec3 direction{static_cast<float>(side_x[side]), static_cast<float>(side_y[side]), 0};
    if (is_lower && !rays.blocked({eye_m, direction, static_cast<float>(steps) * cell_m})) {
      return true;
    }
  }
  return false;
}

// Most sites of a building are indoors, and need no further work.
void drop_unreachable(SiteMap& map, const scene::RayTracer& rays, float reach_m) {
  constexpr Index sampling = 3;  // rays start from one site in three, each way
  std::vector<std::uint8_t> reached(map.patch_count);
  std::vector<std::uint8_t> keep(map.count());
  for (Index column = 0; column < map.grid.columns(); ++column) {
    const Index top = map.first[column + 1] - 1;
    if (top < map.first[column]) continue;
    keep[top] = 1;
    if (map.patch[top] != none) reached[map.patch[top]] = 1;
  }
  for (Index j = 0; j < map.grid.ny; j += sampling) {
    for (Index i = 0; i < map.grid.nx; i += sampling) {
      const Index column = map.grid.column(i, j);
      for (Index site = map.first[column]; site < map.first[column + 1]; ++site) {
        const Index patch = map.patch[site];
        if (patch == none || reached[patch] != 0) continue;
        if (opens_sideways(map, rays, site, reach_m)) reached[patch] = 1;
      }
    }
  }
  for_each(map.count(),
           [keep = keep.data(), patch = map.patch.data(), reached = reached.data()](Index site) {
             if (patch[site] != none) keep[site] = reached[patch[site]];
           });
  keep_sites(map, keep);
}

}  // namespace

SiteMap sites_on(const Solid& solid, const Limits& limits) {
  SiteMap map = all_sites(solid, limits);
  link_sites(map, limits);
  cut_at_thin_walls(map, solid.mesh, limits);
  heal_slits(map);
  label_patches(map);
  drop_unreachable(map, solid.rays, limits.reach_m);
  return map;
}

}  // namespace nivis::cover
