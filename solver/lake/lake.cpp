#include "solver/lake/lake.hpp"

#include <cmath>
#include <numeric>
#include <utility>

#include "solver/column/state.hpp"
#include "solver/lake/ice_cover.hpp"
#include "solver/lake/mixing.hpp"

namespace nivis::lake {
namespace {

using column::lanes;

constexpr Index groups_a_task = 32;
constexpr float air_to_water_density = 1.2e-3F;
constexpr float drag_at_10_m = 1.3e-3F;
constexpr float water_roughness_m = 1.5e-4F;  // that gives this drag
constexpr float drift_current_per_wind = 0.01F;
constexpr float deepest_shallows_m = 5;
// Hondzo and Stefan's exposure goes to zero with the area, but even a pond feels a gale.
constexpr float least_stirring_exposure = 0.1F;
// Ice thinner than this, 5 mm, does not stop waves from growing.
constexpr double skim_ice_kg_m2 = 0.005 * ice_density_kg_m3;
constexpr float molecular_diffusivity_m2_s = 1.4e-7F;

// The share of the wind's work that shores let reach a lake (Hondzo and Stefan 1993).
float exposure(float area_m2) { return -std::expm1(-0.3e-6F * area_m2); }

// Sums over a lake's columns.
struct Survey {
  std::vector<Level> levels;
  Index open_columns = 0;

  Survey& operator+=(const Survey& other) {
    if (levels.empty()) return *this = other;
    for (std::size_t k = 0; k < levels.size(); ++k) {
      for (Index lane = 0; lane < lanes; ++lane) {
        levels[k].enthalpy_J_m2[lane] += other.levels[k].enthalpy_J_m2[lane];
        levels[k].thickness_m[lane] += other.levels[k].thickness_m[lane];
      }
    }
    open_columns += other.open_columns;
    return *this;
  }
};

// Eddy diffusivity from a lake's area and its stratification (Hondzo and Stefan 1993), with the
// value under ice of Fang and Stefan (1996).
NIVIS_VECTORISED std::vector<float> passages_m(std::span<const float> layer_m,
                                               std::span<const double> mean_J_m3, float scale_m2_s,
                                               float dt_s) {
  std::vector<float> passage_m(layer_m.size());
  const auto density_kg_m3 = [&](Index k) {
    return density_anomaly_kg_m3(static_cast<float>(mean_J_m3[k] * (1 / column::water_J_m3K)));
  };
  for (Index k = 0; k + 1 < count_of(layer_m); ++k) {
    const float distance_m = 0.5F * (layer_m[k] + layer_m[k + 1]);
    const float buoyancy_s2 = static_cast<float>(gravity_m_s2 / water_density_kg_m3) *
                              (density_kg_m3(k + 1) - density_kg_m3(k)) / distance_m;
    const float eddy_m2_s = scale_m2_s * math::pow(math::max(buoyancy_s2, 7.5e-5F), -0.43F);
    passage_m[k] = (molecular_diffusivity_m2_s + eddy_m2_s) * dt_s / distance_m;
  }
  return passage_m;
}

class BasinStep {
 public:
  BasinStep(const Params& params, const column::SurfaceWeather& weather, float dt_s, Index lake,
            column::Columns& columns)
      : params_(params),
        wind_m_s_(weather.wind_speed_m_s),
        dt_s_(dt_s),
        state_(columns.state()),
        basin_(state_.basins[lake]),
        cell_area_m2_(state_.settings.front().footprint_m2[0]),
        area_m2_(cell_area_m2_ * static_cast<float>(basin_.columns.size())),
        to_10_m_(static_cast<float>(columns.scene().layout.lakes[lake].wind_shelter) *
                 math::log(10 / water_roughness_m) /
                 math::log(math::max(weather.wind_height_m / water_roughness_m, 10.0F))) {}

  column::StepFlux run() {
    exchanged_.resize(basin_.groups());
    set_lake_wide(sum_over_ranges(basin_.groups(), groups_a_task,
                                  [&](Index begin, Index end) { return survey(begin, end); }));
    return sum_over_ranges(basin_.groups(), groups_a_task, [&](Index begin, Index end) {
      thread_local Field<Sweep> sweeps;
      sweeps.resize(basin_.layer_thickness_m.size());
      column::StepFlux flux;
      for (Index group = begin; group < end; ++group) step_group(group, sweeps, flux);
      return flux;
    });
  }

 private:
  [[nodiscard]] Water water_of(Index group) const {
    const Index first = basin_.first_row[group];
    const Index layers = basin_.layers_in(group);
    return {std::span(basin_.thickness_m).subspan(first, layers),
            std::span(basin_.enthalpy_J_m2).subspan(first, layers)};
  }

  // Calls visit(lane in the group, column, its block, its lane there).
  void each_column(Index group, const auto& visit) const {
    for (Index i = 0; i < basin_.columns_in(group); ++i) {
      const Index c = basin_.columns[group * lanes + i];
      visit(i, c, state_.blocks[c / lanes], c % lanes);
    }
  }

  // Currents renew a column's water in the time that they take to cross half of the lake.
  // The bed holds them back in the shallows, as it does a viscous flow: by the depth squared.
  Survey survey(Index begin, Index end) {
    Survey survey{std::vector<Level>(basin_.layer_thickness_m.size())};
    const float renewals_per_m_s = dt_s_ / (0.5F * std::sqrt(area_m2_));
    const auto depth_m = [&](Index c) {
      return state_.settings[c / lanes].water_depth_m[c % lanes];
    };
    const float per_shallows_m =
        1 / math::min(0.5F * depth_m(basin_.columns.front()), deepest_shallows_m);
    for (Index group = begin; group < end; ++group) {
      each_column(group, [&](Index i, Index c, const column::Block& block, Index lane) {
        const bool open = block.lake_ice_kg_m2(lane) == 0;
        survey.open_columns += block.lake_ice_kg_m2(lane) < skim_ice_kg_m2 ? 1 : 0;
        const float current_m_s = static_cast<float>(params_.still_current_m_s) +
                                  (open ? drift_current_per_wind * to_10_m_ * wind_m_s_[c] : 0);
        const float freedom = math::square(math::min(depth_m(c) * per_shallows_m, 1.0F));
        const float renewals = freedom * current_m_s * renewals_per_m_s + 1e-12F;
        exchanged_[group][i] = renewals / (1 + renewals);
      });
      add_to_levels(water_of(group), exchanged_[group], survey.levels);
    }
    return survey;
  }

  void set_lake_wide(const Survey& survey) {
    mean_J_m3_.reserve(survey.levels.size());
    for (const Level& level : survey.levels) {
      const double thickness_m = std::reduce(level.thickness_m.begin(), level.thickness_m.end());
      const double enthalpy_J_m2 =
          std::reduce(level.enthalpy_J_m2.begin(), level.enthalpy_J_m2.end());
      mean_J_m3_.push_back(thickness_m > 0 ? enthalpy_J_m2 / thickness_m : 0);
    }
    const float open_m2 = cell_area_m2_ * static_cast<float>(survey.open_columns);

    stirring_ = static_cast<float>(params_.stirring_efficiency) *
                math::max(exposure(area_m2_), least_stirring_exposure);
    // Waves grow with the fetch: H = 0.0016 U sqrt(F / g) (Hasselmann et al. 1973).
    breaking_m_per_m_s_ = static_cast<float>(params_.breaking_thickness_ratio * 0.0016 *
                                             std::sqrt(std::sqrt(open_m2) / gravity_m_s2));
    const float open_scale_m2_s = 8.17e-8F * math::pow(math::min(area_m2_ * 1e-6F, 350.0F), 0.56F);
    const float iced_scale_m2_s = math::min(1.04e-8F, open_scale_m2_s);
    const float scale_m2_s = math::lerp(iced_scale_m2_s, open_scale_m2_s, open_m2 / area_m2_);
    passage_m_ = passages_m(basin_.layer_thickness_m, mean_J_m3_,
                            static_cast<float>(params_.diffusion_factor) * scale_m2_s, dt_s_);
  }

  // Returns the work that the wind does on the column's water.
  float work_the_surface(Index c, column::Block& block, Index lane) const {
    const float wind_m_s = to_10_m_ * wind_m_s_[c];
    const bool snowy = state_.snow_depth_m[c] > 0;
    if (block.lake_ice_kg_m2(lane) > 0 &&
        !is_weaker_than(block, lane, breaking_m_per_m_s_ * wind_m_s)) {
      if (snowy) {
        flood(block, lane);
        state_.total_snow(c);
      }
      return 0;
    }
    if (snowy || block.lake_ice_kg_m2(lane) > 0) break_up(block, lane);
    state_.total_snow(c);
    const float friction_m_s = std::sqrt(air_to_water_density * drag_at_10_m) * wind_m_s;
    return stirring_ * column::water_kg_m3 * friction_m_s * friction_m_s * friction_m_s * dt_s_;
  }

  void step_group(Index group, std::span<Sweep> sweeps, column::StepFlux& flux) const {
    Gains gains{};
    Lanes<float> work_J_m2{};
    Lanes<float> before_C{};
    each_column(group, [&](Index i, Index c, column::Block& block, Index lane) {
      work_J_m2[i] = work_the_surface(c, block, lane);
      before_C[i] = block.lake.surface_C[lane];
      gains.surface_J_m2[i] = std::exchange(block.lake.surface_J_m2[lane], 0);
      gains.light_J_m2[i] = std::exchange(block.lake.light_J_m2[lane], 0);
      gains.bed_J_m2[i] = std::exchange(block.lake.bed_J_m2[lane], 0);
    });

    const Water water = water_of(group);
    exchange_sideways(water, exchanged_[group], mean_J_m3_);
    diffuse(water, passage_m_, sweeps);
    take_in(water, gains, basin_.light_share);
    const Outcome outcome =
        mix(water, work_J_m2, before_C, static_cast<float>(params_.convective_efficiency), sweeps);

    each_column(group, [&](Index i, Index c, column::Block& block, Index lane) {
      column::LakeContact& lake = block.lake;
      lake.surface_C[lane] = outcome.surface_C[i];
      lake.mixed_depth_m[lane] = outcome.mixed_depth_m[i];
      lake.bottom_C[lane] = outcome.bottom_C[i];
      lake.bottom_thickness_m[lane] = outcome.bottom_thickness_m[i];
      if (outcome.frazil_J_m2[i] < 0) add_frazil(block, lane, outcome.frazil_J_m2[i]);
      if (block.lake_ice_kg_m2(lane) == 0) {
        state_.surface_temperature_K[c] = column::zero_celsius_K + outcome.surface_C[i];
      }
      // The level is fixed, and floating ice displaces its own mass.
      const column::BlockSetting& setting = state_.settings[c / lanes];
      const double surplus_kg_m2 = lake.liquid_kg_m2[lane] + block.lake_ice_kg_m2(lane) -
                                   water_density_kg_m3 * setting.water_depth_m[lane];
      lake.liquid_kg_m2[lane] -= surplus_kg_m2;
      flux.boundary.water_kg.add(-cell_area_m2_ * surplus_kg_m2);
      flux.runoff_kg += setting.counted[lane] * cell_area_m2_ * surplus_kg_m2;
    });
  }

  const Params& params_;
  std::span<const float> wind_m_s_;
  float dt_s_;
  column::State& state_;
  column::Basin& basin_;
  float cell_area_m2_;
  float area_m2_;
  float to_10_m_;  // from the wind at the sensor, the lake's own shelter included

  Field<Lanes<float>> exchanged_;  // share of each column's water, in this step
  std::vector<double> mean_J_m3_;
  std::vector<float> passage_m_;
  float stirring_ = 0;
  float breaking_m_per_m_s_ = 0;
};

// Wind takes this share of the new snow off the ice and out of the scene, and packs the rest.
BoundaryFlux blow_snow_ashore(double share, const column::Basin& basin, column::Columns& columns) {
  BoundaryFlux flux;
  const double cell_area_m2 = columns.state().settings.front().footprint_m2[0];
  const float exposed = exposure(static_cast<float>(cell_area_m2 * count_of(basin.columns)));
  for (const Index c : basin.columns) {
    float& new_kg_m2 = columns.state().blocks[c / lanes].lake.new_snow_kg_m2[c % lanes];
    if (new_kg_m2 == 0) continue;
    column::Parcel staying = columns.take_snow_mass(c, new_kg_m2);
    const column::Parcel blown = staying.split_off(exposed * share);
    const auto packed_m =
        static_cast<float>(staying.water_kg_m2 / columns.params().drift_density_kg_m3);
    staying.depth_m -= exposed * math::max(staying.depth_m - packed_m, 0.0F);
    columns.add_snow(c, staying);
    new_kg_m2 = 0;
    flux.water_kg.add(-cell_area_m2 * blown.water_kg_m2);
    flux.energy_J.add(-cell_area_m2 * blown.enthalpy_J_m2);
  }
  return flux;
}

}  // namespace

column::StepFlux Lakes::step(const column::SurfaceWeather& weather, double dt_s,
                             column::Columns& columns) const {
  column::StepFlux flux;
  for (Index lake = 0; lake < count_of(columns.state().basins); ++lake) {
    if (columns.state().basins[lake].columns.empty()) continue;
    if (!drift_resolved_) {
      flux.boundary +=
          blow_snow_ashore(params_.blown_snow_share, columns.state().basins[lake], columns);
    }
    flux += BasinStep(params_, weather, static_cast<float>(dt_s), lake, columns).run();
  }
  return flux;
}

}  // namespace nivis::lake
