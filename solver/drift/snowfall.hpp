// Lands the falling snow. In an incompressible wind, flakes that sink at one speed keep an even
// concentration until they pass under something, so the air is solved only in scenes with cover.
// What the wind then does with the fallen snow is in drift.hpp.
#pragma once
#include "solver/column/columns.hpp"
#include "solver/drift/airborne.hpp"
#include "solver/drift/inputs.hpp"

namespace nivis::drift {

// Holds a reference to the scene. Keeps no history, so it has nothing to save.
class Snowfall {
 public:
  explicit Snowfall(const scene::Scene& scene);

  [[nodiscard]] BoundaryFlux step(const Inputs& inputs, double dt_s, column::Columns& columns);

  // Over the last step, whose snowfall this must be.
  [[nodiscard]] float airborne_kg_m3(std::span<const float> snowfall_kg_m2s, Vec3 point_m) const;

 private:
  [[nodiscard]] float landing_share(const Inputs& inputs, Index site) const;

  const scene::Scene& scene_;
  float fall_speed_m_s_ = 1;
  Field<float> shelter_ratio_;
  bool has_cover_ = false;
  bool air_solved_ = false;
  Airborne air_;
};

}  // namespace nivis::drift
