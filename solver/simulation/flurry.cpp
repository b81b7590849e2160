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
    flakes::LocalAir air{simulation.wind_m_s(point_m) +
                         band_wind_m_s(simulation.scene().layout, added, point_m)};
    if (const AirFlow* flow = simulation.air_flow()) {
      const float scale_m_s = simulation.air_flow_scale_m_s();
      air.turbulent_energy_m2_s2 = scale_m_s * scale_m_s * flow->turbulent_energy_at_m2_s2(point_m);
      air.eddy_viscosity_m2_s =
          scale_m_s * flow->eddy_viscosity_m2_s[flow->grid->cell_at(point_m).at];
    }
    return air;
  };
  return setting;
}

}  // namespace nivis::simulation
