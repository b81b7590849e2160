// The three sweeps on grids too large for the cache, beside the STREAM triad. Prints a line each:
// name, threads, GB/s. A sweep counts each field that it must read or write once, and no more.
#include <fmt/format.h>

#include <chrono>

#include "solver/column/state.hpp"
#include "solver/drift/swept_system.hpp"
#include "solver/wind/multigrid.hpp"
#include "tests/heat/rig.hpp"

namespace nivis {
namespace {

void report(const char* name, double bytes, const auto& work) {
  for (const int threads : {1, 2}) {
    set_thread_count(threads);
    std::chrono::duration<double> least(1e9);
    for (int repeat = 0; repeat < 5; ++repeat) {
      const auto start = std::chrono::steady_clock::now();
      work();
      least = std::min<decltype(least)>(least, std::chrono::steady_clock::now() - start);
    }
    fmt::print("{},{},{:.2f}\n", name, threads, 1e-9 * bytes / least.count());
  }
}

void triad() {
  constexpr Index count = 40'000'000;
  Field<double> a(count);
  const Field<double> b(count, 1);
  const Field<double> c(count, 2);
  report("triad", 24.0 * count, [&] {
    for_each(count,
             [a = a.data(), b = b.data(), c = c.data()](Index n) { a[n] = b[n] + 3 * c[n]; });
  });
}

// Three conductances, the source and the pivot are read, and the solution is read and written.
void smoother() {
  const Lattice lattice{508, 512, 48};
  std::array<Field<float>, 7> fields;
  for (Field<float>& field : fields) field.assign(lattice.stored_cells(), 1);
  const wind::PoissonView level{
      lattice,          {fields[0].data(), fields[1].data(), fields[2].data()},
      fields[3].data(), fields[4].data(),
      fields[5].data(), fields[6].data()};
  wind::Multigrid::factorise(level);
  report("smoother", 7.0 * sizeof(float) * lattice.real_cells(),
         [&] { wind::Multigrid::smooth(level, 1); });
}

// The whole heat step on deep ground, of which only the voxels' enthalpy is counted.
void conduction() {
  scene::Layout layout = with_plain_solid(flat_layout(384, 384, 10));
  layout.layer_m = 0.1;
  Rig rig(std::move(layout), held_at_air_temperature(1));
  const column::State& state = rig.columns.state();
  report("conduction", 2.0 * sizeof(double) * state.columns * state.deep_layers(),
         [&] { rig.run({.air_C = 2}, 1); });
}

// Eight coefficients are read, and the concentration is read and written.
void drift_sweep() {
  constexpr Index side = 640;
  constexpr Index levels = 24;
  drift::SweptSystem system;
  system.resize(side, side, levels);
  visit_cells({side, side, levels}, [&](Cell cell) {
    system.store(system.slot(cell.i, cell.j, cell.k), {7, 1, 1, 1, 1, 1, 1, 1}, 1);
  });
  report("drift sweep", 10.0 * sizeof(float) * side * side * levels,
         [&] { system.sweep_forward(); });
}

}  // namespace
}  // namespace nivis

int main() {
  nivis::triad();
  nivis::smoother();
  nivis::conduction();
  nivis::drift_sweep();
}
