#include "solver/cover/bridges.hpp"

namespace nivis::cover {
namespace {

// The columns start, start + stride and so on, up to `most` strides away.
struct Walk {
  Index start;
  Index stride;
  Index most;
};

// How many strides away the next foothold is, or zero if there is none.
Index strides_to_foothold(const Skyline& skyline, const Walk& walk, const Limits& limits) {
  const float z_m = skyline.z_m[walk.start];
  const float step_m =
      math::max(limits.step_m, static_cast<float>(skyline.grid.cell_m) * limits.max_slope);
  for (Index k = 1; k <= walk.most; ++k) {
    const Index column = walk.start + k * walk.stride;
    const float rise_m = skyline.z_m[column] - z_m;
    if (rise_m > step_m) return 0;
    if (rise_m >= -step_m && skyline.footing[column] == Footing::firm) return k;
  }
  return 0;
}

void bridge_from(const Skyline& skyline, const Walk& walk, const Limits& limits, Skyline& bridged) {
  if (skyline.footing[walk.start] != Footing::firm) return;
  const Index strides = strides_to_foothold(skyline, walk, limits);
  for (Index k = 1; k < strides; ++k) {
    const Index column = walk.start + k * walk.stride;
    const float deck_m =
        math::lerp(skyline.z_m[walk.start], skyline.z_m[walk.start + strides * walk.stride],
                   static_cast<float>(k) / static_cast<float>(strides));
    bridged.z_m[column] = math::max(bridged.z_m[column], deck_m);
    bridged.footing[column] = Footing::bridge;
  }
}

}  // namespace

Skyline with_bridges(const Skyline& skyline, const Limits& limits) {
  const PlanGrid& grid = skyline.grid;
  const Index most = 1 + static_cast<Index>(math::min(limits.gap_m / grid.cell_m, 1e6));
  Skyline bridged = skyline;
  for_each_range(grid.ny, 32, [&](Index begin, Index end) {
    for (Index j = begin; j < end; ++j) {
      for (Index i = 0; i < grid.nx; ++i) {
        bridge_from(skyline, {grid.column(i, j), 1, math::min(most, grid.nx - 1 - i)}, limits,
                    bridged);
      }
    }
  });
  for_each_range(grid.nx, 128, [&](Index begin, Index end) {
    for (Index j = 0; j < grid.ny; ++j) {
      for (Index i = begin; i < end; ++i) {
        bridge_from(skyline, {grid.column(i, j), grid.nx, math::min(most, grid.ny - 1 - j)}, limits,
                    bridged);
      }
    }
  });
  return bridged;
}

}  // namespace nivis::cover
