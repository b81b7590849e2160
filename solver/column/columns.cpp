#include "solver/column/columns.hpp"

#include <algorithm>

#include "solver/column/state.hpp"

namespace nivis::column {
namespace {

// Takes from the top until `amount_of` the parcel is `wanted`. Emptied layers are closed up, so
// that the first layer is always the surface.
Parcel take_snow(State& state, Index site, double wanted, const auto& amount_of) {
  const auto [index, lane] = state.slot_of(site);
  auto& snow = state.blocks[index].snow;
  Parcel taken;
  for (Index emptied = 0; emptied < snow_layers && wanted > 0; ++emptied) {
    const double held = amount_of(snow[0].get(lane));
    if (wanted < held) {
      taken += snow[0].split_off(lane, wanted / held);
      break;
    }
    wanted -= held;
    taken += snow[0].get(lane);
    for (Index k = 0; k + 1 < snow_layers; ++k) snow[k].set(lane, snow[k + 1].get(lane));
    snow.back().set(lane, {});
  }
  state.total_snow(site);
  return taken;
}

// Adds up per_area(block number, lane) over all footprints.
double sum_over_stacks(const State& state, const auto& per_area) {
  return sum_over_ranges(count_of(state.blocks), 64, [&](Index begin, Index end) {
    double sum = 0;
    for (Index b = begin; b < end; ++b) {
      for (Index lane = 0; lane < state.settings[b].count; ++lane) {
        sum += state.settings[b].footprint_m2[lane] * per_area(b, lane);
      }
    }
    return sum;
  });
}

}  // namespace

Columns::Columns(const scene::Scene& scene, const Params& params, const Initial& initial,
                 std::span<const float> air_temperature_K, double yearly_excess_K)
    : scene_(&scene), params_(params), state_(std::make_unique<State>(lay_out(scene, initial))) {
  fill_stores(scene, params, initial, air_temperature_K, yearly_excess_K, *state_);
}

Columns::~Columns() = default;

double Columns::estimate_bytes(const scene::Layout& layout) {
  constexpr double other_bytes_a_column = 96;  // published values, routing, sideways conduction
  const auto deep_layers = static_cast<double>(ground_layers_m(layout, {}).size() - skin_layers);
  const double column_bytes = static_cast<double>(sizeof(Block) + sizeof(BlockSetting)) / lanes +
                              deep_layers * sizeof(double) + other_bytes_a_column;
  double water_voxels = 0;
  for (const float depth_m : layout.water_depth_m) {
    if (depth_m > 0) water_voxels += 6 + depth_m / layout.layer_m;
  }
  return column_bytes * layout.terrain.grid.nx * layout.terrain.grid.ny +
         water_voxels * (sizeof(double) + sizeof(float));
}

void Columns::add_snow(Index site, const Parcel& snow) {
  const auto [index, lane] = state_->slot_of(site);
  Block& block = state_->blocks[index];
  if (is_open_water(site)) return block.lake.melt_in(lane, snow);
  block.snow[0].add(lane, snow);
  if (scene_->lake_of(site) != scene::none) {
    block.lake.new_snow_kg_m2[lane] += static_cast<float>(snow.water_kg_m2);
  }
  state_->snow_depth_m[site] += snow.depth_m;
  state_->snow_water_kg_m2[site] += static_cast<float>(snow.water_kg_m2);
}

Parcel Columns::take_snow_mass(Index site, double water_kg_m2) {
  return take_snow(*state_, site, water_kg_m2, [](const Parcel& p) { return p.water_kg_m2; });
}

Parcel Columns::take_snow_depth(Index site, float depth_m) {
  return take_snow(*state_, site, depth_m, [](const Parcel& p) { return p.depth_m; });
}

std::span<const float> Columns::snow_depth_m() const { return state_->snow_depth_m; }
std::span<const float> Columns::snow_water_kg_m2() const { return state_->snow_water_kg_m2; }
std::span<const float> Columns::surface_temperature_K() const {
  return state_->surface_temperature_K;
}
std::span<const float> Columns::albedo() const { return state_->albedo; }
std::span<const float> Columns::emissivity() const { return state_->emissivity; }

std::span<const float> Columns::runoff_kg_m2s() const { return state_->runoff_kg_m2s; }

double Columns::swe_kg_m2(Index site) const {
  const auto [index, lane] = state_->slot_of(site);
  return state_->blocks[index].swe_kg_m2(lane);
}

TopSnow Columns::top_snow(Index site) const {
  const auto [index, lane] = state_->slot_of(site);
  const Parcels& top = state_->blocks[index].snow[0];
  const float mass_kg_m2 = top.mass_kg_m2(lane);
  if (top.depth_m[lane] <= 0 || mass_kg_m2 <= 0) return {};
  return {mass_kg_m2 / top.depth_m[lane], 1 - top.ice_kg_m2(lane) / mass_kg_m2,
          zero_celsius_K + top.temperature_C(lane), top.age_days[lane]};
}

Ice Columns::ice(Index site) const {
  if (scene_->lake_of(site) == scene::none) return {};
  const auto [index, lane] = state_->slot_of(site);
  return {state_->blocks[index].black_ice_m(lane), state_->blocks[index].white_ice_m(lane)};
}

bool Columns::is_open_water(Index site) const {
  if (scene_->lake_of(site) == scene::none) return false;
  const auto [index, lane] = state_->slot_of(site);
  return state_->blocks[index].lake_ice_kg_m2(lane) == 0;
}

float Columns::water_surface_temperature_K(Index site) const {
  const auto [index, lane] = state_->slot_of(site);
  return zero_celsius_K + state_->blocks[index].lake.surface_C[lane];
}

float Columns::ground_wetness(Index surface) const {
  const auto [index, lane] = state_->slot_of(surface);
  const BlockSetting& setting = state_->settings[index];
  const float pores_kg_m2 = setting.solid.pore_kg_m3[lane] * setting.skin_thickness_m[0][lane];
  const auto water_kg_m2 = static_cast<float>(state_->blocks[index].skin[0].water_kg_m2[lane]);
  return std::min(water_kg_m2 / (pores_kg_m2 + tiny), 1.0F);
}

double Columns::water_kg() const {
  return sum_over_stacks(*state_, [&](Index b, Index lane) {
    const Block& block = state_->blocks[b];
    double sum = block.swe_kg_m2(lane) + block.lake_ice_kg_m2(lane) + block.lake.liquid_kg_m2[lane];
    for (const SkinLayer& layer : block.skin) sum += layer.water_kg_m2[lane];
    return sum;
  });
}

double Columns::energy_J() const {
  const State& state = *state_;
  double energy_J = sum_over_stacks(state, [&](Index b, Index lane) {
    const Block& block = state.blocks[b];
    double sum =
        block.lake.surface_J_m2[lane] + block.lake.light_J_m2[lane] + block.lake.bed_J_m2[lane];
    for (const Parcels& layer : block.snow) sum += layer.enthalpy_J_m2[lane];
    for (const Parcels& layer : block.ice) sum += layer.enthalpy_J_m2[lane];
    for (const SkinLayer& layer : block.skin) sum += layer.enthalpy_J_m2[lane];
    for (Index k = 0; b < state.ground_blocks() && k < state.deep_layers(); ++k) {
      sum += state.deep_rows(b)[k][lane];
    }
    return sum;
  });
  for (const double voxel_J : state.cores.enthalpy_J) energy_J += voxel_J;
  const double footprint_m2 = state.settings.front().footprint_m2[0];
  for (const Basin& basin : state.basins) {
    for (const Lanes<double>& row : basin.enthalpy_J_m2) {
      for (const double voxel_J_m2 : row) energy_J += footprint_m2 * voxel_J_m2;
    }
  }
  return energy_J;
}

void Columns::archive(Archive& archive) {
  State& state = *state_;
  archive.keep("column/blocks", state.blocks);
  archive.keep("column/deep_enthalpy", state.deep_enthalpy_J_m2);
  archive.keep("column/sideways_wait", state.sideways_wait_s);
  archive.keep("column/interflow_wait", state.interflow_wait_s);
  archive.keep("column/core_enthalpy", state.cores.enthalpy_J);
  for (std::size_t lake = 0; lake < state.basins.size(); ++lake) {
    archive.keep("column/lake_enthalpy_" + std::to_string(lake), state.basins[lake].enthalpy_J_m2);
  }
  archive.keep("column/snow_depth", state.snow_depth_m);
  archive.keep("column/snow_water", state.snow_water_kg_m2);
  archive.keep("column/surface_temperature", state.surface_temperature_K);
  archive.keep("column/albedo", state.albedo);
  archive.keep("column/emissivity", state.emissivity);
  archive.keep("column/runoff", state.runoff_kg_m2s);
}

}  // namespace nivis::column
