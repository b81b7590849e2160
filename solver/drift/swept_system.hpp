// A seven-point system for something that the wind carries, solved by Gauss-Seidel sweeps with
// each upright column taken exactly. One sweep towards rising i and j carries it across the grid.
//
// Such a sweep waits for its neighbours, so it cannot be vectorised along a row. But columns on a
// diagonal i + j are independent: rows are stored in strips of 16, each row shifted one place
// against the last, and one vector holds a diagonal. Threads take tiles of the strips in waves.
// The result is that of the plain serial sweep.
#pragma once
#include <array>

#include "solver/grid/loops.hpp"

namespace nivis::drift {

class SweptSystem {
 public:
  // own * c = source + the sum of each coefficient times that neighbour's c
  struct Equation {
    float own = 1;
    float source = 0;
    float before_i = 0;
    float after_i = 0;
    float before_j = 0;
    float after_j = 0;
    float below = 0;
    float above = 0;
  };

  // Where a cell is stored.
  struct Slot {
    Index diagonal;
    Index lane;
  };

  // Then store each cell's equation, with the first guess at its unknown.
  void resize(Index ni, Index nj, Index nk);
  void store(Slot at, const Equation& equation, float guess);

  // With and against the wind. Each returns the summed change over the summed size of c.
  float sweep_forward() { return sweep(true); }
  float sweep_backward() { return sweep(false); }

  [[nodiscard]] Slot slot(Index i, Index j, Index k) const {
    const Index lane = j % vector_lanes;
    return {diagonal(j / vector_lanes, i + lane) + k, lane};
  }
  [[nodiscard]] float value(Slot at) const { return values_[at.diagonal][at.lane + 1]; }
  float& own(Slot at) { return equations_[at.diagonal].own[at.lane]; }
  float& source(Slot at) { return equations_[at.diagonal].source[at.lane]; }

  using Lanes = std::array<float, vector_lanes>;
  struct Equations {
    Lanes own, source, before_i, after_i, before_j, after_j, below, above;
  };
  // With one more lane at each end, for the strips on either side.
  using Values = std::array<float, vector_lanes + 2>;

 private:
  struct Change {
    double moved = 0;
    double size = 0;

    Change& operator+=(const Change& other) {
      moved += other.moved;
      size += other.size;
      return *this;
    }
  };

  [[nodiscard]] Index strips() const { return blocks_in(nj_, vector_lanes); }
  [[nodiscard]] Index diagonals() const { return ni_ + vector_lanes - 1; }
  // Of level 0. A strip has an empty diagonal before its first and after its last.
  [[nodiscard]] Index diagonal(Index strip, Index along) const {
    return (strip * (diagonals() + 2) + along + 1) * nk_;
  }

  float sweep(bool forward);
  Change relax_tile(Index strip, Index tile, bool forward);
  void fetch_edges(Index strip, Index along);

  Index ni_ = 0;
  Index nj_ = 0;
  Index nk_ = 0;
  Field<Equations> equations_;
  Field<Values> values_;
};

inline void SweptSystem::store(Slot at, const Equation& equation, float guess) {
  Equations& lanes = equations_[at.diagonal];
  lanes.own[at.lane] = equation.own;
  lanes.source[at.lane] = equation.source;
  lanes.before_i[at.lane] = equation.before_i;
  lanes.after_i[at.lane] = equation.after_i;
  lanes.before_j[at.lane] = equation.before_j;
  lanes.after_j[at.lane] = equation.after_j;
  lanes.below[at.lane] = equation.below;
  lanes.above[at.lane] = equation.above;
  values_[at.diagonal][at.lane + 1] = guess;
}

}  // namespace nivis::drift
