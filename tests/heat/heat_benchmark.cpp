// CPU time of the heat step on one thread, against its two peers.
// heat_benchmark [NS]: with laplacianFoam's time a cell and step, as measured on this machine.
#include <cstdio>
#include <cstdlib>
#include <ctime>

#include "solver/column/state.hpp"
#include "solver/grid/threads.hpp"
#include "tests/heat/rig.hpp"

namespace nivis {
namespace {

double nanoseconds_a_step(Rig& rig, const RigWeather& weather, int steps) {
  const std::clock_t start = std::clock();
  rig.run(weather, steps);
  return 1e9 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / steps;
}

// laplacianFoam's case: 128^3 voxels of 5 cm, whose top is warmed by 1 K for 24 hourly steps.
void conduction(double peer_ns) {
  scene::Layout layout = with_plain_solid(flat_layout(128, 128, 0.05));
  layout.layer_m = 0.05;
  Rig rig(std::move(layout), held_at_air_temperature(1));
  const double voxels = 128.0 * 128 * (column::skin_layers + rig.columns.state().deep_layers());
  const double cost_ns = nanoseconds_a_step(rig, {.air_C = 2}, 24) / voxels;
  double error_K = 0;
  for (int k = 0; k < 128; ++k) {
    const double depth_m = 0.05 * (k + 0.5);
    const double exact_C = 1 + std::erfc(depth_m / (2 * std::sqrt(1e-6 * seconds_per_day)));
    error_K = std::max(error_K, std::abs(rig.temperature_C(0, depth_m) - exact_C));
  }
  std::printf(
      "conduction: %.2f ns a voxel and step, error %.2f %% (laplacianFoam: %.0f ns, 0.7 %%): %.0f "
      "times as fast\n",
      cost_ns, 100 * error_K, peer_ns, peer_ns / cost_ns);
}

// FSM2's case is 200 columns. Here all have snow, in all six layers, and all the ground below.
void snow_columns() {
  Rig rig(flat_layout(20, 10, 100), {.initial = {.swe_mm = 500, .soil_temperature_C = 1}});
  double cost_ns = 0;
  constexpr int days = 100;
  for (int day = 0; day < days; ++day) {
    cost_ns += nanoseconds_a_step(rig, {.air_C = 1, .shortwave_W_m2 = 400}, 12);
    cost_ns += nanoseconds_a_step(rig, {.air_C = -6, .snow_mm_h = 0.5}, 12);
  }
  std::printf("snow and ground: %.0f ns a column and step (FSM2: 950 ns)\n",
              cost_ns / (2 * days * 200));
}

// The size of the landscape of Maréchal et al. (2010): nine days on 3.2 million voxels.
void nine_days() {
  Rig rig(
      terrain_layout(400, 400, 1,
                     [](double x, double y) { return 9 * std::sin(x / 40) * std::cos(y / 50); }),
      {.initial = {.soil_temperature_C = 2}});
  const double cold_ns = nanoseconds_a_step(rig, {.air_C = -6, .snow_mm_h = 0.5}, 120);
  const double warm_ns = nanoseconds_a_step(rig, {.air_C = 5, .shortwave_W_m2 = 150}, 96);
  std::printf("nine days on %.1f million voxels: %.1f s (the paper: five hours)\n",
              0.16 * (column::skin_layers + rig.columns.state().deep_layers()),
              1e-9 * (120 * cold_ns + 96 * warm_ns));
}

}  // namespace
}  // namespace nivis

int main(int count, char** arguments) {
  nivis::set_thread_count(1);
  nivis::conduction(count > 1 ? std::strtod(arguments[1], nullptr) : 196);
  nivis::snow_columns();
  nivis::nine_days();
}
