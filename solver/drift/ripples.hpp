// Ripples two or three sites long are too short for any wind grid, so the wind does not wear them
// down, and a drift's front would leave a train of them behind. But grains move more readily
// downhill: the flux Q gains a part -Q grad(h) / tan(angle of repose). It is applied to these
// ripples alone, through the third difference of h, since longer forms are the wind's to shape.
#pragma once
#include <span>

#include "solver/scene/scene.hpp"

namespace nivis::drift {

// Coarse cells hold no ripples, and round objects sharp edges in the snow are real.
bool has_ripples(const scene::Scene& scene);

// One value a column.
struct RippleInputs {
  std::span<const float> snow_depth_m;
  std::span<const float> flux_kg_ms;
  std::span<const float> spare_kg_m2;  // the most that the site can give
};

// Adds what each site gains over dt_s, as a rate. The sum is zero.
void wear_ripples(const HeightField& terrain, const RippleInputs& inputs, double density_kg_m3,
                  double dt_s, std::span<double> deposit_kg_m2s);

}  // namespace nivis::drift
