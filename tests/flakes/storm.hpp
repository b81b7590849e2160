// An hour of steady snowfall from the west, with nothing lifted.
#pragma once
#include "solver/simulation/flurry.hpp"
#include "tests/scenes.hpp"

namespace nivis::flakes {

inline std::unique_ptr<simulation::Simulation> snowy_hour(scene::Layout layout, double wind_m_s,
                                                          double wind_cell_m) {
  using namespace std::chrono_literals;
  using weather::Quantity;
  constexpr Time start = std::chrono::sys_days(2020y / 1 / 10);
  weather::Known known{.series = {}, .row_start = start};
  for (const auto& [quantity, value] : {std::pair{Quantity::air_temperature, -8.0},
                                        {Quantity::relative_humidity, 93},
                                        {Quantity::wind_speed, wind_m_s},
                                        {Quantity::wind_direction, 270},
                                        {Quantity::precipitation, 2},
                                        {Quantity::cloud_cover, 1}}) {
    known.series[quantity].add(start, value);
  }
  simulation::Params params;
  params.wind.cell_m = wind_cell_m;
  params.drift.threshold_m_s = 100;
  params.processes.avalanches = false;
  params.radiation.sky_rays = 4;
  auto run = std::make_unique<simulation::Simulation>(
      std::move(layout), weather::Forcing(known, {}, {}, start, start + 1h), params, start, 1h);
  run->step();
  return run;
}

}  // namespace nivis::flakes
