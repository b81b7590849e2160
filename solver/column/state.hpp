// All stores of water and heat, laid out for the processes that step them.
#pragma once
#include <span>

#include "solver/column/basin.hpp"
#include "solver/column/block.hpp"
#include "solver/column/cores.hpp"

namespace nivis::column {

struct Slot {
  Index block;
  Index lane;
};

struct State {
  // The ground's blocks come first, and no block holds both ground and objects.
  Field<Block> blocks;
  Field<BlockSetting> settings;
  Index columns = 0;

  // The ground's voxels below the skin follow its surface, or a lake's bed: one row for each
  // layer of each block.
  std::vector<float> deep_thickness_m;
  Field<Lanes<double>> deep_enthalpy_J_m2;
  double sideways_wait_s = 0;   // since heat last passed between the ground's columns
  double interflow_wait_s = 0;  // and water

  Cores cores;
  std::vector<Basin> basins;
  Field<Index> place_in_basin;  // of each column, if there are lakes

  // One value a surface.
  Field<float> snow_depth_m;
  Field<float> snow_water_kg_m2;
  Field<float> surface_temperature_K;
  Field<float> albedo;
  Field<float> emissivity;
  Field<float> runoff_kg_m2s;

  [[nodiscard]] Index ground_blocks() const { return blocks_in(columns, lanes); }
  [[nodiscard]] Index deep_layers() const { return count_of(deep_thickness_m); }
  [[nodiscard]] Lanes<double>* deep_rows(Index block) {
    return deep_enthalpy_J_m2.data() + std::ptrdiff_t{block} * deep_layers();
  }
  [[nodiscard]] const Lanes<double>* deep_rows(Index block) const {
    return deep_enthalpy_J_m2.data() + std::ptrdiff_t{block} * deep_layers();
  }
  [[nodiscard]] Slot slot_of(Index surface) const {
    const Index slot = surface < columns ? surface : surface - columns + ground_blocks() * lanes;
    return {slot / lanes, slot % lanes};
  }
  // After a change to a surface's snow layers.
  void total_snow(Index surface) {
    const auto [index, lane] = slot_of(surface);
    snow_depth_m[surface] = blocks[index].snow_depth_m(lane);
    snow_water_kg_m2[surface] = static_cast<float>(blocks[index].swe_kg_m2(lane));
  }
  [[nodiscard]] Medium skin_medium(Slot slot, Index layer) const {
    const BlockSetting& setting = settings[slot.block];
    return setting.solid.medium(
        slot.lane, setting.skin_thickness_m[layer][slot.lane],
        static_cast<float>(blocks[slot.block].skin[layer].water_kg_m2[slot.lane]));
  }
};

// The ground's layers from the top, skin included.
std::vector<float> ground_layers_m(const scene::Layout& layout, const Initial& initial);

// With the settings filled in, and every store empty but the lakes' water.
State lay_out(const scene::Scene& scene, const Initial& initial);

void fill_stores(const scene::Scene& scene, const Params& params, const Initial& initial,
                 std::span<const float> air_temperature_K, double yearly_excess_K, State& state);

}  // namespace nivis::column
