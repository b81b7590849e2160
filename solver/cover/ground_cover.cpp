#include "solver/cover/ground_cover.hpp"

#include <algorithm>
#include <cmath>

#include "core/constants.hpp"
#include "core/error.hpp"
#include "solver/cover/diffusion.hpp"
#include "solver/cover/rims.hpp"
#include "solver/cover/slab.hpp"
#include "solver/cover/snow_shape.hpp"
#include "solver/cover/thin_walls.hpp"
#include "solver/scene/surface_rays.hpp"

namespace nivis::cover {
namespace {

constexpr float thinnest_ice_m = 1e-3F;
// The share of floating ice that stands above the water (Marechal et al. 2010, section 5).
constexpr float freeboard = 0.085F;

// A site on each column, except where an object stands.
SiteMap ground_sites(const Ground& ground, const Solid& objects, const Limits& limits) {
  const PlanGrid& grid = ground.bed.grid;
  SiteMap map;
  map.grid = grid;
  map.first.push_back(0);
  for (Index column = 0; column < grid.columns(); ++column) {
    const float z_m = ground.shore[column] > 0 ? ground.level_m[column] : ground.bed.z_m[column];
    const auto spans = objects.spans.in_column(column);
    const auto above = std::ranges::upper_bound(spans, z_m, {}, &scene::Span::top_m);
    const float ceiling_m = above == spans.end() ? open_sky : above->bottom_m;
    if (ceiling_m > z_m + 10 * thinnest_snow_m) {
      map.sites.push_back(
          {.i = column % grid.nx, .j = column / grid.nx, .z_m = z_m, .ceiling_m = ceiling_m});
    }
    map.first.push_back(map.count());
  }
  // The simulation has already decided how steep a slope holds snow.
  link_sites(map, {.max_slope = open_sky});
  cut_at_thin_walls(map, objects.mesh, limits);
  heal_slits(map);
  // All the ground is one patch, even where walls part it.
  map.patch.assign(map.count(), 0);
  map.patch_count = 1;
  list_rims(map);
  return map;
}

// How much of the view ice takes from the water under it.
std::vector<float> ice_weights(std::vector<float> thickness_m) {
  constexpr float hiding_m = 0.05F;
  for (float& value : thickness_m) value = 1 - math::exp(-value / hiding_m);
  return thickness_m;
}

}  // namespace

// By default, the most that keeps a frame's meshes to a few megabytes.
Index ground_refinement(const PlanGrid& grid, const Params& params) {
  constexpr double usual_columns = 65536;
  if (!params.ground_cell_m) {
    return math::clamp(static_cast<Index>(std::sqrt(usual_columns / grid.columns())), 1, 4);
  }
  const double refinement = math::max(std::round(grid.cell_m / *params.ground_cell_m), 1.0);
  if (refinement > 1 && refinement * refinement * grid.columns() > most_columns) {
    throw InputError("cover.ground_cell_m gives more than 8192 x 8192 cells. Make it larger.");
  }
  return static_cast<Index>(refinement);
}

GroundCover::GroundCover(const scene::Scene& scene, const Params& params, double depth_m)
    : scene_(scene),
      params_(params),
      ground_(refine_ground(scene.layout, ground_refinement(scene.grid(), params))),
      analysis_(scene::solid_mesh(scene.layout)) {
  const scene::TriangleMesh objects = scene::solid_mesh(scene.layout);
  analysis_.spans = scene::build_span_map(objects, ground_.bed.grid);
  analysis_.limits = limits_for(params, depth_m, ground_.bed.grid.cell_m);
  analysis_.depth_m = static_cast<float>(depth_m);
  analysis_.map =
      ground_sites(ground_, {objects, analysis_.spans, analysis_.rays}, analysis_.limits);
  for (Rim& rim : analysis_.map.rims)
    find_wall(analysis_.map, analysis_.rays, analysis_.limits, rim);
  measure_ground(analysis_);

  for (const Index lake : scene.layout.lake) is_lake_.push_back(lake != none ? 1 : 0);
  shore_ = at_sites(ground_.shore);
  level_m_ = at_sites(ground_.level_m);
}

Field<float> GroundCover::at_sites(const Field<float>& fine_values) const {
  const SiteMap& map = analysis_.map;
  Field<float> values(map.count());
  for_each_site(map, [&](Index site) { values[site] = fine_values[map.column_of(site)]; });
  return values;
}

Field<float> GroundCover::sample(std::span<const float> values, std::span<const std::uint8_t> known,
                                 float otherwise) const {
  const PlanGrid& grid = scene_.grid();
  return at_sites(resample(grid, extend(grid, values, known, otherwise), ground_.bed.grid));
}

Attribute GroundCover::temperature(const SiteValues& values,
                                   std::span<const std::uint8_t> known) const {
  constexpr auto zero_K = static_cast<float>(melting_point_K);
  Attribute attribute{"temperature_C", {}};
  for (const float kelvin : sample(values.temperature_K, known, zero_K)) {
    attribute.values.push_back(kelvin - zero_K);
  }
  return attribute;
}

GroundCover::Ice GroundCover::sample_ice(const SiteValues& values) const {
  const PlanGrid& grid = scene_.grid();
  Field<float> frozen(grid.columns());
  for (Index c = 0; c < grid.columns(); ++c) frozen[c] = values.ice_m[c] > thinnest_ice_m ? 1 : 0;
  // Twice, since the smoothing of the outline looks one column further inland.
  frozen = extend(grid, frozen, is_lake_, -1);
  std::vector<std::uint8_t> known(grid.columns());
  for (Index c = 0; c < grid.columns(); ++c) known[c] = frozen[c] >= 0 ? 1 : 0;
  frozen = extend(grid, frozen, known, 0);

  Ice ice{at_sites(resample(grid, smooth_outline(grid, frozen), ground_.bed.grid)),
          sample(values.ice_m, is_lake_, 0)};
  for (Index site = 0; site < analysis_.map.count(); ++site) {
    if (ice.outline[site] <= 0) ice.thickness_m[site] = 0;
  }
  return ice;
}

Surface GroundCover::snow(const SiteValues& values, const Ice& ice, double volume_m3) const {
  std::vector<std::uint8_t> holds(scene_.column_count());
  for (Index column = 0; column < scene_.column_count(); ++column) {
    const bool open_water = is_lake_[column] != 0 && values.ice_m[column] <= thinnest_ice_m;
    holds[column] = scene_.meets_air(column) && !open_water ? 1 : 0;
  }
  SnowLoad load = simulated_load(analysis_.map);
  load.depth_m = sample(smooth_edges(scene_.grid(), values.snow_depth_m, holds), holds, 0);
  if (!scene_.layout.lakes.empty()) {
    // Ice forms cell by cell, so the snow on it thins in steps, which a slight blur removes.
    Field<float> deviation_m(shore_.size());
    for (std::size_t site = 0; site < shore_.size(); ++site) {
      deviation_m[site] =
          static_cast<float>(scene_.grid().cell_m) * math::clamp(2 * shore_[site] + 1, 0.0F, 0.45F);
    }
    Diffusion(analysis_.map, deviation_m, 3, AtDrops::closed).apply(load.depth_m);
  }
  load.wetness = sample(values.wetness, holds, 0);
  load.volume_m3 = {volume_m3};
  load.site_attributes = {{"wetness", {load.wetness.begin(), load.wetness.end()}},
                          temperature(values, holds)};
  load.contour.resize(analysis_.map.count());
  // Thinner snow is split like the ground, which would otherwise show through it.
  const auto thin_m = static_cast<float>(0.1 * ground_.bed.grid.cell_m);
  for_each_site(analysis_.map, [&](Index site) {
    // Snow tapers off towards open water.
    const float footing =
        ice.outline[site] > 0.49F ? 1 : math::max(-shore_[site], ice.outline[site]);
    float& depth_m = load.depth_m[site];
    depth_m = footing < 0.25F ? math::max(depth_m, 0.0F) * footing / 0.25F : depth_m;
    load.contour[site] = math::max(depth_m, thin_m);
    if (shore_[site] > 0) load.level_m[site] += freeboard * ice.thickness_m[site];
  });
  return shape_snow(analysis_, params_, std::move(load));
}

Surface GroundCover::ice(const Ice& ice, const Attribute& temperature) const {
  const SiteMap& map = analysis_.map;
  Field<float> presence(map.count());
  Field<float> thickness_m(map.count());
  Field<float> bottom_m(map.count());
  Field<Vec3> top_m(map.count());
  for_each_site(map, [&](Index site) {
    presence[site] = math::min(shore_[site], ice.outline[site]);
    thickness_m[site] = math::max(ice.thickness_m[site], thinnest_ice_m);
    top_m[site] = map.position_m(site) + Vec3{0, 0, freeboard * thickness_m[site]};
    bottom_m[site] = level_m_[site] - (1 - freeboard) * thickness_m[site];
  });
  SlabMesh slab =
      mesh_slab(map, {presence, level_m_, top_m, bottom_m, {}, freeboard * thinnest_ice_m});
  std::vector<Attribute> attributes{{"thickness_m", thickness_at_vertices(slab, thickness_m)},
                                    {"coverage", ice_weights(at_vertices(slab, thickness_m))},
                                    {temperature.name, at_vertices(slab, temperature.values)}};
  return {std::move(slab.mesh), std::move(attributes), {{"ice"}}};
}

Surface GroundCover::water(const Ice& ice, const Attribute& temperature) const {
  const SiteMap& map = analysis_.map;
  Field<float> depth_m = at_sites(ground_.bed.z_m);
  Field<Vec3> top_m(map.count());
  for_each_site(map, [&](Index site) {
    depth_m[site] = level_m_[site] - depth_m[site];
    top_m[site] = map.position_m(site);
  });
  SlabMesh slab = mesh_slab(map, {shore_, level_m_, top_m, {}, {}});
  std::vector<Attribute> attributes{
      {"thickness_m", thickness_at_vertices(slab, depth_m)},
      {"ice_coverage", ice_weights(at_vertices(slab, ice.thickness_m))},
      {temperature.name, at_vertices(slab, temperature.values)}};
  return {std::move(slab.mesh), std::move(attributes), {{"water"}}};
}

Meshes GroundCover::meshes(const SiteValues& values, double snow_m3) const {
  const Ice frozen = sample_ice(values);
  const Attribute lake_temperature = temperature(values, is_lake_);
  return {snow(values, frozen, snow_m3), ice(frozen, lake_temperature),
          water(frozen, lake_temperature)};
}

}  // namespace nivis::cover
