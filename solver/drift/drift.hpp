// The wind lifts lying snow, carries it and lays it down (Feldman and O'Brien 2002): along the
// surface (saltation.hpp) and through the air (airborne.hpp). Moving grains take the air's
// temperature, so the heat of what is lifted and of what lands crosses the scene's boundary.
#pragma once
#include "core/archive.hpp"
#include "solver/column/columns.hpp"
#include "solver/drift/airborne.hpp"
#include "solver/drift/blowing_snow.hpp"
#include "solver/drift/exposure.hpp"
#include "solver/drift/inputs.hpp"
#include "solver/drift/saltation.hpp"

namespace nivis::drift {

struct Progress {
  BoundaryFlux boundary;
  double elapsed_s = 0;
};

// Holds a reference to the scene.
class Drift {
 public:
  Drift(const scene::Scene& scene, const Params& params);

  // Goes on for `most_s`, or stops sooner if the surface changes so fast that the wind should be
  // asked again; but for no less than `least_s`.
  [[nodiscard]] Progress advance(const Inputs& inputs, double least_s, double most_s,
                                 column::Columns& columns);

  void archive(Archive& archive) {
    archive.keep("drift/upwind_loss_kg_m2", upwind_loss_kg_m2_);
    archive.keep("drift/drifted_kg_m2", drifted_kg_m2_);
  }

  // Over the last advance.
  [[nodiscard]] float airborne_kg_m3(Vec3 point_m) const;
  [[nodiscard]] float surface_flux_kg_ms(Index site) const;

 private:
  void find_friction(const Inputs& inputs, const column::Columns& columns);
  [[nodiscard]] bool survey_snow(const Inputs& inputs, double dt_s, const column::Columns& columns);
  [[nodiscard]] bool survey_site(Index s, float gust_m_s, float snowfall_kg_m2s, double dt_s,
                                 const column::Columns& columns);
  void find_loads(const Inputs& inputs, const column::Columns& columns);
  [[nodiscard]] Crossing suspend(const Inputs& inputs, double dt_s);
  void deplete_upwind(double dt_s);
  void level_ripples(double dt_s, const column::Columns& columns);
  [[nodiscard]] Crossing lift_and_lay(const Inputs& inputs, double dt_s, column::Columns& columns);

  const scene::Scene& scene_;
  Params params_;
  Exposure exposure_;
  Saltation saltation_;
  Airborne air_;
  bool blowing_ = false;
  bool air_solved_ = false;

  // The snowfield beyond a site on the edge has that site's snow, less what it has sent in and
  // what has drifted onto the site.
  Field<float> upwind_loss_kg_m2_;
  Field<float> drifted_kg_m2_;

  // One value a site.
  Field<float> holding_m_;  // kept by stones and plants
  Field<float> central_friction_m_s_;
  Field<float> friction_m_s_;  // where the drift leaves the site
  Field<float> loose_threshold_m_s_;
  Field<float> bonded_threshold_m_s_;
  Field<float> supply_kg_m2s_;
  Field<float> loose_kg_m2s_;
  Field<float> upwind_supply_kg_m2s_;
  Field<float> smoothness_;  // 0 where the surface traps all that arrives
  Field<float> layer_height_m_;
  Field<float> eroding_kg_ms_;
  Field<float> carrying_kg_ms_;
  Field<float> settling_m_;
  Field<float> saturation_kg_m3_;
  Field<double> deposit_kg_m2s_;
};

}  // namespace nivis::drift
