#include "solver/drift/saltation.hpp"

#include <algorithm>
#include <cmath>

#include "solver/drift/shelter.hpp"
#include "solver/grid/loops.hpp"

namespace nivis::drift {
namespace {

constexpr Index aloft = -3;         // in place of a neighbour: over a drop, into the air
constexpr float step_cells = 1.5F;  // a greater rise or fall at an object is a step
constexpr double lee_slope = 0.05;
constexpr int false_lee_cells = 10;  // how far a false crest at the edge slows the wind
constexpr int most_sweeps = 60;
constexpr double tolerance = 1e-4;

}  // namespace

Saltation::Saltation(const scene::Scene& scene, const Params& params)
    : scene_(scene),
      params_(params),
      routes_(scene.site_count()),
      in_kg_s_(scene.site_count()),
      out_kg_s_(scene.site_count()),
      imports_(scene.site_count()),
      stale_(scene.site_count()) {}

// Fluxes start at zero and only grow, and whatever leaves one site is entered at the next. So
// mass is conserved, and no site is overdrawn, wherever the iteration stops.
Crossing Saltation::solve(const SaltationInputs& inputs, Vec3 downwind) {
  auto edges_kg_s = sum_over_ranges(scene_.site_count(), loop_block, [&](Index begin, Index end) {
    Crossing imported;
    for (Index site = begin; site < end; ++site) {
      routes_[site] = route(inputs, site);
      imports_[site] = import_at(inputs, site);
      in_kg_s_[site] = imports_[site].kg_s;
      out_kg_s_[site] = 0;
      stale_[site] = static_cast<std::uint8_t>(inputs.supply_kg_m2s[site] > 0);
      imported.add(in_kg_s_[site]);
    }
    return imported;
  });

  // The first sweep follows the wind; the other three orders catch the eddies.
  for (int n = 0; n < most_sweeps; ++n) {
    if (!sweep(inputs, (downwind.x > 0) != (n % 2 == 1), (downwind.y > 0) != (n % 4 >= 2))) break;
  }

  launches_.clear();
  for (Index site = 0; site < scene_.site_count(); ++site) {
    if (out_kg_s_[site] == 0) continue;
    const auto& [to, width_m] = routes_[site];
    for (const int axis : {0, 1}) {
      const double kg_s = out_kg_s_[site] * width_m[axis] / (double{width_m[0]} + width_m[1]);
      if (to[axis] == scene::outside) edges_kg_s.add(-kg_s);
      if (to[axis] != aloft || kg_s == 0) continue;
      const Vec3 onward = axis == 0 ? Vec3{std::copysign(1.0F, inputs.heading_x[site]), 0, 0}
                                    : Vec3{0, std::copysign(1.0F, inputs.heading_y[site]), 0};
      launches_.push_back({site, onward, kg_s});
    }
  }
  return edges_kg_s;
}

float Saltation::flux_kg_ms(Index site) const {
  const auto [x_m, y_m] = routes_[site].width_m;
  return out_kg_s_[site] > 0 ? static_cast<float>(out_kg_s_[site] / (x_m + y_m)) : 0;
}

double Saltation::deposit_kg_m2s(Index site) const {
  return (in_kg_s_[site] - out_kg_s_[site]) / scene_.grid().cell_area_m2();
}

// A wall stops the part of the flux that runs against it, and so does a step up onto something else
// until the drift reaches it. A mere corner, as on a wall askew to the grid, only turns the grains.
// At a drop they fly on, and the air carries them.
Saltation::Route Saltation::route(const SaltationInputs& inputs, Index site) const {
  const auto cell_m = static_cast<float>(scene_.grid().cell_m);
  const auto surface_m = [&](Index s) {
    return scene_.surfaces.position_m[s].z + inputs.snow_depth_m[s];
  };
  const std::array heading{inputs.heading_x[site], inputs.heading_y[site]};
  const auto& neighbours = scene_.sites.neighbours[site];
  Route way{{neighbours[scene::along_x(heading[0])], neighbours[scene::along_y(heading[1])]}, {}};
  const auto rise_cells = [&](Index to) {
    const bool on_ground = site < scene_.column_count() && to < scene_.column_count();
    return to >= 0 && !on_ground ? (surface_m(to) - surface_m(site)) / cell_m : 0;
  };
  const auto blocks = [&](Index to) {
    return to == scene::wall || rise_cells(to) > step_cells ||
           (to >= 0 && is_full(scene_, to, inputs.snow_depth_m[to]));
  };
  for (const int axis : {0, 1}) {
    way.width_m[axis] = blocks(way.to[axis]) ? 0 : cell_m * std::abs(heading[axis]);
    if (rise_cells(way.to[axis]) < -step_cells) way.to[axis] = aloft;
  }
  const int open = way.width_m[0] > 0 ? 0 : 1;
  if (way.width_m[open] > 0 && way.width_m[1 - open] == 0 &&
      !blocks(neighbours[scene::diagonal(heading[0], heading[1])]))
    way.width_m[open] = cell_m;
  return way;
}

// The wind knows no ground beyond the scene, so an edge from which the ground falls away is a crest
// to it. The real slope most likely goes on rising, and brings no more than it carries inside.
float Saltation::upwind_limit_kg_ms(std::span<const float> limit_kg_ms, Index edge,
                                    Index inward) const {
  const Field<Vec3>& position_m = scene_.surfaces.position_m;
  float least_kg_ms = limit_kg_ms[edge];
  Index site = edge;
  for (int cells = 1; cells <= false_lee_cells; ++cells) {
    site = scene_.sites.neighbours[site][inward];
    if (site < 0 || site >= scene_.column_count()) break;
    if (position_m[edge].z - position_m[site].z < lee_slope * cells * scene_.grid().cell_m) break;
    least_kg_ms = std::min(least_kg_ms, limit_kg_ms[site]);
  }
  return least_kg_ms;
}

// Over the upwind edges comes what the wind can erode, while the snowfield beyond has any.
Saltation::Import Saltation::import_at(const SaltationInputs& inputs, Index site) const {
  const auto& neighbours = scene_.sites.neighbours[site];
  const float x = inputs.heading_x[site];
  const float y = inputs.heading_y[site];
  const float open_x = neighbours[scene::along_x(-x)] == scene::outside ? std::abs(x) : 0;
  const float open_y = neighbours[scene::along_y(-y)] == scene::outside ? std::abs(y) : 0;
  const double open_share = open_x + open_y;
  if (open_share == 0) return {};
  const Index inward = open_x > open_y ? scene::along_x(x) : scene::along_y(y);
  const auto fed_kg_ms = [&](std::span<const float> limit_kg_ms, float supply_kg_m2s) {
    return std::min(open_share * upwind_limit_kg_ms(limit_kg_ms, site, inward),
                    supply_kg_m2s * params_.upwind_fetch_m);
  };
  const float supply_kg_m2s = inputs.upwind_supply_kg_m2s[site];
  const double kg_ms = std::max(
      fed_kg_ms(inputs.eroding_kg_ms, supply_kg_m2s),
      fed_kg_ms(inputs.carrying_kg_ms, std::min(inputs.loose_kg_m2s[site], supply_kg_m2s)));
  if (kg_ms == 0) return {};
  return {scene_.grid().cell_m * kg_ms,
          upwind_limit_kg_ms(inputs.carrying_kg_ms, site, inward) / inputs.carrying_kg_ms[site]};
}

// Returns whether any flux changed.
bool Saltation::sweep(const SaltationInputs& inputs, bool eastward, bool northward) {
  const PlanGrid& grid = scene_.grid();
  bool changed = false;
  for (Index j = 0; j < grid.ny; ++j) {
    for (Index i = 0; i < grid.nx; ++i) {
      const Index column =
          grid.column(eastward ? i : grid.nx - 1 - i, northward ? j : grid.ny - 1 - j);
      for (Index site = column; site != scene::none; site = scene_.sites.above[site]) {
        if (stale_[site] != 0) changed |= update(inputs, site);
      }
    }
  }
  return changed;
}

// The relaxation is taken implicitly over the cell, so it holds for cells of any size.
bool Saltation::update(const SaltationInputs& inputs, Index site) {
  stale_[site] = 0;
  const auto& [to, widths_m] = routes_[site];
  const double width_m = double{widths_m[0]} + widths_m[1];
  if (width_m == 0) return false;
  const double area_m2 = scene_.grid().cell_area_m2();
  const double path_m = area_m2 / width_m;
  const double in_kg_s = in_kg_s_[site];
  const auto lifted_kg_s = [&](float limit_kg_ms, float supply_kg_m2s) {
    const double lack_kg_s = std::max(limit_kg_ms * width_m - in_kg_s, 0.0);
    return std::min(lack_kg_s * path_m / (path_m + params_.erosion_length_m),
                    supply_kg_m2s * area_m2);
  };
  const double surplus_kg_s = std::max(in_kg_s - inputs.carrying_kg_ms[site] * width_m, 0.0);
  const double gain_kg_s =
      std::max(lifted_kg_s(inputs.eroding_kg_ms[site], inputs.supply_kg_m2s[site]),
               lifted_kg_s(inputs.carrying_kg_ms[site], inputs.loose_kg_m2s[site]));
  const double out_kg_s =
      in_kg_s + gain_kg_s - surplus_kg_s * path_m / (path_m + inputs.settling_m[site]);

  const double rise_kg_s = out_kg_s - out_kg_s_[site];
  constexpr double negligible_kg_ms = 1e-9;
  if (rise_kg_s <= tolerance * out_kg_s + negligible_kg_ms * width_m) return false;
  out_kg_s_[site] = out_kg_s;
  for (const int axis : {0, 1}) {
    if (to[axis] < 0 || widths_m[axis] == 0) continue;
    in_kg_s_[to[axis]] += rise_kg_s * widths_m[axis] / width_m;
    stale_[to[axis]] = 1;
  }
  return true;
}

}  // namespace nivis::drift
