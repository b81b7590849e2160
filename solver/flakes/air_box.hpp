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

// At a corner of the cells, in m/s: the wind's three components, then the standard deviation of
// each one's gusts.
using AirNode [[gnu::vector_size(4 * sizeof(float))]] = float;

struct AirCell {
  float forgetting_per_s = 0;  // 1 / T, the rate at which a gust is forgotten
  // From the cell's sides to the nearest solid, at least; negative if one may be in the cell.
  float clearance_m = 0;
};

struct AirSample {
  Vec3 wind_m_s;
  float gust_m_s = 0;
  Vec3 gust_change_m_s;  // across the cell
  AirCell cell;
};

struct Place {
  Index cell = 0;
  Vec3 share;  // of the way across it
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

  // The point must be in the box.
  [[nodiscard]] NIVIS_KERNEL Place locate(Vec3 point_m) const {
    const Vec3 cells_in = (1 / cell_m) * (point_m - low_m);
    const Index i = math::min(static_cast<Index>(cells_in.x), count[0] - 1);
    const Index j = math::min(static_cast<Index>(cells_in.y), count[1] - 1);
    const Index k = math::min(static_cast<Index>(cells_in.z), count[2] - 1);
    return {number(i, j, k),
            cells_in - Vec3{static_cast<float>(i), static_cast<float>(j), static_cast<float>(k)}};
  }

  // Trilinear, with a whole node in each vector operation: gathering one number for many parcels
  // at a time takes twice as long.
  [[nodiscard]] NIVIS_KERNEL AirSample at(Place place) const {
    const Index cell = place.cell;
    const Vec3 in = place.share;
    const auto row = [&](Index n) { return nodes[n] + in.x * (nodes[n + 1] - nodes[n]); };
    const auto row_slope = [&](Index n) { return nodes[n + 1] - nodes[n]; };
    const auto across = [&](const auto& of, Index n) {
      return of(n) + in.y * (of(n + step_north()) - of(n));
    };
    const auto upward = [&](AirNode low, AirNode high) { return low + in.z * (high - low); };
    const Index above = cell + step_up();
    const AirNode east = upward(across(row_slope, cell), across(row_slope, above));
    const AirNode north =
        upward(row(cell + step_north()) - row(cell), row(above + step_north()) - row(above));
    const AirNode up = across(row, above) - across(row, cell);
    const AirNode here = across(row, cell) + in.z * up;
    return {{here[0], here[1], here[2]}, here[3], {east[3], north[3], up[3]}, cells[cell]};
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
