// Choosing the voxels of the output, and the band of them that is held.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/error.hpp"
#include "solver/simulation/volumes.hpp"

namespace nivis::simulation {
namespace {

constexpr double ground_shown_m = 4;  // below the surface or a lake's bed
constexpr double ground_shown_voxels = 4;
constexpr double least_air_m = 4;  // so that the snow fits; objects set their own scale
constexpr double least_air_voxels = 10;
constexpr double least_levels = 32;

struct Limits {
  double band;
  double box;
};
constexpr Limits default_limits{5e5, 2e6};  // some 5 MB a frame
constexpr Limits outer_limits{5e7, 4e8};

struct Heights {
  double lowest_m = std::numeric_limits<double>::infinity();
  double highest_m = -std::numeric_limits<double>::infinity();
  double tallest_object_m = 0;
};

Heights heights_of(const scene::Layout& layout) {
  Heights heights;
  const HeightField& terrain = layout.terrain;
  for (Index column = 0; column < terrain.grid.columns(); ++column) {
    const double ground_m = terrain.z_m[column];
    heights.lowest_m = std::min(heights.lowest_m, ground_m - layout.water_depth_m[column]);
    heights.highest_m = std::max(heights.highest_m, ground_m);
  }
  for (const scene::Object& object : layout.objects) {
    for (const Vec3 at_m : object.mesh.vertices_m) {
      if (!terrain.grid.contains(at_m.x, at_m.y)) continue;
      heights.tallest_object_m =
          std::max<double>(heights.tallest_object_m, at_m.z - terrain.at(at_m.x, at_m.y));
    }
  }
  return heights;
}

std::optional<VoxelGrid> grid_within(const Limits& limits, const scene::Layout& layout,
                                     const Heights& heights, double voxel_m, double layer_m) {
  const PlanGrid& sites = layout.terrain.grid;
  const double ground_m =
      std::max(layer_m, std::min(ground_shown_m, ground_shown_voxels * voxel_m));
  const double air_m = std::max(layout.objects.empty() ? least_air_m : 2 * heights.tallest_object_m,
                                least_air_voxels * layer_m);
  const auto across = [&](Index cells) { return std::ceil(cells * sites.cell_m / voxel_m - 1e-6); };
  const double bottom_m = layer_m * std::floor((heights.lowest_m - ground_m) / layer_m);
  const double levels = std::ceil((heights.highest_m + air_m - bottom_m) / layer_m);
  if (across(sites.nx) * across(sites.ny) * levels > limits.box) return {};

  VoxelGrid grid{{static_cast<Index>(across(sites.nx)), static_cast<Index>(across(sites.ny)),
                  voxel_m, sites.west_m, sites.south_m},
                 static_cast<Index>(levels),
                 layer_m,
                 bottom_m,
                 {},
                 {0}};
  for (Index column = 0; column < grid.plan.columns(); ++column) {
    double low_m = heights.highest_m;
    double high_m = heights.lowest_m;
    for_each_covered_column(grid, sites, column, [&](Index covered) {
      const double z_m = layout.terrain.z_m[covered];
      low_m = std::min(low_m, z_m - layout.water_depth_m[covered]);
      high_m = std::max(high_m, z_m);
    });
    const auto low = static_cast<Index>((low_m - ground_m - bottom_m) / layer_m);
    const auto high = static_cast<Index>(std::ceil((high_m + air_m - bottom_m) / layer_m));
    grid.lowest.push_back(low);
    grid.first.push_back(grid.first.back() + high - low);
  }
  if (grid.voxel_count() > limits.band) return {};
  return grid;
}

}  // namespace

VoxelGrid choose_voxel_grid(const scene::Layout& layout, std::optional<double> voxel_m) {
  const Heights heights = heights_of(layout);
  if (voxel_m) {
    if (auto grid = grid_within(outer_limits, layout, heights, *voxel_m, *voxel_m)) return *grid;
    throw InputError(
        fmt::format("output.voxel_m = {} needs more than {:.0f} million voxels a frame.\n"
                    "Raise it, or delete it to have it chosen.",
                    *voxel_m, outer_limits.band / 1e6));
  }
  // A cube as wide as a lake's column would hold the whole lake in one voxel.
  const double span_m = heights.highest_m - heights.lowest_m + heights.tallest_object_m +
                        ground_shown_m + least_air_m;
  const bool has_objects = !layout.objects.empty();
  for (Index multiple = 1;; ++multiple) {
    const double width_m = multiple * layout.terrain.grid.cell_m;
    const bool flattened = !has_objects && span_m < least_levels * width_m / 4;
    const double layer_m = flattened ? span_m / least_levels : width_m;
    if (auto grid = grid_within(default_limits, layout, heights, width_m, layer_m)) return *grid;
  }
}

}  // namespace nivis::simulation
