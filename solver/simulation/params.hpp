// Everything that a scenario can say about the physics.
#pragma once
#include "solver/column/params.hpp"
#include "solver/drift/params.hpp"
#include "solver/flakes/params.hpp"
#include "solver/heat/params.hpp"
#include "solver/lake/params.hpp"
#include "solver/radiation/params.hpp"
#include "solver/wind/params.hpp"

namespace nivis::simulation {

struct Processes {
  bool wind = true;
  bool drift = true;
  bool avalanches = true;

  void visit(auto&& each) {
    each(wind,
         Param("wind", "", {0, 1}, "Resolve the wind; else every site has the station's", ""));
    each(drift, Param("drift", "", {0, 1}, "Let the resolved wind carry and lift snow", ""));
    each(avalanches, Param("avalanches", "", {0, 1}, "Let snow slide off steep places", ""));
  }
};

struct Params {
  Processes processes;
  column::Initial initial;
  wind::Params wind;
  flakes::Params flakes;
  drift::Params drift;
  drift::AvalancheParams avalanches;
  radiation::Params radiation;
  column::Params snow;
  heat::Params heat;
  lake::Params lakes;

  // Each member is a table of the scenario.
  void visit_tables(auto&& each) {
    each("processes", processes);
    each("initial", initial);
    each("wind", wind);
    each("flakes", flakes);
    each("drift", drift);
    each("avalanches", avalanches);
    each("radiation", radiation);
    each("snow", snow);
    each("heat", heat);
    each("lakes", lakes);
  }
};

}  // namespace nivis::simulation
