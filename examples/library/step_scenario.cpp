// Reads a scenario file, and prints the deepest snow after each step.
#include <algorithm>
#include <cstdio>

#include "io/scenario/scenario.hpp"
#include "solver/column/columns.hpp"
#include "solver/simulation/simulation.hpp"

int main(int argc, char** argv) try {
  using namespace nivis;
  if (argc < 2) throw std::runtime_error("usage: step_scenario SCENARIO [table.key=value...]");
  const io::Scenario scenario = io::load_scenario(argv[1], {argv + 2, argv + argc});
  simulation::Simulation winter(scenario.layout, scenario.forcing, scenario.params, scenario.start,
                                scenario.step);
  while (winter.time() < scenario.end) {
    winter.step();
    std::printf("%s,%.9g\n", to_iso8601(winter.time()).c_str(),
                std::ranges::max(winter.columns().snow_depth_m()));
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
