#include "solver/drift/snowfall.hpp"

#include <algorithm>
#include <cmath>

#include "solver/drift/shelter.hpp"

namespace nivis::drift {

Snowfall::Snowfall(const scene::Scene& scene)
    : scene_(scene),
      shelter_ratio_(shelter_ratios(scene)),
      has_cover_(std::ranges::any_of(
          shelter_ratio_, [](float ratio) { return ratio > 0 && std::isfinite(ratio); })),
      air_(scene.grid()) {}

BoundaryFlux Snowfall::step(const Inputs& inputs, double dt_s, column::Columns& columns) {
  air_solved_ = false;
  fall_speed_m_s_ = inputs.fall_speed_m_s;
  const float* snowfall_kg_m2s = inputs.snowfall_kg_m2s.data();
  if (max_of(scene_.site_count(), [=](Index site) { return snowfall_kg_m2s[site]; }) <= 0)
    return {};
  if (has_cover_ && inputs.flow && inputs.speed_m_s > 0) {
    air_.solve_falling({inputs.flow, inputs.speed_m_s, inputs.downwind, fall_speed_m_s_, 0, {}});
    air_solved_ = true;
  }

  const double area_m2 = scene_.grid().cell_area_m2();
  const std::span<const float> depth_m = columns.snow_depth_m();
  return sum_over_ranges(scene_.site_count(), loop_block, [&](Index begin, Index end) {
    BoundaryFlux flux;
    for (Index site = begin; site < end; ++site) {
      const double fallen_kg_m2 = snowfall_kg_m2s[site] * dt_s * landing_share(inputs, site);
      const float room_m = scene_.sites.headroom_m[site] - depth_m[site];
      if (fallen_kg_m2 <= 0 || room_m <= 0) continue;
      column::Parcel snow =
          column::fresh_snow(columns.params(), fallen_kg_m2, inputs.air_temperature_K[site],
                             inputs.wind_speed_m_s[site]);
      if (snow.depth_m > room_m) snow = snow.scaled(room_m / snow.depth_m);
      columns.add_snow(site, snow);
      flux.water_kg.add(snow.water_kg_m2 * area_m2);
      flux.energy_J.add(snow.enthalpy_J_m2 * area_m2);
    }
    return flux;
  });
}

// A flake flies (wind speed / fall speed) metres for each that it sinks.
float Snowfall::landing_share(const Inputs& inputs, Index site) const {
  const float ratio = shelter_ratio_[site];
  if (!air_solved_) return ratio == 0 ? 1 : 0;
  // Open to the sky, but in a gap too narrow for the wind's grid.
  if (ratio == 0 && inputs.flow->grid->surface_cell[site] == AirGrid::no_cell) return 1;
  const float glide = inputs.wind_speed_m_s[site] / fall_speed_m_s_;
  return air_.at_site(site) * (ratio <= glide ? 1 : math::square(glide / ratio));
}

float Snowfall::airborne_kg_m3(std::span<const float> snowfall_kg_m2s, Vec3 point_m) const {
  const Index column = scene_.grid().column_at(point_m.x, point_m.y);
  const bool under_sky = point_m.z >= scene_.surfaces.position_m[scene_.top_site[column]].z;
  const float share = air_solved_ ? air_.at_point(point_m) : static_cast<float>(under_sky);
  return share * snowfall_kg_m2s[column] / fall_speed_m_s_;
}

}  // namespace nivis::drift
