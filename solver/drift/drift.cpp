#include "solver/drift/drift.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "solver/drift/ripples.hpp"

namespace nivis::drift {
namespace {

constexpr float ice_holding_m = 0.005F;
constexpr float wet_share = 0.005F;        // of liquid, which glues the grains together
constexpr float out_of_reach_m_s = 100;    // a threshold that no wind meets
constexpr double negligible_kg_m2 = 0.01;  // exchange with the air in one advance
constexpr double greatest_change_cells = 0.25;

}  // namespace

Drift::Drift(const scene::Scene& scene, const Params& params)
    : scene_(scene),
      params_(params),
      exposure_(scene, params),
      saltation_(scene, params),
      air_(scene.grid()),
      deposit_kg_m2s_(scene.site_count()) {
  for (Field<float>* field :
       {&upwind_loss_kg_m2_, &drifted_kg_m2_, &upwind_supply_kg_m2s_, &holding_m_,
        &central_friction_m_s_, &friction_m_s_, &loose_threshold_m_s_, &bonded_threshold_m_s_,
        &supply_kg_m2s_, &loose_kg_m2s_, &smoothness_, &layer_height_m_, &eroding_kg_ms_,
        &carrying_kg_ms_, &settling_m_, &saturation_kg_m3_}) {
    field->resize(scene.site_count());
  }
  for (Index site = 0; site < scene.site_count(); ++site) {
    holding_m_[site] = scene.lake_of(site) == scene::none
                           ? static_cast<float>(scene.material_of(site).snow_holding_m)
                           : ice_holding_m;
  }
}

Progress Drift::advance(const Inputs& inputs, double least_s, double most_s,
                        column::Columns& columns) {
  air_solved_ = false;
  blowing_ = inputs.flow && survey_snow(inputs, most_s, columns);
  if (!blowing_) return {{}, most_s};
  find_loads(inputs, columns);
  Crossing edges_kg_s = saltation_.solve(
      {inputs.flow->heading_x, inputs.flow->heading_y, columns.snow_depth_m(), eroding_kg_ms_,
       carrying_kg_ms_, settling_m_, supply_kg_m2s_, loose_kg_m2s_, upwind_supply_kg_m2s_},
      inputs.downwind);
  edges_kg_s += suspend(inputs, most_s);

  const double fastest_m_s =
      max_of(scene_.site_count(),
             [rate = deposit_kg_m2s_.data()](Index s) { return std::abs(rate[s]); }) /
      columns.params().drift_density_kg_m3;
  const double patience_s =
      greatest_change_cells * scene_.grid().cell_m / std::max(fastest_m_s, 1e-30);
  const double dt_s = std::min(most_s, std::max(patience_s, least_s));
  if (has_ripples(scene_)) level_ripples(dt_s, columns);
  deplete_upwind(dt_s);
  return {{{edges_kg_s.net * dt_s, edges_kg_s.gross * dt_s}, lift_and_lay(inputs, dt_s, columns)},
          dt_s};
}

// A site's flux crosses its downwind sides, so on the ground the wind is taken there. The wind at
// its centre would shift every drift by half a cell.
void Drift::find_friction(const Inputs& inputs, const column::Columns& columns) {
  const AirFlow& flow = *inputs.flow;
  for_each(scene_.site_count(),
           [central = central_friction_m_s_.data(), friction = friction_m_s_.data(),
            wind = flow.friction_velocity_m_s.data(),
            speed = inputs.speed_m_s](Index s) { central[s] = friction[s] = speed * wind[s]; });
  exposure_.apply(flow.grid, inputs.downwind, columns.snow_depth_m(), central_friction_m_s_);
  for_each(scene_.column_count(),
           [count = scene_.column_count(), x = flow.heading_x.data(), y = flow.heading_y.data(),
            central = central_friction_m_s_.data(), friction = friction_m_s_.data(),
            rows = scene_.sites.neighbours.data()](Index s) {
             const auto rise_m_s = [&](Index to) {
               return central[to >= 0 && to < count ? to : s] - central[s];
             };
             const float along_x = std::abs(x[s]);
             const float along_y = std::abs(y[s]);
             friction[s] = central[s] + (along_x * rise_m_s(rows[s][scene::along_x(x[s])]) +
                                         along_y * rise_m_s(rows[s][scene::along_y(y[s])])) /
                                            (2 * (along_x + along_y) + 1e-20F);
           });
}

// Returns whether any snow can move.
bool Drift::survey_snow(const Inputs& inputs, double dt_s, const column::Columns& columns) {
  const float gust = 1 + gust_deviations * static_cast<float>(params_.gustiness);
  const auto fixed_m_s = static_cast<float>(params_.threshold_m_s.value_or(0));
  find_friction(inputs, columns);
  const float margin_m_s = max_of(
      scene_.site_count(), [=, friction = friction_m_s_.data(), loose = loose_threshold_m_s_.data(),
                            air = inputs.air_temperature_K.data()](Index s) {
        loose[s] = fixed_m_s > 0 ? fixed_m_s : loose_threshold_m_s(air[s]);
        return gust * friction[s] - loose[s];
      });
  if (margin_m_s <= 0) return false;

  const auto moving = sum_over_ranges(scene_.site_count(), loop_block, [&](Index begin, Index end) {
    Index count = 0;
    for (Index s = begin; s < end; ++s) {
      count += static_cast<Index>(
          survey_site(s, gust * friction_m_s_[s], inputs.snowfall_kg_m2s[s], dt_s, columns));
    }
    return count;
  });
  return moving > 0;
}

bool Drift::survey_site(Index s, float gust_m_s, float snowfall_kg_m2s, double dt_s,
                        const column::Columns& columns) {
  const float depth_m = columns.snow_depth_m()[s];
  smoothness_[s] = depth_m >= holding_m_[s] ? 1 : depth_m / holding_m_[s];
  if (scene_.lake_of(s) != scene::none) smoothness_[s] = columns.is_open_water(s) ? 0 : 1;
  bonded_threshold_m_s_[s] = out_of_reach_m_s;
  supply_kg_m2s_[s] = loose_kg_m2s_[s] = upwind_supply_kg_m2s_[s] = 0;
  if (depth_m <= holding_m_[s]) {
    upwind_loss_kg_m2_[s] = drifted_kg_m2_[s] = 0;
    return false;
  }
  if (gust_m_s <= loose_threshold_m_s_[s]) return false;

  const column::TopSnow top = columns.top_snow(s);
  const auto threshold_m_s = static_cast<float>(params_.threshold_m_s.value_or(
      bonded_threshold_m_s(loose_threshold_m_s_[s], top.age_days, top.density_kg_m3)));
  if (top.wetness > wet_share || (gust_m_s <= threshold_m_s && snowfall_kg_m2s == 0)) return false;
  bonded_threshold_m_s_[s] = threshold_m_s;
  const double free_kg_m2 =
      std::min(1 - holding_m_[s] / depth_m, 0.999F) * columns.snow_water_kg_m2()[s];
  supply_kg_m2s_[s] = static_cast<float>(free_kg_m2 / dt_s);
  loose_kg_m2s_[s] = std::min(snowfall_kg_m2s, supply_kg_m2s_[s]);
  if (gust_m_s <= threshold_m_s) supply_kg_m2s_[s] = loose_kg_m2s_[s];
  upwind_supply_kg_m2s_[s] = static_cast<float>(
      std::max(free_kg_m2 - upwind_loss_kg_m2_[s] - drifted_kg_m2_[s], 0.0) / dt_s);
  return true;
}

// Grains in flight are loose, so they cross a crust that the wind could not erode.
void Drift::find_loads(const Inputs& inputs, const column::Columns& columns) {
  const AirGrid& grid = *inputs.flow->grid;
  const std::span<const float> depth_m = columns.snow_depth_m();
  for_each_range(scene_.site_count(), loop_block, [&](Index begin, Index end) {
    for (Index s = begin; s < end; ++s) {
      layer_height_m_[s] = 1;
      if (grid.surface_cell[s] == AirGrid::no_cell) continue;
      const Cell cell = grid.lattice.locate(grid.surface_cell[s]);
      const float surface_m = scene_.surfaces.position_m[s].z + depth_m[s];
      const float thickness_m = grid.thickness_m(cell.i, cell.j, cell.k);
      // On the floor the cell's own half height holds, however the ground was smoothed.
      const float centre_m = cell.k == 0 ? 0 : grid.centre_m(cell.i, cell.j, cell.k).z - surface_m;
      layer_height_m_[s] = std::clamp(centre_m, 0.5F * thickness_m, thickness_m);
    }
  });

  const auto roughness_m = static_cast<float>(columns.params().roughness_m);
  const auto fall_m_s = static_cast<float>(params_.grain_fall_speed_m_s);
  const auto gustiness = static_cast<float>(params_.gustiness);
  const auto flight_near_threshold_m = static_cast<float>(params_.deposition_length_m);
  const auto mean_friction_m_s = static_cast<float>(
      sum_of(scene_.column_count(),
             [friction = friction_m_s_.data()](Index s) { return friction[s]; }) /
      scene_.column_count());
  for_each(scene_.site_count(),
           [=, height = layer_height_m_.data(), settling = settling_m_.data(),
            air = inputs.air_temperature_K.data(), pressure = inputs.pressure_Pa.data(),
            friction = friction_m_s_.data(), loose = loose_threshold_m_s_.data(),
            bonded = bonded_threshold_m_s_.data(), smoothness = smoothness_.data(),
            eroding = eroding_kg_ms_.data(), carrying = carrying_kg_ms_.data(),
            saturation = saturation_kg_m3_.data()](Index s) {
             const float density_kg_m3 =
                 pressure[s] / (static_cast<float>(dry_air_gas_constant_J_kgK) * air[s]);
             const SurfaceLayer layer{height[s], roughness_m, density_kg_m3, fall_m_s};
             settling[s] = flight_m(layer, mean_friction_m_s, flight_near_threshold_m);
             const Load full = gusty_load(layer, friction[s], loose[s], gustiness);
             carrying[s] = smoothness[s] * full.flux_kg_ms;
             saturation[s] = smoothness[s] * full.concentration_kg_m3;
             eroding[s] = math::min(
                 carrying[s], gusty_load(layer, friction[s], bonded[s], gustiness).flux_kg_ms);
           });
}

// The air is fed as far as the surface layer is filled, and from what that has left of the supply.
Crossing Drift::suspend(const Inputs& inputs, double dt_s) {
  for_each_range(scene_.site_count(), loop_block, [&](Index begin, Index end) {
    for (Index s = begin; s < end; ++s) {
      saturation_kg_m3_[s] *=
          std::min(saltation_.flux_kg_ms(s) / (carrying_kg_ms_[s] + 1e-20F), 1.0F);
      const double left_kg_m2s = supply_kg_m2s_[s] + saltation_.deposit_kg_m2s(s);
      supply_kg_m2s_[s] = static_cast<float>(0.999 * std::max(left_kg_m2s, 0.0));
    }
  });

  const auto fall_m_s = static_cast<float>(params_.grain_fall_speed_m_s);
  const auto fullest = std::ranges::max_element(saturation_kg_m3_) - saturation_kg_m3_.begin();
  air_solved_ = fall_m_s * saturation_kg_m3_[fullest] * dt_s > negligible_kg_m2 ||
                !saltation_.launches().empty();
  const float drying_per_s =
      sublimation_per_s(inputs.air_temperature_K[fullest], inputs.vapour_pressure_Pa[fullest]);
  const auto outside = [&](Vec3 point_m) {
    const Index s = scene_.grid().column_at(point_m.x, point_m.y);
    return saltation_.imported(s).strength * saturation_kg_m3_[s];
  };
  Crossing edges_kg_s;
  if (air_solved_) {
    edges_kg_s = air_.solve_lifted({inputs.flow, inputs.speed_m_s, inputs.downwind, fall_m_s,
                                    params_.sublimation ? drying_per_s : 0, outside},
                                   {saturation_kg_m3_, supply_kg_m2s_, saltation_.launches()},
                                   deposit_kg_m2s_);
  }
  for_each_range(scene_.site_count(), loop_block, [&](Index begin, Index end) {
    for (Index s = begin; s < end; ++s) {
      deposit_kg_m2s_[s] = (air_solved_ ? deposit_kg_m2s_[s] : 0) + saltation_.deposit_kg_m2s(s);
    }
  });
  return edges_kg_s;
}

// A drift that reaches the edge is no snowfield beyond it, or it would feed itself without end.
void Drift::deplete_upwind(double dt_s) {
  const double snowfield_m2 = scene_.grid().cell_m * params_.upwind_fetch_m;
  if (snowfield_m2 == 0) return;
  for_each(scene_.site_count(), [=, this](Index s) {
    upwind_loss_kg_m2_[s] += static_cast<float>(saltation_.imported(s).kg_s * dt_s / snowfield_m2);
    drifted_kg_m2_[s] =
        std::max(drifted_kg_m2_[s] + static_cast<float>(deposit_kg_m2s_[s] * dt_s), 0.0F);
  });
}

void Drift::level_ripples(double dt_s, const column::Columns& columns) {
  Field<float> flux_kg_ms(scene_.column_count());
  Field<float> spare_kg_m2(scene_.column_count());
  for_each_range(scene_.column_count(), loop_block, [&](Index begin, Index end) {
    for (Index s = begin; s < end; ++s) {
      flux_kg_ms[s] = saltation_.flux_kg_ms(s);
      // The supply has paid for the surface layer, but not yet for the air.
      const double from_air_kg_m2s = deposit_kg_m2s_[s] - saltation_.deposit_kg_m2s(s);
      spare_kg_m2[s] = static_cast<float>(
          std::max(supply_kg_m2s_[s] + std::min(from_air_kg_m2s, 0.0), 0.0) * dt_s);
    }
  });
  wear_ripples(scene_.layout.terrain, {columns.snow_depth_m(), flux_kg_ms, spare_kg_m2},
               columns.params().drift_density_kg_m3, dt_s, deposit_kg_m2s_);
}

// Returns the heat gained. What finds no room under a ceiling blows on, to the site above.
Crossing Drift::lift_and_lay(const Inputs& inputs, double dt_s, column::Columns& columns) {
  const double area_m2 = scene_.grid().cell_area_m2();
  const std::span<const float> depth_m = columns.snow_depth_m();
  return sum_over_ranges(scene_.column_count(), loop_block, [&](Index begin, Index end) {
    Crossing heat_J;
    for (Index column = begin; column < end; ++column) {
      double overflow_kg_m2 = 0;
      for (Index s = column; s != scene::none; s = scene_.sites.above[s]) {
        const double gain_kg_m2 = deposit_kg_m2s_[s] * dt_s + std::exchange(overflow_kg_m2, 0);
        if (gain_kg_m2 < 0)
          heat_J.add(-columns.take_snow_mass(s, -gain_kg_m2).enthalpy_J_m2 * area_m2);
        if (gain_kg_m2 <= 0) continue;
        column::Parcel snow = column::drifted_snow(
            columns.params(), gain_kg_m2, column::ice_enthalpy_J_kg(inputs.air_temperature_K[s]));
        const float room_m = std::max(scene_.sites.headroom_m[s] - depth_m[s], 0.0F);
        if (snow.depth_m > room_m)
          overflow_kg_m2 = snow.split_off(1 - room_m / snow.depth_m).water_kg_m2;
        if (snow.water_kg_m2 > 0) columns.add_snow(s, snow);
        heat_J.add(snow.enthalpy_J_m2 * area_m2);
      }
    }
    return heat_J;
  });
}

float Drift::airborne_kg_m3(Vec3 point_m) const { return air_solved_ ? air_.at_point(point_m) : 0; }

float Drift::surface_flux_kg_ms(Index site) const {
  return blowing_ ? saltation_.flux_kg_ms(site) : 0;
}

}  // namespace nivis::drift
