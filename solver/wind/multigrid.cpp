#include "solver/wind/multigrid.hpp"

#include <algorithm>

#include "solver/grid/stencil.hpp"

namespace nivis::wind {
namespace {

constexpr int sweeps = 2;
constexpr Index halo = Lattice::halo;
constexpr Index coarsest_cells = 3;

// Columns side by side along i are solved together, from each other's old values. Holding on to
// this share of a cell's own old value damps the ripple that would otherwise just change sign.
constexpr float ripple_damping = 0.25F;

// start(Cell) is the first guess.
void smooth_from(const PoissonView& level, auto start, int count) {
  const Index up = level.lattice.step_up();
  const Index north = level.lattice.step_north();
  const auto scaled = [=] NIVIS_KERNEL(Cell cell) {
    const Index c = cell.at;
    const auto [x, y, z] = level.conductance;
    const float scale = level.inverse_pivot[c];
    const float held = ripple_damping * (x[c] + x[c + 1]) * level.solution[c];
    return Equation{scale * x[c],
                    scale * x[c + 1],
                    scale * y[c],
                    scale * y[c + north],
                    scale * z[c],
                    scale * z[c + up],
                    1,
                    scale * (level.source[c] + held)};
  };
  relax_columns(level.lattice, start, scaled, level.solution, level.scratch, count);
}

// The fine cells under a coarse one, as kernels find them.
struct Children {
  Lattice fine;
  const Index* first_x;
  const Index* first_y;
  const float* has_second_x;
  const float* has_second_y;
  const float* exists_x;

  [[nodiscard]] NIVIS_KERNEL Index first(Cell cell) const {
    return fine.cell(first_x[cell.i], first_y[cell.j], cell.k);
  }
  [[nodiscard]] NIVIS_KERNEL float sum_along_x(const float* field, Cell cell, Index at) const {
    return exists_x[cell.i] * field[at] + has_second_x[cell.i] * field[at + 1];
  }
  [[nodiscard]] NIVIS_KERNEL float sum_along_y(const float* field, Cell cell) const {
    return field[first(cell)] + has_second_y[cell.j] * field[first(cell) + fine.step_north()];
  }
  [[nodiscard]] NIVIS_KERNEL float sum(const float* field, Cell cell) const {
    return sum_along_x(field, cell, first(cell)) +
           has_second_y[cell.j] * sum_along_x(field, cell, first(cell) + fine.step_north());
  }
};

Children children_of(const auto& level, Lattice fine) {
  return {fine,
          level.x.first.data() + halo,
          level.y.first.data() + halo,
          level.x.has_second.data() + halo,
          level.y.has_second.data() + halo,
          level.x.exists.data() + halo};
}

float narrowest(const Axis& axis) {
  float width = axis.width(0);
  for (Index n = 1; n < axis.cells(); ++n) width = std::min(width, axis.width(n));
  return width;
}

}  // namespace

Multigrid::Pairing Multigrid::pair_up(const Axis& fine, float widest_m) {
  const Index length = fine.cells() + 2 * halo + vector_lanes;
  Pairing pairing{{},
                  Field<Index>(length),
                  Field<float>(length),
                  Field<float>(length),
                  Field<float>(length),
                  Field<Index>(length, -1)};
  Index coarse = 0;
  for (Index n = 0; n < fine.cells(); ++n, ++coarse) {
    pairing.axis.edges.push_back(fine.edges[n]);
    pairing.first[coarse + halo] = n;
    pairing.exists[coarse + halo] = 1;
    pairing.parent[n + halo] = coarse;
    if (n + 1 < fine.cells() && fine.width(n) + fine.width(n + 1) <= widest_m) {
      pairing.has_second[coarse + halo] = 1;
      pairing.parent[++n + halo] = coarse;
    }
  }
  pairing.axis.edges.push_back(fine.edges.back());
  for (Index n = 1; n < coarse; ++n) {
    const Index first = pairing.first[n + halo];
    pairing.gap_ratio[n + halo] = (fine.centre(first) - fine.centre(first - 1)) /
                                  (pairing.axis.centre(n) - pairing.axis.centre(n - 1));
  }
  return pairing;
}

PoissonView Multigrid::Level::view(float* scratch) {
  return {lattice,          {fields[0].data(), fields[1].data(), fields[2].data()},
          fields[3].data(), fields[4].data(),
          fields[5].data(), scratch};
}

Multigrid::Multigrid(const AirGrid& grid) {
  Axis x = grid.x_m;
  Axis y = grid.y_m;
  float widest_m = 3 * std::min(narrowest(x), narrowest(y));
  for (; std::max(x.cells(), y.cells()) > coarsest_cells; widest_m *= 2) {
    Level level{pair_up(x, widest_m), pair_up(y, widest_m), {}, {}};
    level.lattice = {level.x.axis.cells(), level.y.axis.cells(), grid.lattice.nz};
    // A level that is hardly smaller would cost more than it gains.
    if (3 * level.lattice.nx * level.lattice.ny > x.cells() * y.cells() &&
        widest_m < x.edges.back() - x.edges.front() + y.edges.back() - y.edges.front()) {
      widest_m *= 0.6F;
      continue;
    }
    for (Field<float>& field : level.fields) field.resize(level.lattice.stored_cells());
    x = level.x.axis;
    y = level.y.axis;
    levels_.push_back(std::move(level));
  }
}

void Multigrid::factorise(const PoissonView& level) {
  const Index up = level.lattice.step_up();
  const Index north = level.lattice.step_north();
  for_each_cell(level.lattice, [=] NIVIS_KERNEL(Cell cell) {
    const Index c = cell.at;
    const auto [x, y, z] = level.conductance;
    // The last factor leaves a little on the diagonal where rounding would cancel it all.
    const float pivot = (1 + ripple_damping) * (x[c] + x[c + 1]) + (y[c] + y[c + north]) +
                        z[c + up] + z[c] * (1.000001F - z[c] * level.inverse_pivot[c - up]);
    level.inverse_pivot[c] = pivot > 0 ? 1 / pivot : 0;
  });
}

void Multigrid::smooth(const PoissonView& level, int count) {
  smooth_from(level, [=] NIVIS_KERNEL(Cell cell) { return level.solution[cell.at]; }, count);
}

void Multigrid::coarsen(const PoissonView& finest) {
  PoissonView fine = finest;
  for (Level& level : levels_) {
    const PoissonView coarse = level.view(finest.scratch);
    const Children children = children_of(level, fine.lattice);
    const float* gap_ratio_x = level.x.gap_ratio.data() + halo;
    const float* gap_ratio_y = level.y.gap_ratio.data() + halo;
    const float* exists_y = level.y.exists.data() + halo;
    for_each_face(coarse.lattice, [=] NIVIS_KERNEL(Cell cell) {
      const auto [x, y, z] = fine.conductance;
      coarse.conductance[0][cell.at] = gap_ratio_x[cell.i] * children.sum_along_y(x, cell);
      coarse.conductance[1][cell.at] =
          gap_ratio_y[cell.j] * children.sum_along_x(y, cell, children.first(cell));
      coarse.conductance[2][cell.at] = exists_y[cell.j] * children.sum(z, cell);
    });
    factorise(coarse);
    fine = coarse;
  }
}

// A sawtooth cycle: the source goes straight down to the coarsest level, and each level on the way
// back starts from the one below and is smoothed.
void Multigrid::cycle(const PoissonView& finest) {
  PoissonView fine = finest;
  for (Level& level : levels_) {
    const PoissonView coarse = level.view(finest.scratch);
    for_each_cell(coarse.lattice,
                  [=, children = children_of(level, fine.lattice)] NIVIS_KERNEL(Cell cell) {
                    coarse.source[cell.at] = children.sum(fine.source, cell);
                  });
    fine = coarse;
  }
  std::fill_n(fine.solution, fine.lattice.stored_cells(), 0.0F);
  smooth(fine, 2 * sweeps);

  for (Index n = count_of(levels_) - 1; n >= 0; --n) {
    const PoissonView coarse = levels_[n].view(finest.scratch);
    fine = n > 0 ? levels_[n - 1].view(finest.scratch) : finest;
    const Index* parent_x = levels_[n].x.parent.data() + halo;
    const Index* parent_y = levels_[n].y.parent.data() + halo;
    const auto from_parent = [=] NIVIS_KERNEL(Cell cell) {
      return coarse.solution[coarse.lattice.cell(parent_x[cell.i], parent_y[cell.j], cell.k)];
    };
    smooth_from(fine, from_parent, sweeps);
  }
}

}  // namespace nivis::wind
