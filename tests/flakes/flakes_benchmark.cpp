// A million parcels round a block in a 5 m/s wind, at 30 frames a second.
// flakes_benchmark [THREADS]. Exits 1 if they are slower than real time.
#include <fmt/core.h>

#include <chrono>
#include <cstdlib>
#include <ctime>

#include "solver/grid/threads.hpp"
#include "tests/flakes/storm.hpp"

namespace {

double cpu_s() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

}  // namespace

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
  const double steps_start_s = cpu_s();
  for (int frame = 0; frame < frames; ++frame) snow.advance(1.0 / 30);
  const double steps_s = cpu_s() - steps_start_s;
  const std::chrono::duration<double> wall_s = std::chrono::steady_clock::now() - start;

  const std::vector<flakes::Parcel> parcels = snow.parcels();
  const auto count = static_cast<double>(parcels.size());
  const double gather_start_s = cpu_s();
  Vec3 wind_m_s;
  for (const flakes::Parcel& parcel : parcels)
    wind_m_s = wind_m_s + run->wind_m_s(parcel.position_m);
  const double gather_s = cpu_s() - gather_start_s;

  const double speed = frames / 30.0 / wall_s.count();
  fmt::print("{} parcels on {} threads: {:.1f} ms a frame, {:.2f} times real time (target 1)\n",
             count, thread_count(), 1e3 * wall_s.count() / frames, speed);
  fmt::print(
      "CPU a point: {:.1f} ns for a whole step; {:.1f} ns for the wind's own gather (mean {:.2f} "
      "m/s)\n",
      1e9 * steps_s / frames / count, 1e9 * gather_s / count, length(wind_m_s) / count);
  return speed > 1 ? 0 : 1;
}
