// A multigrid cycle for the sum over faces of conductance * (x - the neighbour's x) = source, with
// x = 0 above the top.
//
// Whole columns are solved at once, so only the plan is coarsened. Each level joins only the pairs
// of cells that are narrow for it, which evens out the long cells of a stretched grid.
#pragma once
#include <array>
#include <vector>

#include "solver/grid/air_grid.hpp"

namespace nivis::wind {

// The fields of one level, each a lattice's worth.
struct PoissonView {
  Lattice lattice;
  std::array<float*, 3> conductance;  // of the west, south and bottom faces
  float* source;
  float* solution;
  float* inverse_pivot;
  float* scratch;
};

class Multigrid {
 public:
  explicit Multigrid(const AirGrid& grid);

  // Derives the coarse levels from the finest one's conductances.
  void coarsen(const PoissonView& finest);

  // Readies a level for smoothing, once its conductances are in place.
  static void factorise(const PoissonView& level);

  // Sweeps over one level, from its present solution.
  static void smooth(const PoissonView& level, int count);

  // Sets the finest level's solution to an estimate, starting from zero.
  void cycle(const PoissonView& finest);

 private:
  // How the cells of an axis are joined. Tables hold index n at n + Lattice::halo.
  struct Pairing {
    Axis axis;                // the coarse one
    Field<Index> first;       // of each coarse cell: its first fine cell,
    Field<float> has_second;  // 1 if it has another,
    Field<float> exists;      // 1 unless it is halo,
    Field<float> gap_ratio;   // and the fine over the coarse distance across its low face
    Field<Index> parent;      // of each fine cell
  };
  struct Level {
    Pairing x;
    Pairing y;
    Lattice lattice;
    std::array<Field<float>, 6> fields;

    PoissonView view(float* scratch);  // all levels use the finest one's
  };

  static Pairing pair_up(const Axis& fine, float widest_m);

  std::vector<Level> levels_;
};

}  // namespace nivis::wind
