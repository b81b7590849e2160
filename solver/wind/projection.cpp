#include "solver/wind/projection.hpp"

namespace nivis::wind {
namespace {

// The share of a correction that the pressure takes. Sloping levels can double its true effect.
constexpr float pressure_relaxation = 0.8F;

// The upward speed of air that just follows the level through a bottom face.
template <Direction D>
NIVIS_KERNEL float climb_m_s(const Views& views, Cell cell) {
  const DomainView& domain = views.domain;
  const auto round_face = [c = cell.at, s = domain.stride<D>(),
                           z = domain.stride<up>()](auto value) {
    return (value(c) + value(c + s)) + (value(c - z) + value(c + s - z));
  };
  const float speed_m_s = round_face([&views](Index n) { return views.flux_m3_s<D>(n); }) /
                          (round_face([&domain](Index n) { return domain.area_m2[D][n]; }) + tiny);
  return domain.edge_tilt[cell.k] * domain.slope[D][cell.column] * speed_m_s;
}

NIVIS_KERNEL float climb_m_s(const Views& views, Cell cell) {
  return climb_m_s<east>(views, cell) + climb_m_s<north>(views, cell);
}

// The flux that a unit of pressure drives through a face in one step.
template <Direction D>
NIVIS_KERNEL float conductance_m_s(const Views& views, Cell cell) {
  const DomainView& domain = views.domain;
  const Index c = cell.at;
  const float* rate_1_s = views.air.step_rate_1_s;
  const float open = 2 * domain.area_m2[D][c] * domain.inverse_gap_1_m<D>(cell) /
                     (rate_1_s[c] + rate_1_s[c - domain.stride<D>()] + tiny);
  if constexpr (D == up) return open * domain.steepness(cell, domain.edge_tilt[cell.k]);
  return domain.is_inner_face<D>(c) ? open : 0;
}

template <Direction D>
NIVIS_KERNEL float flux_change_m3_s(const PoissonView& poisson, const DomainView& domain, Index c) {
  return poisson.conductance[D][c] *
         (poisson.solution[c - domain.stride<D>()] - poisson.solution[c]);
}

auto find_flux_up(const Views& views) {
  return [views] NIVIS_KERNEL(Cell cell) {
    views.air.flux_up_m3_s[cell.at] =
        views.domain.area_m2[up][cell.at] *
        (views.air.velocity_m_s[up][cell.at] - climb_m_s(views, cell));
  };
}

auto find_conductances(const Views& views, const PoissonView& poisson) {
  return [views, poisson] NIVIS_KERNEL(Cell cell) {
    poisson.conductance[east][cell.at] = conductance_m_s<east>(views, cell);
    poisson.conductance[north][cell.at] = conductance_m_s<north>(views, cell);
    poisson.conductance[up][cell.at] = conductance_m_s<up>(views, cell);
  };
}

auto find_divergence(const Views& views, const PoissonView& poisson) {
  return [views, source = poisson.source] NIVIS_KERNEL(Cell cell) {
    const Index c = cell.at;
    const DomainView& domain = views.domain;
    const float inflow_m3_s =
        (views.flux_m3_s<east>(c) - views.flux_m3_s<east>(c + 1)) +
        (views.flux_m3_s<north>(c) - views.flux_m3_s<north>(c + domain.stride<north>())) +
        (views.flux_m3_s<up>(c) - views.flux_m3_s<up>(c + domain.stride<up>()));
    source[c] = domain.volume_m3[c] > 0 ? inflow_m3_s : 0;
  };
}

// Sums kernel(c) over the slabs of real cells.
template <class Kernel>
double sum_over_slabs(Lattice lattice, Kernel kernel) {
  const Index first = Lattice::halo * lattice.step_north();
  return sum_of(lattice.ny * lattice.step_north(),
                [=] NIVIS_KERNEL(Index n) { return kernel(first + n); });
}

// The multiple of the solution that leaves the least error, in the norm of the equations. With
// it no cycle can do harm, even where coarse levels misjudge a thin wall or a narrow gap.
float best_multiple(const PoissonView& poisson, const DomainView& domain) {
  const float* x = poisson.solution;
  const double work = sum_over_slabs(
      poisson.lattice, [=] NIVIS_KERNEL(Index c) { return x[c] * poisson.source[c]; });
  const double energy = sum_over_slabs(poisson.lattice, [=] NIVIS_KERNEL(Index c) {
    return poisson.conductance[east][c] * math::square(x[c] - x[c - 1]) +
           poisson.conductance[north][c] * math::square(x[c] - x[c - domain.stride<north>()]) +
           poisson.conductance[up][c] * math::square(x[c] - x[c - domain.stride<up>()]);
  });
  return energy > 0 ? static_cast<float>(work / energy) : 0;
}

}  // namespace

Projection::Projection(const Domain& domain, Stencil& stencil, Air& air)
    : views_{DomainView(domain), AirView(air)},
      poisson_{.lattice = stencil.lattice,
               .conductance = {stencil.west.data(), stencil.south.data(), stencil.below.data()},
               .source = stencil.source.data(),
               .solution = stencil.east.data(),
               .inverse_pivot = stencil.north.data(),
               .scratch = stencil.scratch.data()},
      multigrid_(*domain.grid) {}

void Projection::update_flux_up() { for_each_face(poisson_.lattice, find_flux_up(views_)); }

void Projection::update_upward_velocity() {
  for_each_face(poisson_.lattice, [views = views_] NIVIS_KERNEL(Cell cell) {
    views.air.velocity_m_s[up][cell.at] =
        views.air.flux_up_m3_s[cell.at] / (views.domain.area_m2[up][cell.at] + tiny) +
        climb_m_s(views, cell);
  });
}

void Projection::prepare() {
  for_each_face(poisson_.lattice, find_flux_up(views_), find_conductances(views_, poisson_),
                find_divergence(views_, poisson_));
  Multigrid::factorise(poisson_);
  if (!coarse_levels_current_) multigrid_.coarsen(poisson_);
  coarse_levels_current_ = true;
}

void Projection::correct(float pressure_share) {
  multigrid_.cycle(poisson_);
  const float multiple = best_multiple(poisson_, views_.domain);
  for_each_face(poisson_.lattice, [=, views = views_, poisson = poisson_] NIVIS_KERNEL(Cell cell) {
    const Index c = cell.at;
    const DomainView& domain = views.domain;
    views.air.velocity_m_s[east][c] +=
        multiple * flux_change_m3_s<east>(poisson, domain, c) / (domain.area_m2[east][c] + tiny);
    views.air.velocity_m_s[north][c] +=
        multiple * flux_change_m3_s<north>(poisson, domain, c) / (domain.area_m2[north][c] + tiny);
    views.air.flux_up_m3_s[c] += multiple * flux_change_m3_s<up>(poisson, domain, c);
    const float rise_m2_s2 = pressure_share * multiple * poisson.solution[c];
    views.air.pressure_m2_s2[c] += domain.volume_m3[c] > 0 ? rise_m2_s2 : 0;
  });
}

void Projection::start() {
  prepare();
  correct(0);
  update_upward_velocity();
}

void Projection::step() {
  prepare();
  correct(pressure_relaxation);
  update_upward_velocity();
}

void Projection::finish() {
  constexpr int most_cycles = 40;
  constexpr double tolerance = 1e-5;  // of the flux through a cell, as a root mean square
  prepare();
  for (int cycle = 0; cycle < most_cycles; ++cycle) {
    const double squares = sum_over_slabs(
        poisson_.lattice, [views = views_, source = poisson_.source] NIVIS_KERNEL(Index c) {
          // What a wind of unit speed would carry through it.
          const float through_m3_s = views.domain.area_m2[east][c] +
                                     views.domain.area_m2[east][c + 1] +
                                     views.domain.area_m2[north][c] + views.domain.area_m2[up][c];
          return through_m3_s > 0 ? math::square(source[c] / through_m3_s) : 0;
        });
    if (squares < tolerance * tolerance * poisson_.lattice.real_cells()) break;
    correct(0);
    for_each_cell(poisson_.lattice, find_divergence(views_, poisson_));
  }
  update_upward_velocity();
}

}  // namespace nivis::wind
