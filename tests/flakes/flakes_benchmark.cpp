// A million parcels round a block in a 5 m/s wind, at 30 frames a second.
// flakes_benchmark [THREADS]
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>

#include "solver/grid/threads.hpp"
#include "tests/flakes/storm.hpp"

int main(int argc, char** argv) {
  using namespace nivis;
  if (argc > 1) set_thread_count(std::atoi(argv[1]));
  scene::Layout layout = flat_layout(80, 60, 0.5);
  add_box(layout, {-8, -3, 0}, {-2, 3, 5});
  const auto run = flakes::snowy_hour(std::move(layout), 5, 1);
  flakes::Setting setting = simulation::flurry_in(*run, {{-20, -15, -0.1F}, {20, 15, 15}}, {});
  setting.parcels = 1.02e6;
  flakes::Flakes snow(run->scene(), {}, setting);
  snow.advance(10);  // until the parcels of the start have been replaced, and lie in no order

  constexpr int frames = 90;
  const auto start = std::chrono::steady_clock::now();
  const std::clock_t cpu_start = std::clock();
  for (int frame = 0; frame < frames; ++frame) snow.advance(1.0 / 30);
  const double cpu_s = static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC;
  const std::chrono::duration<double> wall_s = std::chrono::steady_clock::now() - start;

  const auto parcels = static_cast<double>(snow.parcels().size());
  std::printf(
      "%.0f parcels on %d threads: %.1f ms a frame, %.2f times real time, %.1f ns of CPU a "
      "parcel and frame\n",
      parcels, thread_count(), 1e3 * wall_s.count() / frames, frames / 30.0 / wall_s.count(),
      1e9 * cpu_s / frames / parcels);
}
