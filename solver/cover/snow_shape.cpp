#include "solver/cover/snow_shape.hpp"

#include <algorithm>
#include <cmath>

#include "solver/cover/crests.hpp"
#include "solver/cover/edge_profile.hpp"
#include "solver/cover/noise.hpp"
#include "solver/cover/slab.hpp"
#include "solver/cover/solids.hpp"
#include "solver/cover/subdivision.hpp"

namespace nivis::cover {
namespace {

// Levels buried steps and adds the bumps, both in proportion to the snow.
void add_relief(const Analysis& analysis, const Params& params, SnowLoad& load) {
  const PlanGrid grid = analysis.map.grid;
  const auto wavelength_m = static_cast<float>(math::max(5.0 * analysis.depth_m, 6 * grid.cell_m));
  const auto waves_per_cell = static_cast<float>(grid.cell_m / wavelength_m);
  const auto noise = static_cast<float>(params.noise);
  const auto seed = static_cast<std::uint32_t>(params.seed);
  // Sites are too wide for vector loads, so their places are set apart first.
  Field<std::array<float, 2>> places(analysis.map.count());
  for_each_site(analysis.map, [&](Index site) {
    const Site& at = analysis.map.sites[site];
    places[site] = {static_cast<float>(at.i), static_cast<float>(at.j)};
  });
  for_each(analysis.map.count(),
           [=, depth_m = load.depth_m.data(), relief_m = analysis.relief_m.data(),
            place = places.data(), full_m = analysis.depth_m](Index site) {
             const float bump =
                 bumps(waves_per_cell * place[site][0], waves_per_cell * place[site][1], seed);
             const float levelling = relief_m[site] / math::max(depth_m[site], full_m);
             depth_m[site] *= math::max(1 + levelling, 0.2F) * (1 + noise * bump);
           });
}

// Down the slope of the edge distance. It is a unit vector by a straight edge, and fades on a
// crest.
Vec3 outward(const Analysis& analysis, Index site) {
  const SiteMap& map = analysis.map;
  const Field<float>& distance_m = analysis.edges.distance_m;
  const auto fall_along = [&](Index axis) {
    float fall_m = 0;
    float cells = 0;
    for (const Index side : {axis, opposite(axis)}) {
      const Index link = map.links[site][side];
      if (!is_site(link) && map.rims[rim_of(link)].edge != Edge::drop) continue;
      const float change_m = (is_site(link) ? distance_m[link] : 0) - distance_m[site];
      fall_m += side == axis ? -change_m : change_m;
      cells += is_site(link) ? 1 : map.rims[rim_of(link)].reach;
    }
    return cells > 0 ? fall_m / (cells * static_cast<float>(map.grid.cell_m)) : 0;
  };
  const Vec3 fall{fall_along(0), fall_along(1), 0};
  return (1 / math::max(length(fall), 1.0F)) * fall;
}

bool is_in_solid(const scene::SpanMap& spans, Vec3 point_m) {
  return spans.grid.contains(point_m.x, point_m.y) &&
         std::ranges::any_of(spans.in_column(spans.grid.column_at(point_m.x, point_m.y)),
                             [&](const scene::Span& span) {
                               return span.bottom_m < point_m.z && point_m.z < span.top_m;
                             });
}

// How much higher the patch is at a shift from a site, with a share of its relief levelled. The
// site's own plane would not do: on a curved or faceted surface it leaves ripples along the grid.
float rise_over_m(const Analysis& analysis, Index site, Vec3 shift_m, float levelled) {
  const SiteMap& map = analysis.map;
  const auto cell_m = static_cast<float>(map.grid.cell_m);
  Index reached = site;
  const auto walk = [&](float& left_m, Index axis) {
    const Index side = left_m > 0 ? axis : opposite(axis);
    while (std::abs(left_m) > 0.5001F * cell_m && is_site(map.links[reached][side])) {
      reached = map.links[reached][side];
      left_m -= std::copysign(cell_m, left_m);
    }
  };
  walk(shift_m.x, 0);
  walk(shift_m.y, 1);
  const Site& there = map.sites[reached];
  return there.z_m - map.sites[site].z_m + there.slope_x * shift_m.x + there.slope_y * shift_m.y +
         levelled * (analysis.relief_m[reached] - analysis.relief_m[site]);
}

struct Top {
  Vec3 point_m;
  float thickness_m;
};

Top top_of(const Analysis& analysis, const Params& params, const SnowLoad& load, Index site) {
  Vec3 base_m = analysis.map.position_m(site);
  base_m.z = load.level_m[site];
  const float depth_m = load.depth_m[site];
  const float room_m = analysis.room_m[site];
  const auto upright = [&](float thickness_m) {
    thickness_m = math::min(thickness_m, room_m);
    return Top{base_m + Vec3{0, 0, thickness_m}, thickness_m};
  };
  if (analysis.edges.rim[site] == none) return upright(depth_m);

  const EdgeProfile profile =
      edge_profile(analysis, params, site, load.edge_depth_m.value_or(depth_m), load.wetness[site]);
  const float across = analysis.edges.distance_m[site] / profile.width_m;
  if (across >= 1) return upright(depth_m * profile.height);

  // Vertices slide along the curve towards its steep end, to sample it evenly. The lip then leans
  // the curve outward, the more the higher and the nearer the edge.
  const float slid = across * (1 - 0.7F * math::square(1 - across));
  const float thickness_m = math::min(depth_m * profile.height * edge_curve(slid), room_m);
  const float lip_m = profile.lip * math::min(thickness_m, profile.width_m) * (1 - slid);
  Vec3 shift_m = ((across - slid) * profile.width_m + lip_m) * outward(analysis, site);
  shift_m.z =
      rise_over_m(analysis, site, shift_m, thickness_m / math::max(depth_m, analysis.depth_m)) +
      thickness_m;
  if (shift_m.z > room_m || is_in_solid(analysis.spans, base_m + shift_m)) {
    return upright(depth_m * profile.share_at(analysis.edges.distance_m[site]));
  }
  return {base_m + shift_m, thickness_m};
}

// A patch's volume is linear in a stretch of its thickness.
struct PatchVolume {
  Index patch = none;
  double now_m3 = 0;
  double per_stretch_m3 = 0;
};

std::vector<PatchVolume> patch_volumes(const SiteMap& map, const SlabMesh& slab,
                                       const std::vector<float>& lift_m) {
  const Index count = count_of(slab.mesh.triangles);
  std::vector<std::vector<PatchVolume>> runs(blocks_in(count, loop_block));
  for_each_range(count, loop_block, [&](Index begin, Index end) {
    const auto& v = slab.mesh.vertices_m;
    const auto& triangles = slab.mesh.triangles;
    const auto patch_of = [&](Index t) { return map.patch[slab.site[triangles[t][0]]]; };
    for (Index t = begin; t < end;) {
      const Index patch = patch_of(t);
      double now_m3 = 0;
      double per_stretch_m3 = 0;
      for (; t < end && patch_of(t) == patch; ++t) {
        const auto [a, b, c] = triangles[t];
        const double area_m2 = plan_area_m2(v[a], v[b], v[c]);
        now_m3 += area_m2 * (double{v[a].z} + v[b].z + v[c].z);
        per_stretch_m3 += area_m2 * (lift_m[a] + lift_m[b] + lift_m[c]);
      }
      runs[begin / loop_block].push_back({patch, now_m3, per_stretch_m3});
    }
  });
  std::vector<PatchVolume> volumes(map.patch_count);
  for (const auto& block : runs) {
    for (const PatchVolume& run : block) {
      volumes[run.patch].now_m3 += run.now_m3 / 3;
      volumes[run.patch].per_stretch_m3 += run.per_stretch_m3 / 3;
    }
  }
  return volumes;
}

// By what share of its thickness each patch must grow.
std::vector<float> growth_of(const SnowLoad& load, const std::vector<PatchVolume>& volumes) {
  std::vector<float> growth(volumes.size());
  // Returns what the patch cannot hold.
  const auto fit = [&](Index patch, double extra_m3) {
    if (!load.volume_m3[patch]) return 0.0;
    double lack_m3 = *load.volume_m3[patch] + extra_m3 - volumes[patch].now_m3;
    const double slack_m3 = load.tolerance * std::abs(*load.volume_m3[patch]);
    lack_m3 -= math::clamp(lack_m3, -slack_m3, slack_m3);
    const double per_stretch_m3 = volumes[patch].per_stretch_m3;
    if (per_stretch_m3 <= 0) return lack_m3;
    growth[patch] = static_cast<float>(
        math::clamp(lack_m3 / per_stretch_m3, 1 / load.most_stretch - 1, load.most_stretch - 1));
    return lack_m3 - growth[patch] * per_stretch_m3;
  };
  double spilt_m3 = 0;
  for (Index patch = 0; patch < count_of(volumes); ++patch) {
    if (patch != load.floor) spilt_m3 += fit(patch, 0);
  }
  if (load.floor != none) fit(load.floor, spilt_m3);
  return growth;
}

// Stretches each patch upward until the mesh itself has the patch's volume.
void fit_volumes(const Analysis& analysis, const SnowLoad& load, SlabMesh& slab,
                 Field<float>& thickness_m) {
  const SiteMap& map = analysis.map;
  std::vector<float> lift_m(slab.site.size());
  for_each_range(count_of(lift_m), loop_block, [&](Index begin, Index end) {
    for (Index v = begin; v < end; ++v) {
      const Index site = slab.site[v];
      const bool is_free = slab.role[v] == Role::top && thickness_m[site] < analysis.room_m[site];
      lift_m[v] = is_free ? thickness_m[site] : 0;
    }
  });

  const std::vector<float> growth = growth_of(load, patch_volumes(map, slab, lift_m));
  const auto rise_m = [&](Index site) {
    const float spare_m = analysis.room_m[site] - thickness_m[site];
    return spare_m > 0 ? math::min(growth[map.patch[site]] * thickness_m[site], spare_m) : 0;
  };
  for_each_range(count_of(lift_m), loop_block, [&](Index begin, Index end) {
    for (Index v = begin; v < end; ++v) {
      if (slab.role[v] == Role::top) slab.mesh.vertices_m[v].z += rise_m(slab.site[v]);
    }
  });
  for_each_site(map, [&](Index site) {
    if (map.patch[site] != none) thickness_m[site] += rise_m(site);
  });
}

SlabMesh mesh_snow(const Analysis& analysis, const Params& params, const SnowLoad& load,
                   Field<float>& thickness_m) {
  const SiteMap& map = analysis.map;
  Field<float> presence(map.count());
  Field<float> bottom_m(map.count());
  Field<Vec3> top_m(map.count());
  for_each_site(map, [&](Index site) {
    if (map.patch[site] == none) return;
    presence[site] = math::min(load.depth_m[site], analysis.room_m[site]) - load.thinnest_m;
    if (presence[site] <= 0) return;
    const Top top = top_of(analysis, params, load, site);
    top_m[site] = top.point_m;
    thickness_m[site] = top.thickness_m;
    // A hair above the surface, so that the two do not flicker where a sheet is seen from below.
    bottom_m[site] = load.level_m[site] + 0.1F * math::min(load.thinnest_m, top.thickness_m);
  });
  const Field<float>& contour = load.contour.empty() ? analysis.edges.distance_m : load.contour;
  return mesh_slab(map, {presence, load.level_m, top_m, bottom_m, contour, load.thinnest_m});
}

// The share of the view that the snow takes from what lies under it.
std::vector<float> coverage_of(const std::vector<float>& thickness_m, float thinnest_m) {
  const float hiding_m = 15 * thinnest_m;
  std::vector<float> coverage(thickness_m.size());
  for_each(count_of(coverage), [=, out = coverage.data(), depth_m = thickness_m.data()](Index v) {
    out[v] = 1 - math::exp(-depth_m[v] / hiding_m);
  });
  return coverage;
}

}  // namespace

SnowLoad empty_load(const SiteMap& map) {
  SnowLoad load;
  load.depth_m.resize(map.count());
  load.wetness.resize(map.count());
  load.level_m.resize(map.count());
  for_each_site(map, [&](Index site) { load.level_m[site] = map.sites[site].z_m; });
  load.volume_m3.resize(map.patch_count);
  return load;
}

SnowLoad simulated_load(const SiteMap& map) {
  SnowLoad load = empty_load(map);
  load.thinnest_m = thinnest_snow_m;
  load.tolerance = 3e-3;
  return load;
}

Surface shape_snow(const Analysis& analysis, const Params& params, SnowLoad load) {
  add_relief(analysis, params, load);
  if (params.laplacian_threshold_per_m) {
    level_crests(analysis.map, *params.laplacian_threshold_per_m, load.level_m, load.depth_m);
  }
  Field<float> thickness_m(analysis.map.count());
  SlabMesh slab = mesh_snow(analysis, params, load, thickness_m);
  fit_volumes(analysis, load, slab, thickness_m);
  keep_out_of_solids(analysis, load, thickness_m, slab);

  Surface snow;
  snow.groups = {{"snow"}};
  snow.attributes.push_back({"thickness_m", thickness_at_vertices(slab, thickness_m)});
  snow.attributes.push_back({"coverage", coverage_of(snow.attributes[0].values, load.thinnest_m)});
  for (const Attribute& attribute : load.site_attributes) {
    snow.attributes.push_back({attribute.name, at_vertices(slab, attribute.values)});
  }
  snow.mesh = std::move(slab.mesh);
  if (params.subdivisions == 0 || snow.empty()) return snow;
  return subdivided(std::move(snow), slab.role, params.subdivisions);
}

}  // namespace nivis::cover
