// The air that parcels fly through: the wind and the distance to solids, on cubic cells that fill a
// box. A parcel finds its cell here by a multiplication, where the wind's own grid needs a search.
#pragma once
#include <array>
#include <functional>

#include "solver/scene/mesh.hpp"

namespace nivis::flakes {

struct LocalAir {
  Vec3 wind_m_s;
  float turbulent_energy_m2_s2 = 0;
  float eddy_viscosity_m2_s = 0;
};

// At a corner of the cells.
struct alignas(16) AirNode {
  Vec3 wind_m_s;
  float gust_m_s = 0;  // standard deviation of each component
};

struct AirCell {
  float forgetting_per_s = 0;  // 1 / T, the rate at which a gust is forgotten
  // From the cell's sides to the nearest solid, at least; negative if one may be in the cell.
  float clearance_m = 0;
};

struct AirSample {
  Vec3 wind_m_s;
  float gust_m_s = 0;
  Vec3 gust_gradient_per_s;
  float forgetting_per_s = 0;
  float clearance_m = 0;  // from the point itself
};

// What kernels hold. A cell has the number of its lowest corner.
struct AirView {
  const AirNode* nodes = nullptr;
  const AirCell* cells = nullptr;
  Vec3 low_m;
  float cell_m = 1;
  std::array<Index, 3> count{};  // of cells

  [[nodiscard]] constexpr Index step_north() const { return count[0] + 1; }
  [[nodiscard]] constexpr Index step_up() const { return step_north() * (count[1] + 1); }
  [[nodiscard]] constexpr Index number(Index i, Index j, Index k) const {
    return i + j * step_north() + k * step_up();
  }

  // Trilinear. The point must be in the box.
  [[nodiscard]] NIVIS_KERNEL AirSample at(Vec3 point_m) const {
    const float per_m = 1 / cell_m;
    const Vec3 place = per_m * (point_m - low_m);
    const Index i = math::min(static_cast<Index>(place.x), count[0] - 1);
    const Index j = math::min(static_cast<Index>(place.y), count[1] - 1);
    const Index k = math::min(static_cast<Index>(place.z), count[2] - 1);
    const Vec3 in =
        place - Vec3{static_cast<float>(i), static_cast<float>(j), static_cast<float>(k)};
    const Index cell = number(i, j, k);

    const auto mix = [](AirNode a, AirNode b, float share) {
      return AirNode{a.wind_m_s + share * (b.wind_m_s - a.wind_m_s),
                     math::lerp(a.gust_m_s, b.gust_m_s, share)};
    };
    const auto upward = [&](Index n) { return mix(nodes[n], nodes[n + step_up()], in.z); };
    const AirNode south_west = upward(cell);
    const AirNode south_east = upward(cell + 1);
    const AirNode north_west = upward(cell + step_north());
    const AirNode north_east = upward(cell + step_north() + 1);
    const AirNode west = mix(south_west, north_west, in.y);
    const AirNode east = mix(south_east, north_east, in.y);
    const AirNode here = mix(west, east, in.x);

    const auto rise = [&](Index n) { return nodes[n + step_up()].gust_m_s - nodes[n].gust_m_s; };
    const auto row_rise = [&](Index n) { return math::lerp(rise(n), rise(n + 1), in.x); };
    const Vec3 change{east.gust_m_s - west.gust_m_s,
                      math::lerp(north_west.gust_m_s - south_west.gust_m_s,
                                 north_east.gust_m_s - south_east.gust_m_s, in.x),
                      math::lerp(row_rise(cell), row_rise(cell + step_north()), in.y)};

    const auto to_side = [](float share) { return math::min(share, 1 - share); };
    const float inset = math::min(to_side(in.x), math::min(to_side(in.y), to_side(in.z)));
    return {here.wind_m_s, here.gust_m_s, per_m * change, cells[cell].forgetting_per_s,
            cells[cell].clearance_m + inset * cell_m};
  }
};

class AirBox {
 public:
  // Cells are no finer than `finest_m`, and coarser if there would be too many.
  AirBox(const scene::Bounds& box, float finest_m, const scene::TriangleMesh& solids,
         const std::function<LocalAir(Vec3)>& air_at);

  [[nodiscard]] AirView view() const;
  // Wind and one standard deviation of the gusts.
  [[nodiscard]] float top_speed_m_s() const { return top_speed_m_s_; }

 private:
  void mark_cells_touching(std::array<Vec3, 3> triangle, Field<Index>& cells_away) const;
  void find_clearances(const scene::TriangleMesh& solids);
  void calm_gusts_at_solids();

  AirView shape_;
  Field<AirNode> nodes_;
  Field<AirCell> cells_;
  float top_speed_m_s_ = 0;
};

}  // namespace nivis::flakes
