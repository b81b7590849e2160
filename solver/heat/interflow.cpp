#include "solver/heat/interflow.hpp"

#include <algorithm>
#include <utility>

#include "solver/heat/plane.hpp"
#include "solver/heat/soil_cell.hpp"

namespace nivis::heat {
namespace {

using column::lanes;

// Between the 0.08 m of structured soils and the 0.25 m of fine ones (Elrick et al. 1989).
constexpr float capillary_length_m = 0.15F;
// With less of its drainable pores filled, a soil has under a thousandth of its conductivity.
constexpr float least_moving_share = 0.03F;
// Water creeps far slower than this, so it need not be moved before it could have crossed a cell.
constexpr float pace_m_s = 2.0F / 3600;
constexpr float longest_wait_s = 5 * 3600;  // does not beat with the daily melt

struct Planes {
  float* drive_kg_m;  // K times the step and the thickness
  float* room_kg_m2;  // for each of the four neighbours
  float* liquid_J_kg;
  float* east_kg_m2;
  float* north_kg_m2;
};

NIVIS_VECTORISED bool has_moving_water(const column::State& state, Index layer) {
  for (Index b = 0; b < state.ground_blocks(); ++b) {
    const BlockSetting& setting = state.settings[b];
    const column::Solid& solid = setting.solid;
    Lanes<float> moving_kg_m2;
    each_lane([&](Index lane) {
      const float still_kg_m3 =
          math::lerp(solid.retained_kg_m3[lane], solid.pore_kg_m3[lane], least_moving_share);
      const float excess_kg_m2 = static_cast<float>(state.blocks[b].skin[layer].water_kg_m2[lane]) -
                                 still_kg_m3 * setting.skin_thickness_m[layer][lane];
      moving_kg_m2[lane] = excess_kg_m2 * solid.infiltration_kg_m2s[lane];
    });
    if (column::any_positive(moving_kg_m2)) return true;
  }
  return false;
}

// K is that of the drainage downward. A column gives away at most half of its excess in a step,
// which keeps small cells stable.
NIVIS_VECTORISED void gather(const column::State& state, Index layer, float dt_s,
                             const float* all_ways_per_m, Planes planes) {
  for (Index b = 0; b < state.ground_blocks(); ++b) {
    const column::Solid& solid = state.settings[b].solid;
    each_lane([&](Index lane) {
      const Index c = b * lanes + lane;
      const SoilCell cell(state.settings[b], state.blocks[b], layer, lane);
      const float retained_kg_m2 = solid.retained_kg_m3[lane] * cell.thickness_m;
      const float pores_kg_m2 = solid.pore_kg_m3[lane] * cell.thickness_m;
      const float excess_kg_m2 =
          math::clamp(cell.water_kg_m2 - retained_kg_m2, 0.0F, cell.liquid_kg_m2());
      const float drive_kg_m = solid.infiltration_kg_m2s[lane] * dt_s * cell.thickness_m *
                               math::square(excess_kg_m2 / (pores_kg_m2 - retained_kg_m2 + 1e-3F));
      planes.drive_kg_m[c] =
          drive_kg_m * excess_kg_m2 / (excess_kg_m2 + 2 * drive_kg_m * all_ways_per_m[c] + tiny);
      planes.room_kg_m2[c] = 0.25F * math::max(pores_kg_m2 - cell.water_kg_m2, 0.0F);
      planes.liquid_J_kg[c] = cell.liquid_J_kg();
    });
  }
}

NIVIS_VECTORISED void find_flow(const Interflow::Links& links, Index stride, Planes planes,
                                float* flow_kg_m2) {
  const float* on_per_m = links.on_per_m.data();
  const float* back_per_m = links.back_per_m.data();
  const Index count = count_of(links.on_per_m);
#pragma omp simd
  for (Index c = 0; c < count; ++c) {
    flow_kg_m2[c] = math::clamp(
        on_per_m[c] * planes.drive_kg_m[c] - back_per_m[c] * planes.drive_kg_m[c + stride],
        -planes.room_kg_m2[c], planes.room_kg_m2[c + stride]);
  }
}

// Water carries the heat of the column that it leaves.
NIVIS_VECTORISED void apply_flow(Index layer, Index nx, Planes planes, column::State& state) {
  const auto heat_J_m2 = [=](const float* flow_kg_m2, Index from, Index to) {
    return double{math::max(flow_kg_m2[from], 0.0F)} * planes.liquid_J_kg[from] +
           double{math::min(flow_kg_m2[from], 0.0F)} * planes.liquid_J_kg[to];
  };
  const float* east = planes.east_kg_m2;
  const float* north = planes.north_kg_m2;
  for (Index b = 0; b < state.ground_blocks(); ++b) {
    column::SkinLayer& skin = state.blocks[b].skin[layer];
    each_lane([&](Index lane) {
      const Index c = b * lanes + lane;
      skin.water_kg_m2[lane] +=
          (double{east[c - 1]} - east[c]) + (double{north[c - nx]} - north[c]);
      skin.enthalpy_J_m2[lane] += (heat_J_m2(east, c - 1, c) - heat_J_m2(east, c, c + 1)) +
                                  (heat_J_m2(north, c - nx, c) - heat_J_m2(north, c, c + nx));
    });
  }
}

}  // namespace

Interflow::Interflow(const scene::Scene& scene, const column::State& state)
    : nx_(scene.grid().nx),
      interval_s_(std::min(static_cast<float>(scene.grid().cell_m) / pace_m_s, longest_wait_s)),
      all_ways_per_m_(state.ground_blocks() * lanes) {
  const auto cell_m = static_cast<float>(scene.grid().cell_m);
  const auto permeable = [&](Index c) {
    return state.settings[c / lanes].solid.infiltration_kg_m2s[c % lanes] > 0;
  };
  const auto link = [&](Index from, Index to, Links& links) {
    if (!permeable(from) || !permeable(to)) return;
    const float drop_m = scene.layout.terrain.z_m[from] - scene.layout.terrain.z_m[to];
    const float per_distance_squared = 1 / (cell_m * cell_m + drop_m * drop_m);
    links.on_per_m[from] = (capillary_length_m + math::max(drop_m, 0.0F)) * per_distance_squared;
    links.back_per_m[from] = (capillary_length_m + math::max(-drop_m, 0.0F)) * per_distance_squared;
    all_ways_per_m_[from] += links.on_per_m[from];
    all_ways_per_m_[to] += links.back_per_m[from];
    has_links_ = true;
  };
  east_ = north_ = {all_ways_per_m_, all_ways_per_m_};
  for (Index c = 0; c < state.columns; ++c) {
    if (c % nx_ + 1 < nx_) link(c, c + 1, east_);
    if (c + nx_ < state.columns) link(c, c + nx_, north_);
  }
}

void Interflow::step(float dt_s, column::State& state) const {
  state.interflow_wait_s += dt_s;
  if (!has_links_ || state.interflow_wait_s < interval_s_) return;
  dt_s = static_cast<float>(std::exchange(state.interflow_wait_s, 0));
  const Index count = count_of(all_ways_per_m_);
  for_each_range(column::skin_layers, blocks_in(4 * loop_block, count),
                 [&](Index begin, Index end) {
                   thread_local std::array<Plane, 5> scratch;
                   const auto plane = [&](Index n) {
                     return scratch[n].prepare(count, blocks_in(nx_, lanes) * lanes);
                   };
                   for (Index layer = begin; layer < end; ++layer) {
                     if (!has_moving_water(state, layer)) continue;
                     const Planes planes{plane(0), plane(1), plane(2), plane(3), plane(4)};
                     gather(state, layer, dt_s, all_ways_per_m_.data(), planes);
                     find_flow(east_, 1, planes, planes.east_kg_m2);
                     find_flow(north_, nx_, planes, planes.north_kg_m2);
                     apply_flow(layer, nx_, planes, state);
                   }
                 });
}

}  // namespace nivis::heat
