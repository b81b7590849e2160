// The falling snow of a run's last step, as the flakes take it.
#pragma once
#include <span>

#include "solver/flakes/flakes.hpp"
#include "solver/simulation/simulation.hpp"

namespace nivis::simulation {

// A level wind that is added to the resolved one between two heights above the terrain.
struct WindBand {
  double bottom_m = 0;
  double top_m = 0;
  double speed_m_s = 0;
  double direction_deg = 0;  // where it comes from, clockwise from true north
};

// The solids are the terrain and the objects that are not porous, without their snow. The setting
// refers to the simulation.
flakes::Setting flurry_in(const Simulation& simulation, const scene::Bounds& box,
                          std::span<const WindBand> bands);

}  // namespace nivis::simulation
