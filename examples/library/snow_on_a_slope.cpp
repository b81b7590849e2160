// Builds a scene and its weather in code, and steps through a day of snowfall.
#include <cstdio>

#include "solver/column/columns.hpp"
#include "solver/simulation/simulation.hpp"

int main() {
  using namespace nivis;
  using namespace std::chrono_literals;
  const Time start = std::chrono::sys_days(2025y / 1 / 10);
  const Time end = start + 24h;

  HeightField slope{{.nx = 16, .ny = 16, .cell_m = 2, .west_m = 0, .south_m = 0}, {}};
  for (Index column = 0; column < slope.grid.columns(); ++column) {
    const Index row = column / slope.grid.nx;
    slope.z_m.push_back(static_cast<float>(0.1 * slope.grid.centre_y_m(row)));
  }
  scene::Layout layout = scene::bare_layout(slope);
  layout.place.latitude_deg = 60;

  // Each quantity is a series in time, in the units of a scenario. One value is held throughout.
  weather::Known known{.series = {}, .row_start = start};
  known.series[weather::Quantity::air_temperature].add(start, -10);
  known.series[weather::Quantity::precipitation].add(start, 1);
  known.series[weather::Quantity::cloud_cover].add(start, 1);
  known.series[weather::Quantity::wind_speed].add(start, 1);
  known.series[weather::Quantity::wind_direction].add(start, 270);
  weather::Station station;
  station.latitude_deg = layout.place.latitude_deg;

  const simulation::Params params;  // the defaults
  simulation::Simulation winter(layout, weather::Forcing(known, station, {}, start, end), params,
                                start, 1h);
  while (winter.time() < end) winter.step();

  const Index middle = slope.grid.column(8, 8);
  std::printf("snow_depth_m %.3f\n", winter.columns().snow_depth_m()[middle]);
  std::printf("water_budget_error %.1e\n", winter.budget_errors().water);
}
