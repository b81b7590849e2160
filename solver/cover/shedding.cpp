#include "solver/cover/shedding.hpp"

#include <cmath>

#include "solver/cover/diffusion.hpp"
#include "solver/cover/edge_profile.hpp"
#include "solver/cover/rims.hpp"

namespace nivis::cover {
namespace {

// Amounts are depths over a whole cell.
struct Cascade {
  Field<float> sky_m;
  Field<float> landed_m;
  Field<float> scatter_m2;  // what landed, times how far it is to be scattered
  Field<float> shed_m;
  std::vector<double> overlap_m;  // of each patch: what it holds beyond its whole cells
  double trapped_m = 0;
};

// A cell on the scene's outline catches snow only over its part of the scene.
float catchment(const Analysis& analysis, Index site) {
  const SiteMap& map = analysis.map;
  if (map.sites[site].ceiling_m != open_sky) return 0;
  for (Index side = 0; side < sides; ++side) {
    if (is_site(map.links[site][side])) continue;
    const Index column = map.column_beside(site, side);
    if (column == none || analysis.spans.in_column(column).empty()) return footprint(map, site);
  }
  return 1;
}

struct Weather {
  float depth_m;
  float wetness;
};

// How much of what reaches a site would stay there, if it filled its cell.
float held_m(const Analysis& analysis, const Params& params, const Weather& weather, Index site,
             float arrived_m) {
  if (analysis.map.patch[site] == none) return 0;
  const EdgeProfile profile =
      edge_profile(analysis, params, site, weather.depth_m, weather.wetness);
  const float full_m = profile.height * weather.depth_m;
  // The curve leaves out h w / 5 of the section, and the lip adds 16/45 of its reach times h.
  const float lip_m = profile.lip * math::min(full_m, profile.width_m);
  const float regained = math::min(16 * lip_m / (9 * profile.width_m), 1.0F);
  const float curve = edge_curve(analysis.edges.distance_m[site] / profile.width_m);
  const float offered_m =
      profile.height < 1 ? profile.height * math::min(arrived_m, weather.depth_m) : arrived_m;
  return offered_m * math::lerp(curve, 1.0F, regained);
}

// The standard deviation with which snow settles round the end of a route.
float scatter_m(const Analysis& analysis, const Params& params, const Weather& weather,
                const Route& route, Index to, float amount_m) {
  const SiteMap& map = analysis.map;
  const auto cell_m = static_cast<float>(map.grid.cell_m);
  const float by_fall_m =
      static_cast<float>(params.spread) * std::abs(map.sites[route.from].z_m - map.sites[to].z_m);
  if (route.straight_down) return by_fall_m;
  // A bank is as wide as eq. 5 makes it, or wider if it would be too steep, or show the grid.
  const float by_edge_m = static_cast<float>(params.edge_width) * weather.depth_m / 4;
  return std::sqrt(math::square(by_fall_m) + math::square(by_edge_m) + 2 * amount_m * cell_m +
                   2 * math::square(cell_m));
}

Cascade pass_down(const Analysis& analysis, const Shedding& shedding, const Params& params,
                  const Weather& weather) {
  const Index count = analysis.map.count();
  Cascade cascade{Field<float>(count), Field<float>(count), Field<float>(count),
                  Field<float>(count), std::vector<double>(analysis.map.patch_count)};
  for_each_site(analysis.map, [&](Index site) {
    cascade.sky_m[site] = weather.depth_m * catchment(analysis, site);
  });
  for (const Route& route : shedding.routes) {
    const float arrived_m = cascade.sky_m[route.from] + cascade.landed_m[route.from];
    const float in_cell_m = held_m(analysis, params, weather, route.from, arrived_m);
    const float on_site_m = math::min(in_cell_m * footprint(analysis.map, route.from), arrived_m);
    float shed_m = arrived_m - on_site_m;
    if (route.straight_down && is_site(route.to[0])) {
      // The edge's place within the cell changes the two volumes, but not the curve below.
      shed_m = arrived_m - in_cell_m;
      cascade.overlap_m[analysis.map.patch[route.from]] += on_site_m - in_cell_m;
      cascade.overlap_m[analysis.map.patch[route.to[0]]] -= on_site_m - in_cell_m;
    }
    if (shed_m <= 0) continue;
    cascade.shed_m[route.from] = shed_m;
    for (const Index k : {0, 1}) {
      const float amount_m = shed_m * (k == 0 ? route.first_share : 1 - route.first_share);
      const Index to = route.to[k];
      if (to == trapped) cascade.trapped_m += amount_m;
      if (!is_site(to) || amount_m == 0) continue;
      cascade.landed_m[to] += amount_m;
      cascade.scatter_m2[to] += amount_m * scatter_m(analysis, params, weather, route, to, shed_m);
    }
  }
  return cascade;
}

// Each site's scatter is the mean of that of the snow that landed near it.
Field<float> scatter_field_m(const SiteMap& map, Cascade& cascade) {
  std::vector<double> landed_m(map.patch_count, 1e-30);
  std::vector<double> scatter_m2(map.patch_count);
  for (Index site = 0; site < map.count(); ++site) {
    if (map.patch[site] == none || cascade.landed_m[site] == 0) continue;
    landed_m[map.patch[site]] += cascade.landed_m[site];
    scatter_m2[map.patch[site]] += cascade.scatter_m2[site];
  }
  Field<float> deviation_m(map.count());
  for_each_site(map, [&](Index site) {
    const Index patch = map.patch[site];
    if (patch != none) deviation_m[site] = static_cast<float>(scatter_m2[patch] / landed_m[patch]);
  });
  const Diffusion nearby(map, deviation_m, 1, AtDrops::closed);
  nearby.apply(cascade.landed_m);
  nearby.apply(cascade.scatter_m2);
  // Far from any landing, the patch's mean stands. Snow is not scattered far into a low gap.
  for_each(
      map.count(), [deviation = deviation_m.data(), landed = cascade.landed_m.data(),
                    scatter = cascade.scatter_m2.data(), sites = map.sites.data()](Index site) {
        constexpr float trace_m = 1e-12F;
        const float mean_m = (scatter[site] + trace_m * deviation[site]) / (landed[site] + trace_m);
        deviation[site] = math::min(mean_m, 0.5F * (sites[site].ceiling_m - sites[site].z_m));
      });
  return deviation_m;
}

}  // namespace

Snowfall let_fall(const Analysis& analysis, const Shedding& shedding, const Params& params,
                  float depth_m, float wetness) {
  const SiteMap& map = analysis.map;
  const double cell_m2 = map.grid.cell_area_m2();
  Cascade cascade = pass_down(analysis, shedding, params, {depth_m, wetness});

  Snowfall snowfall{.load = empty_load(map)};
  SnowLoad& load = snowfall.load;
  load.edge_depth_m = depth_m;
  load.floor = shedding.floor;
  load.thinnest_m = depth_m / 200;
  load.wetness.assign(map.count(), wetness);
  std::vector<double> held = cascade.overlap_m;
  for (Index site = 0; site < map.count(); ++site) {
    snowfall.fallen_m3 += cell_m2 * cascade.sky_m[site];
    if (map.patch[site] == none) continue;
    held[map.patch[site]] += cascade.sky_m[site] + cascade.landed_m[site] - cascade.shed_m[site];
    load.depth_m[site] = (cascade.sky_m[site] > 0 ? depth_m : 0) + cascade.landed_m[site];
  }
  if (shedding.floor != none) held[shedding.floor] += cascade.trapped_m;
  for (Index patch = 0; patch < map.patch_count; ++patch) {
    load.volume_m3[patch] = cell_m2 * held[patch];
  }

  // The snow from the sky is scattered with the rest, which softens the outline of a shelter.
  Diffusion(map, scatter_field_m(map, cascade), 3, AtDrops::closed).apply(load.depth_m);
  for_each_site(map, [&](Index site) {
    if (map.patch[site] != none &&
        edge_profile(analysis, params, site, depth_m, wetness).height < 1) {
      load.depth_m[site] = math::min(load.depth_m[site], depth_m);
    }
  });
  return snowfall;
}

}  // namespace nivis::cover
