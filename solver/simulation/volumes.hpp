// The ground, water, snow and air, resampled to regular voxels for output. Only a band that
// follows the surface is held, so that a mountain costs no more than a plain.
#pragma once
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "solver/simulation/fields.hpp"

namespace nivis::simulation {

struct VoxelGrid {
  PlanGrid plan;
  Index nz = 0;
  double layer_m = 1;  // equal to plan.cell_m, except in scenes far wider than they are high
  double bottom_m = 0;

  Field<Index> lowest;  // level of each column's first voxel
  Field<Index> first;   // place of each column's first voxel in a field, and one past the last's

  [[nodiscard]] Index voxel_count() const { return first.back(); }
  [[nodiscard]] double centre_z_m(Index level) const { return bottom_m + (level + 0.5) * layer_m; }

  // Calls visit(i, j, level, place) for every voxel of the band.
  void for_each_voxel(auto&& visit) const {
    for (Index column = 0; column < plan.columns(); ++column) {
      for (Index place = first[column]; place < first[column + 1]; ++place) {
        visit(column % plan.nx, column / plan.nx, lowest[column] + place - first[column], place);
      }
    }
  }

  // The place of a voxel in the whole box, with x fastest.
  [[nodiscard]] std::size_t cell(Index i, Index j, Index level) const {
    return static_cast<std::size_t>(level) * plan.columns() + plan.column(i, j);
  }

  // Copies a field of the band to its places in the box, and leaves the rest as it is.
  void spread(std::span<const float> band, std::span<float> box) const {
    for_each_voxel(
        [&](Index i, Index j, Index level, Index place) { box[cell(i, j, level)] = band[place]; });
  }
};

// Calls visit(column of sites) at even spacing across a column of voxels, and returns how often.
Index for_each_covered_column(const VoxelGrid& grid, const PlanGrid& sites, Index column,
                              auto&& visit) {
  const PlanGrid& plan = grid.plan;
  const auto across = static_cast<Index>(std::ceil(plan.cell_m / sites.cell_m - 1e-6));
  const auto offset_m = [&](Index n) { return ((n + 0.5) / across - 0.5) * plan.cell_m; };
  for (Index n = 0; n < across * across; ++n) {
    visit(sites.column_at(plan.centre_x_m(column % plan.nx) + offset_m(n % across),
                          plan.centre_y_m(column / plan.nx) + offset_m(n / across)));
  }
  return across * across;
}

// Unless given, the voxel is the least multiple of the sites' spacing that keeps frames small.
// Throws InputError if a given one is too fine.
VoxelGrid choose_voxel_grid(const scene::Layout& layout, std::optional<double> voxel_m);

// Of the wind's components as one array, where a format has vectors.
inline constexpr std::string_view wind_vector_name = "wind_m_s";

inline constexpr std::string_view material_names = "air snow ice water ground object";

enum class VolumeKind {
  amount,     // zero where there is none
  state,      // NaN where there is nothing to have it
  label,      // a place in material_names; NaN outside the band
  component,  // of a vector; x, y and z follow each other and share their stem
};

struct VolumeField {
  Quantity quantity;
  VolumeKind kind;

  // The value outside the band.
  [[nodiscard]] float background() const;
};

std::span<const VolumeField> volume_fields();

// Of the simulation itself: the layers of ground, objects and lake water in all its stacks.
std::int64_t thermal_voxel_count(const Simulation& simulation);

// The band's values for each of volume_fields().
std::vector<Field<float>> sample_volumes(const Simulation& simulation, const VoxelGrid& grid);

}  // namespace nivis::simulation
