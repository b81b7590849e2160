#include "solver/heat/block_step.hpp"

#include "solver/heat/ground.hpp"
#include "solver/heat/lake_ice.hpp"
#include "solver/heat/snowpack.hpp"
#include "solver/heat/surface.hpp"

namespace nivis::heat {
namespace {

// The stages of the step, with what they hand on. Blocks without snow or lake skip those stages.
class BlockStep {
 public:
  BlockStep(const StepSetting& step, Index index, column::State& state, std::span<Rung> rungs)
      : step_(step),
        state_(state),
        setting_(state.settings[index]),
        block_(state.blocks[index]),
        deep_(setting_.is_ground
                  ? DeepGround{state.deep_thickness_m, state.deep_rows(index),
                               state.deep_rows(math::min(index + 1, state.ground_blocks() - 1))}
                  : DeepGround{}),
        solid_rungs_(rungs) {}

  void describe_surface() {
    Lanes<float> snow_kg_m2{};
    for (const column::Parcels& layer : block_.snow) {
      each_lane([&](Index lane) { snow_kg_m2[lane] += layer.mass_kg_m2(lane); });
    }
    has_snow_ = column::any_positive(snow_kg_m2);
    surface_ = bare_surface(setting_, block_);
    if (setting_.has_lake) cover_with_lake(step_, setting_, block_, surface_);
    if (has_snow_) {
      relayer_snow(block_);
      cover_with_snow(step_, setting_, block_, surface_);
    }
  }

  // Up the stack, through the surface's balance, and down again.
  void conduct() {
    const float dt_s = step_.dt_s;
    Lanes<double> light_W_m2 = penetrating_light_W_m2(step_, setting_, surface_);
    each_lane([&](Index lane) { ledger_.energy_J_m2[lane] += dt_s * light_W_m2[lane]; });
    if (has_snow_) snow_light_ = absorb_in_snow(setting_, block_, light_W_m2);
    if (setting_.has_lake) ice_light_ = absorb_in_ice(block_, light_W_m2);

    for (Index k = 0; k < column::skin_layers; ++k) solid_rungs_[k].ending = {};
    constexpr Index most_retries = column::snow_layers + column::skin_layers;
    fold_and_balance();
    for (Index retry = 0; retry < most_retries && overshoots(); ++retry) fold_and_balance();

    Lanes<float> down_W_m2 = flux_.heat_W_m2;
    if (has_snow_) conduct_through_snow(snow_rungs_, dt_s, block_, down_W_m2);
    if (setting_.has_lake) {
      conduct_through_lake(step_, setting_, ice_rungs_, solid_, block_, light_W_m2, down_W_m2);
    }
    each_lane([&](Index lane) {
      ledger_.energy_J_m2[lane] += dt_s * double{flux_.heat_W_m2[lane]};
      block_.skin[0].enthalpy_J_m2[lane] += dt_s * light_W_m2[lane];
    });
    conduct_through_solid(solid_rungs_, deep_, dt_s, down_W_m2, block_, ledger_);
  }

  void move_water(const SurfaceWater& surface_water) {
    Seepage seepage{};
    each_lane([&](Index lane) {
      seepage.water_kg_m2[lane] = flux_.rain_kg_m2[lane];
      ledger_.water_kg_m2[lane] += flux_.rain_kg_m2[lane];
    });
    if (has_snow_) {
      exchange_vapour(block_.snow[0], flux_.vapour_kg_m2, ledger_);
      drain_and_settle(step_, setting_, underlying_C_, block_, seepage);
    }
    Lanes<float> runoff_kg_m2s;
    each_lane([&](Index lane) {
      runoff_kg_m2s[lane] = static_cast<float>(seepage.water_kg_m2[lane]) / step_.dt_s;
    });
    store(setting_, runoff_kg_m2s, state_.runoff_kg_m2s);
    if (setting_.has_lake) drain_into_lake(step_, setting_, flux_, block_, seepage, ledger_);
    each_lane(
        [&](Index lane) { block_.skin[0].enthalpy_J_m2[lane] += seepage.enthalpy_J_m2[lane]; });
    const Lanes<float> room_kg_m2 =
        move_ground_water(setting_, flux_, step_.dt_s, block_, seepage, ledger_);
    Lanes<float> shed_kg_m2;
    each_lane([&](Index lane) {
      ledger_.runoff_kg_m2[lane] += seepage.water_kg_m2[lane];
      shed_kg_m2[lane] = static_cast<float>(seepage.water_kg_m2[lane]);
    });
    store(setting_, shed_kg_m2, surface_water.shed_kg_m2);
    store(setting_, room_kg_m2, surface_water.room_kg_m2);
  }

  void publish() {
    Lanes<float> temperature_K;
    each_lane([&](Index lane) {
      temperature_K[lane] = flux_.temperature_C[lane] + column::zero_celsius_K;
    });
    Lanes<float> depth_m{};
    Lanes<float> water_kg_m2{};
    for (const column::Parcels& layer : block_.snow) {
      each_lane([&](Index lane) {
        depth_m[lane] += layer.depth_m[lane];
        water_kg_m2[lane] += layer.mass_kg_m2(lane);
      });
    }
    store(setting_, temperature_K, state_.surface_temperature_K);
    store(setting_, depth_m, state_.snow_depth_m);
    store(setting_, water_kg_m2, state_.snow_water_kg_m2);
    store(setting_, surface_.albedo, state_.albedo);
    store(setting_, surface_.emissivity, state_.emissivity);
  }

  [[nodiscard]] column::StepFlux totals() const {
    column::StepFlux totals;
    for (Index lane = 0; lane < setting_.count; ++lane) {
      const double footprint_m2 = setting_.footprint_m2[lane];
      const double runoff_kg = footprint_m2 * ledger_.runoff_kg_m2[lane];
      totals.boundary.water_kg.add(footprint_m2 * ledger_.water_kg_m2[lane]);
      totals.boundary.water_kg.add(-runoff_kg);
      totals.boundary.energy_J.add(footprint_m2 * ledger_.energy_J_m2[lane]);
      totals.runoff_kg += setting_.counted[lane] * runoff_kg;
    }
    return totals;
  }

 private:
  void fold_and_balance() {
    const Lanes<float> last_K = load(setting_, state_.surface_temperature_K);
    Lanes<float>& guess_C = flux_.temperature_C;
    each_lane([&](Index lane) { guess_C[lane] = last_K[lane] - column::zero_celsius_K; });
    solid_ = fold_in_solid(setting_, block_, deep_, guess_C, step_.dt_s, solid_rungs_);
    Response response = solid_;
    if (setting_.has_lake) {
      response = fold_in_lake(step_, setting_, block_, solid_, guess_C, ice_light_, ice_rungs_);
    }
    underlying_C_ = response.temperature_C;
    if (has_snow_) fold_in_snow(step_, setting_, block_, snow_light_, snow_rungs_, response);
    balance_surface(step_, setting_, surface_, response, flux_);
  }

  bool overshoots() {
    const Index thin_skin_layers = setting_.is_ground ? 4 : column::skin_layers;
    const float dt_s = step_.dt_s;
    Lanes<float> down_W_m2 = flux_.heat_W_m2;
    Lanes<float> marked{};
    for (Index k = 0; has_snow_ && k < column::snow_layers; ++k) {
      try_down(snow_rungs_[k], dt_s, block_.snow[k].enthalpy_J_m2, down_W_m2, marked);
    }
    for (Index k = 0; setting_.has_lake && k < column::ice_layers; ++k) {
      try_down(ice_rungs_[k], dt_s, block_.ice[k].enthalpy_J_m2, down_W_m2, marked);
    }
    each_lane(
        [&](Index lane) { down_W_m2[lane] *= setting_.water_depth_m[lane] > 0 ? 0.0F : 1.0F; });
    for (Index k = 0; k < thin_skin_layers; ++k) {
      try_down(solid_rungs_[k], dt_s, block_.skin[k].enthalpy_J_m2, down_W_m2, marked);
    }
    return column::any_positive(marked);
  }

  const StepSetting& step_;
  column::State& state_;
  const BlockSetting& setting_;
  Block& block_;
  DeepGround deep_;
  std::span<Rung> solid_rungs_;

  bool has_snow_ = false;
  Surface surface_;
  SurfaceFlux flux_;
  SnowLight snow_light_;
  IceLight ice_light_;
  SnowRungs snow_rungs_;
  IceRungs ice_rungs_;
  Response solid_;
  Lanes<float> underlying_C_;  // of what the snow lies on
  Ledger ledger_{};
};

}  // namespace

NIVIS_VECTORISED column::StepFlux step_block(const StepSetting& step, Index index,
                                             column::State& state, std::span<Rung> rungs,
                                             const SurfaceWater& surface_water) {
  BlockStep block(step, index, state, rungs);
  const Index next = math::min(index + 1, count_of(state.blocks) - 1);
  block.describe_surface();
  column::prefetch(state.blocks[next].snow);
  block.conduct();
  column::prefetch(state.settings[next]);
  block.move_water(surface_water);
  column::prefetch(state.blocks[next].skin);
  block.publish();
  return block.totals();
}

}  // namespace nivis::heat
