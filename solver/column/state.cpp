#include "solver/column/state.hpp"

#include <algorithm>
#include <cmath>

namespace nivis::column {
namespace {

void set_material(const scene::Material& material, bool under_water, Index lane,
                  BlockSetting& setting) {
  const auto put = [&](Lanes<float>& values, double value) {
    values[lane] = static_cast<float>(value);
  };
  const double retained =
      under_water ? material.porosity : std::min(material.field_capacity, material.porosity);
  Solid& solid = setting.solid;
  put(solid.dry_J_m3K, material.density_kg_m3 * material.heat_capacity_J_kgK);
  put(solid.dry_W_mK, material.conductivity_W_mK);
  put(solid.saturated_thawed_W_mK, material.saturated_conductivity_W_mK);
  // Johansen's (1975) geometric mean, with ice in the pores in place of water.
  put(solid.saturated_frozen_W_mK,
      material.saturated_conductivity_W_mK *
          std::pow(ice_conductivity_W_mK / water_conductivity_W_mK, material.porosity));
  put(solid.pore_kg_m3, material.porosity * water_density_kg_m3);
  put(solid.retained_kg_m3, retained * water_density_kg_m3);
  put(solid.infiltration_kg_m2s,
      under_water || material.porosity == 0 ? 0 : material.infiltration_mm_h / seconds_per_hour);
  const Conductivity deep = solid.conductivity(lane, 1, solid.retained_kg_m3[lane]);
  put(solid.deep_thawed_mK_W, 1 / deep.thawed_W_mK);
  put(solid.deep_frozen_mK_W, 1 / deep.frozen_W_mK);
  put(setting.albedo, material.albedo);
  put(setting.emissivity, material.emissivity);
  put(setting.roughness_m, material.roughness_m);
  put(setting.masking_depth_m, 0.02 + (under_water ? 0 : 0.5 * material.snow_holding_m));
}

// The U-value is that of the whole wall, of which the skin is a part.
void set_heating(const scene::Scene& scene, Index surface, float skin_m2K_W, Index lane,
                 BlockSetting& setting) {
  const Index owner = scene.meets_air(surface) ? surface : scene.sites.above[surface];
  if (scene.surfaces.object[owner] == scene::none) return;
  const scene::Object& object = scene.layout.objects[scene.surfaces.object[owner]];
  if (!object.indoor_temperature_K) return;
  setting.indoor_C[lane] = static_cast<float>(*object.indoor_temperature_K - melting_point_K);
  const auto u_value_W_m2K = static_cast<float>(object.u_value_W_m2K);
  setting.indoor_W_m2K[lane] =
      setting.area_ratio[lane] * u_value_W_m2K / std::max(1 - u_value_W_m2K * skin_m2K_W, 0.05F);
}

// By central differences, and one-sided ones at the scene's edge.
float bed_area_ratio(const scene::Layout& layout, Index column) {
  const PlanGrid& grid = layout.terrain.grid;
  const auto slope = [&](Index place, Index places, Index stride) {
    const Index back = place > 0 ? 1 : 0;
    const Index on = place + 1 < places ? 1 : 0;
    const float drop_m =
        layout.water_depth_m[column + on * stride] - layout.water_depth_m[column - back * stride];
    return drop_m / static_cast<float>(std::max(back + on, 1) * grid.cell_m);
  };
  return std::hypot(1.0F, slope(column % grid.nx, grid.nx, 1),
                    slope(column / grid.nx, grid.ny, grid.nx));
}

void set_lane(const scene::Scene& scene, Index surface, Index lane, BlockSetting& setting) {
  const bool is_site = surface < scene.site_count();
  const float area_m2 = scene.surfaces.area_m2[surface];
  const float footprint_m2 = is_site ? static_cast<float>(scene.grid().cell_area_m2()) : area_m2;
  const Vec3 position_m = scene.surfaces.position_m[surface];
  const Index column = scene.grid().column_at(position_m.x, position_m.y);
  setting.footprint_m2[lane] = lane < setting.count ? footprint_m2 : 0;
  setting.area_ratio[lane] = is_site ? area_m2 / footprint_m2 : 1;
  setting.solid_area_ratio[lane] = setting.area_ratio[lane];
  setting.open[lane] = scene.meets_air(surface) ? 1 : 0;
  setting.upright[lane] = is_site ? 0 : 1;
  setting.counted[lane] = scene.layout.counted[column];
  setting.wind_shelter[lane] = 1;
  const Index lake = scene.lake_of(surface);
  set_material(scene.material_of(surface), lake != scene::none, lane, setting);

  if (lake == scene::none || lane >= setting.count) return;
  setting.has_lake = true;
  setting.solid_area_ratio[lane] = bed_area_ratio(scene.layout, surface);
  setting.water_depth_m[lane] = std::max(scene.layout.water_depth_m[surface], least_water_depth_m);
  setting.wind_shelter[lane] = static_cast<float>(scene.layout.lakes[lake].wind_shelter);
  const auto optical_depth = static_cast<float>(scene.layout.lakes[lake].light_extinction_per_m *
                                                setting.water_depth_m[lane]);
  setting.bed_light_share[lane] = math::exp(-math::min(optical_depth, 20.0F));
}

BlockSetting make_setting(const scene::Scene& scene, const Cores& cores,
                          const std::vector<float>& ground_m, Index first, Index end) {
  BlockSetting setting{};
  setting.first_surface = first;
  setting.count = std::min(lanes, end - first);
  setting.is_ground = first < scene.column_count();
  for (Index lane = 0; lane < lanes; ++lane) {
    const Index surface = first + std::min(lane, setting.count - 1);
    set_lane(scene, surface, lane, setting);
    std::array<float, skin_layers> layers_m{};
    if (setting.is_ground) {
      std::copy_n(ground_m.begin(), skin_layers, layers_m.begin());
      set_heating(scene, surface, 0, lane, setting);
    } else {
      const float depth_m = cores.skin_depth_m[surface - scene.column_count()];
      set_heating(scene, surface, depth_m * setting.solid.deep_thawed_mK_W[lane], lane, setting);
      layers_m = skin_layers_m(depth_m);
      for (float& layer_m : layers_m) layer_m *= setting.area_ratio[lane];
    }
    for (Index k = 0; k < skin_layers; ++k) setting.skin_thickness_m[k][lane] = layers_m[k];
  }
  return setting;
}

}  // namespace

// The yearly wave has died away at 12 m. A small scene goes as deep as it is wide.
std::vector<float> ground_layers_m(const scene::Layout& layout, const Initial& initial) {
  const PlanGrid& grid = layout.terrain.grid;
  const double width_m = grid.columns() == 1 ? 12 : std::max(grid.nx, grid.ny) * grid.cell_m;
  const double depth_m = initial.ground_depth_m.value_or(std::min(12.0, width_m));
  std::vector<float> layers_m;
  double next_m = std::min<double>(outer_layer_m, layout.layer_m);
  for (double top_m = 0; count_of(layers_m) < skin_layers || top_m + 0.5 * next_m < depth_m;) {
    layers_m.push_back(static_cast<float>(next_m));
    top_m += next_m;
    next_m = std::min(layer_growth * next_m, layout.layer_m);
  }
  return layers_m;
}

State lay_out(const scene::Scene& scene, const Initial& initial) {
  State state;
  state.columns = scene.column_count();
  state.cores = make_cores(scene);
  const std::vector<float> ground_m = ground_layers_m(scene.layout, initial);
  state.settings.reserve(blocks_in(scene.surface_count(), lanes) + 1);
  for (const auto& [begin, end] :
       {std::pair(0, state.columns), std::pair(state.columns, scene.surface_count())}) {
    for (Index first = begin; first < end; first += lanes) {
      state.settings.push_back(make_setting(scene, state.cores, ground_m, first, end));
    }
  }
  state.blocks.resize(state.settings.size());
  state.deep_thickness_m.assign(ground_m.begin() + skin_layers, ground_m.end());
  state.deep_enthalpy_J_m2.resize(state.deep_thickness_m.size() * state.ground_blocks());

  for (Index lake = 0; lake < count_of(scene.layout.lakes); ++lake) {
    const Basin& basin = state.basins.emplace_back(make_basin(scene.layout, lake));
    state.place_in_basin.resize(state.columns);
    for (Index i = 0; i < count_of(basin.columns); ++i) state.place_in_basin[basin.columns[i]] = i;
  }
  for (auto* values : {&state.snow_depth_m, &state.snow_water_kg_m2, &state.surface_temperature_K,
                       &state.albedo, &state.emissivity, &state.runoff_kg_m2s}) {
    values->resize(scene.surface_count());
  }
  return state;
}

}  // namespace nivis::column
