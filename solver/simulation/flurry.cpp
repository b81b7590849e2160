#include "solver/simulation/flurry.hpp"

#include <algorithm>
#include <cmath>

#include "core/constants.hpp"
#include "solver/scene/surface_rays.hpp"

namespace nivis::simulation {
namespace {

Vec3 band_wind_m_s(const scene::Layout& layout, std::span<const WindBand> bands, Vec3 point_m) {
  const double height_m = point_m.z - layout.terrain.at(point_m.x, point_m.y);
  Vec3 sum_m_s;
  for (const WindBand& band : bands) {
    if (height_m < band.bottom_m || height_m > band.top_m) continue;
    const double from = (band.direction_deg - layout.place.grid_north_deg) * radians_per_degree;
    sum_m_s = sum_m_s - Vec3{static_cast<float>(band.speed_m_s * std::sin(from)),
                             static_cast<float>(band.speed_m_s * std::cos(from)), 0};
  }
  return sum_m_s;
}

// The share of each component of the wind that is left at a point. It fades from the centre of a
// cell with air to a closed face.
Vec3 unblocked_share(const AirGrid& grid, Vec3 point_m) {
  const Cell home = grid.cell_at(point_m);
  if (grid.volume_m3[home.at] == 0) return {1, 1, 1};
  const auto along = [&](const Axis& axis, Index n, float place, const Field<float>& area_m2,
                         Index step) {
    const float from_centre = 2 * (place - axis.centre(n)) / axis.width(n);
    const bool closed = area_m2[from_centre > 0 ? home.at + step : home.at] == 0;
    return closed ? std::max(1 - std::abs(from_centre), 0.0F) : 1;
  };
  const float level = grid.level_at(point_m);
  const bool over_floor = level < grid.levels.centre(0);  // where the wind follows the slope
  return {
      along(grid.x_m, home.i, point_m.x, grid.area_x_m2, 1),
      along(grid.y_m, home.j, point_m.y, grid.area_y_m2, grid.lattice.step_north()),
      over_floor ? 1 : along(grid.levels, home.k, level, grid.area_z_m2, grid.lattice.step_up())};
}

// A flow holds the velocity of a cell's centre right up to a wall, so air would seem to blow into
// walls and out of roofs. A point on a face or an edge of the grid belongs to all the cells round
// it, and the walls of each hold it back.
Vec3 without_leaks(const AirGrid& grid, Vec3 point_m, Vec3 wind_m_s) {
  constexpr float nudge_m = 0.002F;
  Vec3 kept{1, 1, 1};
  for (int corner = 0; corner < 8; ++corner) {
    const auto side_m = [&](int bit) { return (corner & bit) != 0 ? nudge_m : -nudge_m; };
    const Vec3 share = unblocked_share(grid, point_m + Vec3{side_m(1), side_m(2), side_m(4)});
    kept = {std::min(kept.x, share.x), std::min(kept.y, share.y), std::min(kept.z, share.z)};
  }
  return {kept.x * wind_m_s.x, kept.y * wind_m_s.y, kept.z * wind_m_s.z};
}

flakes::LocalAir resolved_air(const Simulation& simulation, Vec3 point_m) {
  const AirFlow* flow = simulation.air_flow();
  if (flow == nullptr) return {simulation.wind_m_s(point_m)};
  const float scale_m_s = simulation.air_flow_scale_m_s();
  return {without_leaks(*flow->grid, point_m, simulation.wind_m_s(point_m)),
          scale_m_s * scale_m_s * flow->turbulent_energy_at_m2_s2(point_m),
          scale_m_s * flow->eddy_viscosity_m2_s[flow->grid->cell_at(point_m).at]};
}

}  // namespace

flakes::Setting flurry_in(const Simulation& simulation, const scene::Bounds& box,
                          std::span<const WindBand> bands) {
  const scene::Scene& scene = simulation.scene();
  const Vec3 middle_m = 0.5F * (box.low_m + box.high_m);
  flakes::Setting setting;
  setting.box = box;
  setting.solids = scene::height_mesh(scene.layout.terrain);
  append(setting.solids, scene::solid_mesh(scene.layout));
  setting.flake = simulation.flake();
  setting.snowfall_kg_m2s =
      simulation.site_snowfall_kg_m2s()[scene.grid().column_at(middle_m.x, middle_m.y)];
  // Fine enough for the wind's shear over the ground; the box limits the number of cells.
  setting.air_cell_m = std::min(static_cast<float>(scene.grid().cell_m) / 2, 0.25F);
  setting.air_at = [&simulation, added = std::vector(bands.begin(), bands.end())](Vec3 point_m) {
    flakes::LocalAir air = resolved_air(simulation, point_m);
    air.wind_m_s = air.wind_m_s + band_wind_m_s(simulation.scene().layout, added, point_m);
    return air;
  };
  return setting;
}

}  // namespace nivis::simulation
