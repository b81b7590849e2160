#include "solver/drift/airborne.hpp"

namespace nivis::drift {
namespace {

constexpr Index contacts_per_task = 1024;
constexpr int most_sweeps = 40;
constexpr float tolerance = 2e-3F;

}  // namespace

void Airborne::assemble(bool lands, float guess) {
  const AirGrid& grid = *carriage_.flow->grid;
  const auto reach = [&](const Axis& axis, double low_m, double high_m, float heading) {
    const double inset_m = 0.25 * scene_grid_.cell_m;
    const Index low = axis.cell_at(static_cast<float>(low_m + inset_m));
    const Index high = axis.cell_at(static_cast<float>(high_m - inset_m));
    return heading >= 0 ? Reach{low, high - low + 1, 1} : Reach{high, high - low + 1, -1};
  };
  x_ = reach(grid.x_m, scene_grid_.west_m, scene_grid_.east_m(), carriage_.downwind.x);
  y_ = reach(grid.y_m, scene_grid_.south_m, scene_grid_.north_m(), carriage_.downwind.y);
  const Index levels = grid.lattice.nz;
  loss_m3_s_.resize(x_.count * y_.count * levels);
  inflow_kg_s_.assign(y_.count, 0);

  system_.resize(x_.count, y_.count, levels);
  for_each_range(y_.count, vector_lanes, [&](Index begin, Index end) {
    RowBalance row(carriage_, x_, y_, lands);
    for (Index k = 0; k < levels; ++k) {
      for (Index j = begin; j < end; ++j) {
        row.find(j, k);
        double entering_kg_s = 0;
        for (Index i = 0; i < x_.count; ++i) {
          const SweptSystem::Equation equation = row.equation(i);
          system_.store(system_.slot(i, j, k), equation, guess);
          loss_m3_s_[(j * levels + k) * x_.count + i] = row.loss_m3_s(i);
          entering_kg_s += equation.source;
        }
        inflow_kg_s_[j] += entering_kg_s;
      }
    }
  });
}

// Sweeps against the wind serve its eddies, and the diffusion upwind.
void Airborne::relax(const std::function<void()>& before_each_sweep) {
  for (int n = 0; n < most_sweeps; ++n) {
    before_each_sweep();
    if (n % 3 == 2) {
      system_.sweep_backward();
    } else if (system_.sweep_forward() < tolerance && n > 2) {
      return;
    }
  }
}

void Airborne::solve_falling(Carriage carriage) {
  carriage_ = std::move(carriage);
  assemble(true, 1);
  relax([] {});
}

// Into the first cell past the edge. Returns their sum.
double Airborne::release(std::span<const Launch> launches) {
  const AirGrid& grid = *carriage_.flow->grid;
  double total_kg_s = 0;
  for (const Launch& launch : launches) {
    total_kg_s += launch.kg_s;
    const Index own = grid.surface_cell[launch.site];
    if (own == AirGrid::no_cell) continue;
    const Index next = own + static_cast<Index>(launch.onward.x) +
                       static_cast<Index>(launch.onward.y) * grid.lattice.step_north();
    system_.source(slot_of(grid.volume_m3[next] > 0 ? next : own)) +=
        static_cast<float>(launch.kg_s);
  }
  return total_kg_s;
}

// Sites that share a cell share their mean saturation. Against the cell's one concentration, their
// own would dig a furrow along one side of every cell and heap a ridge along the other.
void Airborne::open_exchanges(std::span<const Contact> contacts, const Lifting& lifting) {
  exchanges_.resize(contacts.size());
  for_each_range(count_of(contacts), contacts_per_task, [&](Index begin, Index end) {
    for (Index n = begin; n < end; ++n) {
      const auto& [cell, sites, area_m2] = contacts[n];
      const auto slot = system_.slot(x_.number(cell.i), y_.number(cell.j), cell.k);
      float sum_kg_m3 = 0;
      for (const Index site : sites) sum_kg_m3 += lifting.saturation_kg_m3[site];
      exchanges_[n] = {slot, system_.own(slot), system_.source(slot),
                       sum_kg_m3 / static_cast<float>(sites.size())};
    }
  });
}

float Airborne::wanted_kg_m2s(const Exchange& exchange) const {
  return carriage_.fall_speed_m_s * (exchange.saturation_kg_m3 - system_.value(exchange.slot));
}

// A site that cannot give what the air now wants gives all it has, and takes nothing back.
void Airborne::exchange(std::span<const Contact> contacts, const Lifting& lifting) {
  for_each_range(count_of(contacts), contacts_per_task, [&](Index begin, Index end) {
    for (Index n = begin; n < end; ++n) {
      const Exchange& with = exchanges_[n];
      const float wanted = wanted_kg_m2s(with);
      float settling_m_s = 0;
      float starved_kg_m2s = 0;
      for (const Index site : contacts[n].sites) {
        const float supply_kg_m2s = lifting.supply_kg_m2s[site];
        settling_m_s += wanted > supply_kg_m2s ? 0 : carriage_.fall_speed_m_s;
        starved_kg_m2s += wanted > supply_kg_m2s ? supply_kg_m2s : 0;
      }
      system_.own(with.slot) = with.own + contacts[n].area_m2 * settling_m_s;
      system_.source(with.slot) =
          with.source +
          contacts[n].area_m2 * (starved_kg_m2s + settling_m_s * with.saturation_kg_m3);
    }
  });
}

Crossing Airborne::solve_lifted(Carriage carriage, const Lifting& lifting,
                                std::span<double> deposit_kg_m2s) {
  carriage_ = std::move(carriage);
  assemble(false, 0);
  const double launched_kg_s = release(lifting.launches);
  const double site_m2 = scene_grid_.cell_area_m2();
  const std::span<const Contact> contacts = contacts_.find(
      carriage_.flow->grid, x_, y_, count_of(deposit_kg_m2s), static_cast<float>(site_m2));
  open_exchanges(contacts, lifting);
  relax([&] { exchange(contacts, lifting); });

  for_each(count_of(deposit_kg_m2s), [=](Index site) { deposit_kg_m2s[site] = 0; });
  const Crossing landed_kg_s =
      sum_over_ranges(count_of(contacts), contacts_per_task, [&](Index begin, Index end) {
        Crossing sum_kg_s;
        for (Index n = begin; n < end; ++n) {
          const float wanted = wanted_kg_m2s(exchanges_[n]);
          for (const Index site : contacts[n].sites) {
            deposit_kg_m2s[site] = -math::min(wanted, lifting.supply_kg_m2s[site]);
            sum_kg_s.add(deposit_kg_m2s[site] * site_m2);
          }
        }
        return sum_kg_s;
      });

  // The sinks are scaled to the sources, so that what the solver leaves unsettled leaks nothing.
  double inflow_kg_s = 0;
  for (const double row_kg_s : inflow_kg_s_) inflow_kg_s += row_kg_s;
  const double lost_kg_s = loss_kg_s();
  const double sources_kg_s =
      inflow_kg_s + launched_kg_s + (landed_kg_s.gross - landed_kg_s.net) / 2;
  const double sinks_kg_s = lost_kg_s + (landed_kg_s.gross + landed_kg_s.net) / 2;
  const double sink_scale = sinks_kg_s > 0 ? sources_kg_s / sinks_kg_s : 0;
  const double source_scale = sinks_kg_s > 0 ? 1 : 0;
  for_each(count_of(deposit_kg_m2s), [=](Index site) {
    deposit_kg_m2s[site] *= deposit_kg_m2s[site] > 0 ? sink_scale : source_scale;
  });
  Crossing crossing;
  crossing.add(source_scale * inflow_kg_s);
  crossing.add(sinks_kg_s > 0 ? -sink_scale * lost_kg_s : -launched_kg_s);
  return crossing;
}

double Airborne::loss_kg_s() const {
  const Index levels = carriage_.flow->grid->lattice.nz;
  return sum_over_ranges(y_.count, vector_lanes, [&](Index begin, Index end) {
    double sum = 0;
    for (Index row = begin * levels; row < end * levels; ++row) {
      for (Index i = 0; i < x_.count; ++i) {
        sum += loss_m3_s_[row * x_.count + i] *
               system_.value(system_.slot(i, row / levels, row % levels));
      }
    }
    return sum;
  });
}

SweptSystem::Slot Airborne::slot_of(Index air_cell) const {
  const Cell cell = carriage_.flow->grid->lattice.locate(air_cell);
  return system_.slot(x_.number(cell.i), y_.number(cell.j), cell.k);
}

float Airborne::at_site(Index site) const {
  const Index cell = carriage_.flow->grid->surface_cell[site];
  return cell == AirGrid::no_cell ? 0 : system_.value(slot_of(cell));
}

float Airborne::at_point(Vec3 point_m) const {
  return system_.value(slot_of(carriage_.flow->grid->cell_at(point_m).at));
}

}  // namespace nivis::drift
