#include "solver/drift/passages.hpp"

#include <cmath>

namespace nivis::drift {
namespace {

// Air is saturated at the snow's surface, and as dry as measured from this height.
constexpr float dry_height_m = 2;

// Across a face, in m3/s: the factors of the cell's own c and of its neighbour's.
struct Passage {
  float leaves = 0;
  float arrives = 0;
};

// Upwind advection, with diffusion weakened by Patankar's (1980) power law. That is nearly exact
// for steady flow along a line, and so gives the Rouse profile even on coarse levels.
NIVIS_KERNEL Passage passage(float outflow_m3_s, float conductance_m3_s) {
  const float peclet = std::abs(outflow_m3_s) / math::max(conductance_m3_s, 1e-20F);
  const float weight = math::max(1 - 0.1F * peclet, 0.0F);
  const float mixing = conductance_m3_s * weight * math::square(math::square(weight));
  return {mixing + math::max(outflow_m3_s, 0.0F), mixing + math::max(-outflow_m3_s, 0.0F)};
}

// Nearly the logarithmic mean, which is exact where viscosity rises in step with height.
NIVIS_KERNEL float between_m2_s(float first, float second) {
  return (first + second + 4 * std::sqrt(first * second)) * (1.0F / 6);
}

// Between the centres beside the low face of cell n; zero outside the cells from `low` to `high`.
float gap_across(const Axis& axis, Index n, Index low, Index high) {
  return n > low && n <= high ? axis.centre(n) - axis.centre(n - 1) : 0;
}

// Not `omp simd`, under which GCC keeps a kernel's small structs in memory.
template <class Kernel>
NIVIS_VECTORISED void run_along_row(Index count, Kernel kernel) {
#if !defined(__clang__)
#pragma GCC ivdep
#endif
  for (Index n = 0; n < count; ++n) kernel(n);
}

}  // namespace

RowBalance::RowBalance(const Carriage& carriage, Reach x, Reach y, bool lands)
    : carriage_(carriage), x_(x), y_(y), lands_(lands) {
  for (Field<float>& term : terms_) term.resize(x.count);
  for (Index n = x.lowest(); n <= x.lowest() + x.count; ++n)
    gap_x_m_.push_back(
        gap_across(carriage.flow->grid->x_m, n, x.lowest(), x.lowest() + x.count - 1));
}

void RowBalance::find(Index j, Index k) {
  const AirFlow& flow = *carriage_.flow;
  const AirGrid& grid = *flow.grid;
  j = y_.cell(j);
  const Cell first = grid.lattice.locate(x_.lowest(), j, k);
  const auto row = [&](const Field<float>& field) { return &field[first.at]; };
  const auto gap_y_m = [&](Index n) {
    return gap_across(grid.y_m, n, y_.lowest(), y_.lowest() + y_.count - 1);
  };
  const auto gap_z = [&](Index n) { return gap_across(grid.levels, n, 0, grid.lattice.nz - 1); };
  std::array<float*, terms> out{};
  for (std::size_t term = 0; term < terms; ++term) out[term] = terms_[term].data();

  run_along_row(
      x_.count,
      [out, speed = carriage_.speed_m_s, fall = carriage_.fall_speed_m_s,
       landing = lands_ ? carriage_.fall_speed_m_s : 0, drying = carriage_.sublimation_per_s,
       flux_x = row(flow.flux_x_m3_s), flux_y = row(flow.flux_y_m3_s),
       flux_z = row(flow.flux_z_m3_s), area_x = row(grid.area_x_m2), area_y = row(grid.area_y_m2),
       area_z = row(grid.area_z_m2), volume = row(grid.volume_m3),
       viscosity = row(flow.eddy_viscosity_m2_s), floor = &grid.floor_m[first.column],
       top_m = grid.top_m, level = grid.levels.centre(k), gap_x = gap_x_m_.data(),
       gap_south = gap_y_m(j), gap_north = gap_y_m(j + 1), gap_below = gap_z(k),
       gap_above = gap_z(k + 1), ahead = grid.lattice.step_north(), up = grid.lattice.step_up(),
       open_below = k > 0 ? 1.0F : 0.0F](Index n) {
        const float in_air = volume[n] > 0 ? 1 : 0;
        const float depth_m = top_m - floor[n];
        float passed_m3_s = 0;
        float entering_m3_s = 0;
        float lost_m3_s = drying * volume[n] * math::min(level * depth_m / dry_height_m, 1.0F);
        // Returns the factor of the neighbour's c. A gap of zero marks a face to the air outside.
        const auto cross = [&](Index offset, float outflow_m3_s, float area_m2, float gap_m) {
          const float inside = gap_m > 0 ? in_air : 0;
          const float mixing_m2_s = speed * between_m2_s(viscosity[n], viscosity[n + offset]);
          const Passage both =
              passage(outflow_m3_s, inside * mixing_m2_s * area_m2 / math::max(gap_m, 1e-9F));
          passed_m3_s += inside * both.leaves;
          lost_m3_s += (in_air - inside) * both.leaves;
          entering_m3_s += (in_air - inside) * both.arrives;
          return inside * both.arrives;
        };
        out[west][n] = cross(-1, -speed * flux_x[n], area_x[n], gap_x[n]);
        out[east][n] = cross(1, speed * flux_x[n + 1], area_x[n + 1], gap_x[n + 1]);
        out[south][n] = cross(-ahead, -speed * flux_y[n], area_y[n], gap_south);
        out[north][n] = cross(ahead, speed * flux_y[n + ahead], area_y[n + ahead], gap_north);
        out[below][n] = cross(-up, open_below * (fall * area_z[n] - speed * flux_z[n]), area_z[n],
                              gap_below * depth_m);
        out[above][n] = cross(up, speed * flux_z[n + up] - fall * area_z[n + up], area_z[n + up],
                              gap_above * depth_m);
        const float landed_m3_s = landing * math::max(area_z[n + up] - area_z[n], 0.0F);
        out[own][n] = math::max(passed_m3_s + lost_m3_s + landed_m3_s + (1 - in_air), 1e-12F);
        out[loss][n] = lost_m3_s;
        out[inflow][n] = entering_m3_s;
      });

  for (Index n = 0; carriage_.at_edge_kg_m3 && n < x_.count; ++n) {
    if (out[inflow][n] > 0) out[inflow][n] *= outside_kg_m3(x_.lowest() + n, j, k);
  }
}

// Lifted snow enters with the profile in which settling and mixing balance on these very levels.
// Any other would scour or bury the upwind edge while it adjusted.
float RowBalance::outside_kg_m3(Index i, Index j, Index k) const {
  const AirGrid& grid = *carriage_.flow->grid;
  const float* viscosity_m2_s = &carriage_.flow->eddy_viscosity_m2_s[grid.lattice.cell(i, j, 0)];
  const Index up = grid.lattice.step_up();
  float concentration_kg_m3 = carriage_.at_edge_kg_m3(grid.centre_m(i, j, 0));
  for (Index n = 0; n < k && concentration_kg_m3 > 0; ++n) {
    const float gap_m = (grid.levels.centre(n + 1) - grid.levels.centre(n)) * grid.depth_m(i, j);
    const float mixing_m2_s =
        carriage_.speed_m_s * between_m2_s(viscosity_m2_s[n * up], viscosity_m2_s[(n + 1) * up]);
    const Passage upward = passage(-carriage_.fall_speed_m_s, mixing_m2_s / gap_m);
    concentration_kg_m3 *= upward.leaves / upward.arrives;
  }
  return concentration_kg_m3;
}

}  // namespace nivis::drift
