// When and where `nivis flakes` looks. Each function throws InputError for what cannot be filmed.
#pragma once
#include <string>
#include <vector>

#include "io/scenario/scenario.hpp"
#include "io/writers/flake_files.hpp"
#include "solver/simulation/simulation.hpp"

namespace nivis::app {

// From just under the lowest ground, and cut to the terrain. `centre_m` (on the map) and `size_m`
// may be empty; the box then goes round the preview's target, the objects or the scene's middle.
scene::Bounds choose_box(const io::Scenario& scenario, const std::vector<double>& centre_m,
                         const std::vector<double>& size_m);

// Its top goes up by the deepest snow on its ground, which would otherwise fill it.
scene::Bounds raised_over_snow(scene::Bounds box, const simulation::Simulation& simulation);

// The end of the step that holds this time or, if it is empty, of the last with the most snowfall.
Time choose_moment(const io::Scenario& scenario, const scene::Bounds& box, const std::string& at);

// From within the box, towards its middle.
io::FlakeView choose_view(const io::Scenario& scenario, const simulation::Simulation& simulation,
                          const scene::Bounds& box, const scene::TriangleMesh& solids,
                          double flakes_a_parcel);

}  // namespace nivis::app
