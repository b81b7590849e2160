// The stores at the start of a run.
#include <algorithm>
#include <cmath>

#include "solver/column/state.hpp"

namespace nivis::column {
namespace {

// How far the seasons reach into damp ground: sqrt(diffusivity * year / pi).
constexpr double yearly_damping_depth_m = 2.3;
constexpr double densest_water_C = 4;

struct GroundProfile {
  double top_C;
  double deep_C;

  [[nodiscard]] double at(double depth_m) const {
    return deep_C + (top_C - deep_C) * std::exp(-depth_m / yearly_damping_depth_m);
  }
};

// Snow keeps the ground near 0 C however cold the air is, and a lake's bed follows its water.
GroundProfile ground_profile(const Initial& initial, double air_C, double yearly_excess_K,
                             std::optional<double> bed_water_C) {
  GroundProfile profile{initial.swe_mm > 0 ? std::clamp(0.25 * air_C, -5.0, 0.0) : air_C,
                        air_C + yearly_excess_K};
  if (bed_water_C) {
    profile = {*bed_water_C, std::max(std::min(profile.deep_C, *bed_water_C), densest_water_C)};
  }
  if (initial.soil_temperature_C)
    profile = {*initial.soil_temperature_C, *initial.soil_temperature_C};
  profile.deep_C = initial.deep_soil_temperature_C.value_or(profile.deep_C);
  return profile;
}

void fill_solid(const GroundProfile& profile, Slot slot, State& state) {
  const BlockSetting& setting = state.settings[slot.block];
  const Index lane = slot.lane;
  double top_m = 0;
  for (Index k = 0; k < skin_layers; ++k) {
    SkinLayer& layer = state.blocks[slot.block].skin[k];
    const float thickness_m = setting.skin_thickness_m[k][lane];
    layer.water_kg_m2[lane] = setting.solid.retained_kg_m3[lane] * thickness_m;
    layer.enthalpy_J_m2[lane] =
        state.skin_medium(slot, k).enthalpy_J_m2(profile.at(top_m + 0.5 * thickness_m));
    top_m += thickness_m;
  }
  for (Index k = 0; setting.is_ground && k < state.deep_layers(); ++k) {
    const float thickness_m = state.deep_thickness_m[k];
    state.deep_rows(slot.block)[k][lane] =
        setting.solid.deep_medium(lane, thickness_m)
            .enthalpy_J_m2(profile.at(top_m + 0.5 * thickness_m));
    top_m += thickness_m;
  }
}

void fill_lake_column(const scene::Lake& lake, const Basin& basin, Index place, double cold_C,
                      Slot slot, State& state) {
  Block& block = state.blocks[slot.block];
  const Index lane = slot.lane;
  const Index top = basin.first_row[place / lanes];
  Index bottom = basin.first_row[place / lanes + 1] - 1;
  while (basin.thickness_m[bottom][place % lanes] == 0) --bottom;
  block.lake.surface_C[lane] = basin.temperature_C(top, place % lanes);
  block.lake.mixed_depth_m[lane] = basin.thickness_m[top][place % lanes];
  block.lake.bottom_C[lane] = basin.temperature_C(bottom, place % lanes);
  block.lake.bottom_thickness_m[lane] = basin.thickness_m[bottom][place % lanes];

  const double water_kg_m2 = water_density_kg_m3 * state.settings[slot.block].water_depth_m[lane];
  const double ice_kg_m2 = std::min(lake.start_ice_m * ice_density_kg_m3, water_kg_m2);
  block.lake.liquid_kg_m2[lane] = water_kg_m2 - ice_kg_m2;
  for (const auto& [layer, share_of_cold] :
       {std::pair(upper_black_ice, 0.75), std::pair(lower_black_ice, 0.25)}) {
    const double enthalpy_J_kg = ice_enthalpy_J_kg(melting_point_K + share_of_cold * cold_C);
    block.ice[layer].set(lane, Parcel{1, enthalpy_J_kg}.scaled(0.5 * ice_kg_m2));
  }
}

void fill_cores(State& state) {
  for (Index v = 0; v < count_of(state.cores.voxels); ++v) {
    if (state.cores.has_surface[v] != 0) continue;
    const Cores::Voxel& voxel = state.cores.voxels[v];
    const Slot slot = state.slot_of(voxel.site);
    const auto skin_J_m2 =
        static_cast<float>(state.blocks[slot.block].skin[0].enthalpy_J_m2[slot.lane]);
    state.cores.enthalpy_J[v] =
        state.settings[slot.block]
            .solid.deep_medium(slot.lane, voxel.volume_m3)
            .enthalpy_J_m2(state.skin_medium(slot, 0).temperature_C(skin_J_m2));
  }
}

}  // namespace

void fill_stores(const scene::Scene& scene, const Params& params, const Initial& initial,
                 std::span<const float> air_temperature_K, double yearly_excess_K, State& state) {
  for (Index surface = 0; surface < scene.surface_count(); ++surface) {
    const Slot slot = state.slot_of(surface);
    const BlockSetting& setting = state.settings[slot.block];
    Block& block = state.blocks[slot.block];
    const double air_C = air_temperature_K[surface] - melting_point_K;
    const double snow_C = initial.snow_temperature_C.value_or(std::min(0.5 * air_C, 0.0));

    const Index lake = scene.lake_of(surface);
    std::optional<double> bed_water_C;
    if (lake != scene::none) {
      fill_lake_column(scene.layout.lakes[lake], state.basins[lake], state.place_in_basin[surface],
                       snow_C, slot, state);
      bed_water_C = block.lake.bottom_C[slot.lane];
    }
    GroundProfile ground = ground_profile(initial, air_C, yearly_excess_K, bed_water_C);
    if (!setting.is_ground) ground.deep_C = ground.top_C;
    fill_solid(ground, slot, state);

    const bool open_water = lake != scene::none && block.lake_ice_kg_m2(slot.lane) == 0;
    const bool snowy = initial.swe_mm > 0 && !open_water && surface < scene.site_count() &&
                       scene.sites.above[surface] == scene::none;
    if (snowy) {
      const Parcel kilogram{1, ice_enthalpy_J_kg(melting_point_K + snow_C),
                            static_cast<float>(1 / initial.snow_density_kg_m3), settled_freshness};
      block.snow[0].set(slot.lane, kilogram.scaled(initial.swe_mm));
    }
    const double bare_C = lake == scene::none ? ground.top_C : block.lake.surface_C[slot.lane];
    const double snow_albedo =
        math::lerp<double>(params.old_albedo, params.fresh_albedo, settled_freshness);
    state.total_snow(surface);
    state.surface_temperature_K[surface] =
        static_cast<float>(melting_point_K + (snowy ? snow_C : bare_C));
    state.albedo[surface] = snowy ? static_cast<float>(snow_albedo) : setting.albedo[slot.lane];
    state.emissivity[surface] =
        snowy ? static_cast<float>(params.emissivity) : setting.emissivity[slot.lane];
  }
  fill_cores(state);
}

}  // namespace nivis::column
