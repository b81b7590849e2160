#include "solver/cover/object_cover.hpp"

#include <algorithm>
#include <cmath>

#include "core/constants.hpp"
#include "solver/cover/diffusion.hpp"
#include "solver/cover/dusting.hpp"
#include "solver/cover/rims.hpp"
#include "solver/cover/snow_shape.hpp"

namespace nivis::cover {
namespace {

scene::SpanMap spans_above(const HeightField& ground, const scene::SpanMap& all) {
  const PlanGrid& grid = all.grid;
  scene::SpanMap kept{.grid = grid, .first = {0}, .spans = {}};
  for (Index column = 0; column < grid.columns(); ++column) {
    const float z_m =
        ground.at(grid.centre_x_m(column % grid.nx), grid.centre_y_m(column / grid.nx));
    for (const scene::Span& span : all.in_column(column)) {
      if (span.top_m > z_m) kept.spans.push_back(span);
    }
    kept.first.push_back(count_of(kept.spans));
  }
  return kept;
}

// The site on an object in this column that is nearest a height, if one is within the tolerance.
Index object_site_near(const scene::Scene& scene, Index column, float z_m, float tolerance_m) {
  Index nearest = none;
  for (Index site = scene.sites.above[column]; site != none; site = scene.sites.above[site]) {
    const float distance_m = std::abs(scene.surfaces.position_m[site].z - z_m);
    if (distance_m > tolerance_m) continue;
    tolerance_m = distance_m;
    nearest = site;
  }
  return nearest;
}

// A porous object is drawn with a share of the snow below it, up to a limit. Both are by eye.
constexpr float most_caught_m = 0.15F;

// The share fades under shelter, whose outline would otherwise show the grid.
Field<float> caught_shares(const Analysis& analysis, double porosity) {
  const SiteMap& map = analysis.map;
  Field<float> shares(map.count());
  for_each_site(
      map, [&](Index site) { shares[site] = map.sites[site].ceiling_m == open_sky ? 1 : -0.25F; });
  const Field<float> deviation_m(map.count(), static_cast<float>(3 * map.grid.cell_m));
  Diffusion(map, deviation_m, 3, AtDrops::closed).apply(shares);
  for (float& share : shares) share *= static_cast<float>(0.5 * (1 - porosity));
  return shares;
}

// Under the open sky, within a cell of the bounds.
double mean_depth_round_m(const scene::Scene& scene, const scene::Bounds& bounds,
                          std::span<const float> depth_m) {
  const PlanGrid& grid = scene.grid();
  const Index first = grid.column_at(bounds.low_m.x - grid.cell_m, bounds.low_m.y - grid.cell_m);
  const Index last = grid.column_at(bounds.high_m.x + grid.cell_m, bounds.high_m.y + grid.cell_m);
  double sum_m = 0;
  Index count = 0;
  for (Index j = first / grid.nx; j <= last / grid.nx; ++j) {
    for (Index i = first % grid.nx; i <= last % grid.nx; ++i, ++count) {
      sum_m += depth_m[scene.top_site[grid.column(i, j)]];
    }
  }
  return sum_m / count;
}

}  // namespace

ObjectCover::ObjectCover(const scene::Scene& scene, const Params& params, const Cluster& cluster,
                         const scene::TriangleMesh& mesh, double depth_m, double cell_m)
    : scene_(scene),
      params_(params),
      cluster_(cluster),
      analysis_(mesh),
      full_dusting_(cover::dusting(mesh, params)) {
  const PlanGrid grid = grid_over(cluster.bounds, cell_m);
  const Solid solid{mesh, analysis_.spans, analysis_.rays};
  analysis_.spans = spans_above(scene.layout.terrain, scene::build_span_map(mesh, grid));
  analysis_.limits = limits_for(params, depth_m, cell_m);
  analysis_.depth_m = static_cast<float>(depth_m);
  // Deep snow rounds off further in than snow of the typical depth.
  analysis_.limits.reach_m *= 3;
  SiteMap& map = analysis_.map = sites_on(solid, analysis_.limits);
  list_rims(map);
  trace_rims(map, solid, analysis_.limits);
  measure_patches(analysis_, params);
  if (cluster.porosity > 0) caught_ = caught_shares(analysis_, cluster.porosity);

  sources_.resize(map.count());
  for_each_site(map, [&](Index site) { sources_[site] = sources_of(site); });
  for (Index site = scene.column_count(); site < scene.site_count(); ++site) {
    if (!std::ranges::binary_search(cluster.objects, scene.surfaces.object[site])) continue;
    if (const Index patch = patch_under(site); patch != none) {
      patch_of_scene_site_.emplace_back(site, patch);
    }
  }
}

// Bilinear, over those of the four columns round it that have a site near the site's own plane.
ObjectCover::Sources ObjectCover::sources_of(Index site) const {
  const PlanGrid& grid = scene_.grid();
  const Site& at = analysis_.map.sites[site];
  const Vec3 point_m = analysis_.map.position_m(site);
  const auto cell_m = static_cast<float>(grid.cell_m);
  const double x = (point_m.x - grid.centre_x_m(0)) / grid.cell_m;
  const double y = (point_m.y - grid.centre_y_m(0)) / grid.cell_m;
  const float tolerance_m = cell_m * (0.5F + 2 * std::hypot(at.slope_x, at.slope_y));

  // A porous object has no sites in the simulation, so it goes by the snow below it.
  const bool is_porous = cluster_.porosity > 0;
  Sources sources;
  float total = 0;
  for (Index corner = 0; corner < 4; ++corner) {
    const Index i = static_cast<Index>(std::floor(x)) + corner % 2;
    const Index j = static_cast<Index>(std::floor(y)) + corner / 2;
    if (!grid.has_cell(i, j)) continue;
    const auto dx = static_cast<float>(i - x);
    const auto dy = static_cast<float>(j - y);
    const float z_m = at.z_m + cell_m * (at.slope_x * dx + at.slope_y * dy);
    const Index column = grid.column(i, j);
    const Index source =
        is_porous ? scene_.top_site[column] : object_site_near(scene_, column, z_m, tolerance_m);
    if (source == none) continue;
    sources.sites[corner] = source;
    total += sources.weights[corner] = (1 - std::abs(dx)) * (1 - std::abs(dy)) + 1e-4F;
  }
  if (total == 0) {
    // A part too small for the simulation has the snow of its column, if the sky is open above it.
    sources.sites[0] = scene_.top_site[grid.column_at(point_m.x, point_m.y)];
    sources.weights[0] = at.ceiling_m == open_sky ? 1 : 0;
    return sources;
  }
  for (float& weight : sources.weights) weight /= total;
  return sources;
}

Index ObjectCover::patch_under(Index scene_site) const {
  const SiteMap& map = analysis_.map;
  const Vec3 point_m = scene_.surfaces.position_m[scene_site];
  const Index column = map.grid.column_at(point_m.x, point_m.y);
  auto tolerance_m = static_cast<float>(2 * map.grid.cell_m) + analysis_.limits.step_m;
  Index patch = none;
  for (Index site = map.first[column]; site < map.first[column + 1]; ++site) {
    const float distance_m = std::abs(map.sites[site].z_m - point_m.z);
    if (distance_m > tolerance_m) continue;
    tolerance_m = distance_m;
    patch = map.patch[site];
  }
  return patch;
}

Field<float> ObjectCover::sample(std::span<const float> values) const {
  Field<float> sampled(sources_.size());
  for_each_site(analysis_.map, [&](Index site) {
    const auto& [sites, weights] = sources_[site];
    for (std::size_t k = 0; k < sites.size(); ++k) {
      if (weights[k] > 0) sampled[site] += weights[k] * values[sites[k]];
    }
  });
  return sampled;
}

Surface ObjectCover::snow(const SiteValues& values) const {
  SnowLoad load = simulated_load(analysis_.map);
  load.depth_m = sample(values.snow_depth_m);
  for (Index site = 0; site < count_of(caught_); ++site) {
    load.depth_m[site] = math::min(caught_[site] * load.depth_m[site], most_caught_m);
  }
  load.wetness = sample(values.wetness);
  for (const auto& [site, patch] : patch_of_scene_site_) {
    load.volume_m3[patch] = load.volume_m3[patch].value_or(0) +
                            values.snow_depth_m[site] * scene_.grid().cell_area_m2();
  }
  load.site_attributes = {{"wetness", {load.wetness.begin(), load.wetness.end()}},
                          {"temperature_C", {}}};
  for (const float kelvin : sample(values.temperature_K)) {
    load.site_attributes[1].values.push_back(kelvin - static_cast<float>(melting_point_K));
  }
  return shape_snow(analysis_, params_, std::move(load));
}

Surface ObjectCover::dusting(std::span<const float> snow_depth_m) const {
  constexpr double whitening_m = 0.05;  // by eye
  const auto share = static_cast<float>(
      -std::expm1(-mean_depth_round_m(scene_, cluster_.bounds, snow_depth_m) / whitening_m));
  Surface coat = full_dusting_;
  for (float& weight : coat.attributes.front().values) weight *= share;
  return coat;
}

}  // namespace nivis::cover
