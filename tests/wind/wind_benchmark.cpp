// The wind's speed and memory round a 1:1:2 block in a wind tunnel, on one thread.
// wind_benchmark [COARSE_S FINE_S]: with simpleFoam's seconds to settle at 4 and at 8 cells per
// block width, measured on this machine, it also judges the ratios. Exits 1 if a target is missed.
#include <fmt/format.h>
#include <sys/resource.h>

#include <cmath>
#include <cstdlib>
#include <ctime>

#include "solver/wind/wind.hpp"
#include "tests/scenes.hpp"

namespace nivis::wind {
namespace {

constexpr float width_m = 0.08F;

double cpu_s() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

double peak_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return 1024.0 * static_cast<double>(usage.ru_maxrss);
}

// The power law that the tunnel's inflow follows.
Params tunnel(double cells_per_width) {
  Params params;
  params.cell_m = width_m / cells_per_width;
  params.roughness_m = 1.8e-4;
  for (int row = 1; row <= 60; ++row) {
    params.inflow.push_back({0.01 * row, 4.491 * std::pow(row / 16.0, 0.27), row < 35 ? 0.6 : 0.3});
  }
  return params;
}

struct Solve {
  double seconds;
  double cells;
  int steps;
};

Solve cold(const scene::Scene& scene, double cells_per_width) {
  const double start_s = cpu_s();
  Wind wind(scene, tunnel(cells_per_width), {});
  const double cells = wind.solve(270)->grid->lattice.real_cells();
  const double seconds = cpu_s() - start_s;
  fmt::print("{:2} cells per width: {:.0f} cells, {} steps, {:.3f} s\n", cells_per_width, cells,
             wind.effort().steps, seconds);
  return {seconds, cells, wind.effort().steps};
}

// After a drift this many cells deep has formed in the block's lee.
double warm_over_cold(const scene::Scene& scene, float depth_cells) {
  Params params = tunnel(8);
  params.run_tolerance = params.tolerance;
  params.reshape_cells = 0.01;
  Wind wind(scene, params, {});
  Field<float> snow_m(scene.site_count());
  const double start_s = cpu_s();
  wind.flow(270, snow_m);
  const double cold_s = cpu_s() - start_s;
  for (Index c = 0; c < scene.column_count(); ++c) {
    const float away = length(scene.surfaces.position_m[c] - Vec3{2 * width_m, 0, 0}) / width_m;
    snow_m[c] = depth_cells * width_m / 8 * std::exp(-away * away);
  }
  const double restart_s = cpu_s();
  wind.flow(270, snow_m);
  return wind.effort().warm_solves == 1 ? (cpu_s() - restart_s) / cold_s : NAN;
}

bool meets_targets(double peer_coarse_s, double peer_fine_s) {
  set_thread_count(1);
  scene::Layout layout = flat_layout(40, 40, width_m / 4);
  add_box(layout, {-width_m / 2, -width_m / 2, 0}, {width_m / 2, width_m / 2, 2 * width_m});
  const scene::Scene scene = scene::build_scene(std::move(layout));

  const double idle_bytes = peak_bytes();
  const Solve coarse = cold(scene, 4);
  const Solve fine = cold(scene, 8);
  const Solve finest = cold(scene, 28);  // about eight times the cells, as the padding grows slowly
  bool all = true;
  const auto judge = [&](const char* what, double value, double most) {
    fmt::print("{:52} {:8.4f}, at most {:<6} {}\n", what, value, most,
               value > 0 && value <= most ? "met" : "MISSED");
    all = all && value > 0 && value <= most;
  };
  judge("bytes per cell", (peak_bytes() - idle_bytes) / finest.cells, 120);
  const double growth = finest.seconds / finest.cells * fine.cells / fine.seconds;
  judge("growth of the time per cell", growth, 1.5);
  judge("growth of the time per cell and step", growth * fine.steps / finest.steps, 1.5);
  judge("warm over cold, drift of a tenth of a cell", warm_over_cold(scene, 0.1F), 0.2);
  fmt::print("{:52} {:8.4f}\n", "warm over cold, drift of half a cell",
             warm_over_cold(scene, 0.5F));
  if (peer_fine_s > 0) {
    judge("time over simpleFoam's, to a hit rate of 0.81", coarse.seconds / peer_coarse_s,
          1.0 / 20);
    judge("time over simpleFoam's, at 8 cells per width", fine.seconds / peer_fine_s, 1.0 / 50);
  }
  return all;
}

}  // namespace
}  // namespace nivis::wind

int main(int count, char** arguments) {
  const auto number = [&](int n) { return n < count ? std::strtod(arguments[n], nullptr) : 0; };
  return nivis::wind::meets_targets(number(1), number(2)) ? 0 : 1;
}
