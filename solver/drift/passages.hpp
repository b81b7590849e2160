// What passes between the air's cells, for the equation in airborne.hpp. Both cells of a face work
// out the same passage, so mass is conserved.
#pragma once
#include <functional>
#include <memory>

#include "solver/drift/swept_system.hpp"
#include "solver/grid/air_flow.hpp"

namespace nivis::drift {

struct Carriage {
  std::shared_ptr<const AirFlow> flow;
  float speed_m_s = 0;  // at the station
  Vec3 downwind;        // its broad direction
  float fall_speed_m_s = 0;
  float sublimation_per_s = 0;
  // c on the floor, where air enters at this point. Without it, all air enters with c = 1.
  std::function<float(Vec3)> at_edge_kg_m3;
};

// The air's cells over the scene along one axis, numbered with the wind.
struct Reach {
  Index first = 0;
  Index count = 0;
  Index step = 1;

  [[nodiscard]] Index cell(Index n) const { return first + step * n; }
  [[nodiscard]] Index number(Index cell) const {
    return math::clamp((cell - first) * step, 0, count - 1);
  }
  [[nodiscard]] Index lowest() const { return math::min(first, cell(count - 1)); }
};

// What settles in through a cell's top and finds no way out through its bottom has landed.
inline float landing_area_m2(const AirGrid& grid, Index cell) {
  return math::max(grid.area_z_m2[cell + grid.lattice.step_up()] - grid.area_z_m2[cell], 0.0F);
}

// The balances of a row of cells along x, worked out together. Holds a reference to the carriage.
class RowBalance {
 public:
  // With `lands`, what settles on a solid leaves the air.
  RowBalance(const Carriage& carriage, Reach x, Reach y, bool lands);

  // All are numbered with the wind.
  void find(Index j, Index k);
  [[nodiscard]] SweptSystem::Equation equation(Index i) const;
  // Out of the scene and to vapour, over the cell's c.
  [[nodiscard]] float loss_m3_s(Index i) const { return terms_[loss][along_row(i)]; }

  enum Term { own, loss, inflow, west, east, south, north, below, above, terms };

 private:
  [[nodiscard]] Index along_row(Index i) const { return x_.cell(i) - x_.lowest(); }
  [[nodiscard]] float outside_kg_m3(Index i, Index j, Index k) const;

  const Carriage& carriage_;
  Reach x_;
  Reach y_;
  bool lands_;
  Field<float> gap_x_m_;  // between the centres beside each face; zero at the scene's edge
  std::array<Field<float>, terms> terms_;  // in m3/s; the inflow in kg/s
};

inline SweptSystem::Equation RowBalance::equation(Index i) const {
  const auto term = [this, n = along_row(i)](Term which) { return terms_[which][n]; };
  const bool eastward = x_.step > 0;
  const bool northward = y_.step > 0;
  return {.own = term(own),
          .source = term(inflow),
          .before_i = term(eastward ? west : east),
          .after_i = term(eastward ? east : west),
          .before_j = term(northward ? south : north),
          .after_j = term(northward ? north : south),
          .below = term(below),
          .above = term(above)};
}

}  // namespace nivis::drift
