#include "solver/flakes/air_box.hpp"

#include <algorithm>
#include <cmath>

#include "solver/grid/loops.hpp"

namespace nivis::flakes {
namespace {

constexpr float most_cells = 3e5F;
constexpr float most_cells_along = 512;
constexpr Index far_away = 1000;

std::array<float, 3> components(Vec3 vector) { return {vector.x, vector.y, vector.z}; }

AirView cells_for(const scene::Bounds& box, float finest_m) {
  const Vec3 size_m = box.high_m - box.low_m;
  AirView shape{.low_m = box.low_m};
  shape.cell_m = std::max({finest_m, std::cbrt(size_m.x * size_m.y * size_m.z / most_cells),
                           std::ranges::max(components(size_m)) / most_cells_along});
  for (int axis = 0; axis < 3; ++axis) {
    shape.count[axis] = static_cast<Index>(std::ceil(components(size_m)[axis] / shape.cell_m));
  }
  return shape;
}

// Each value becomes the least, over the line, of max(distance, value). Done along each axis in
// turn, that gives the number of king's moves to the nearest zero.
void spread_along(Field<Index>& cells_away, Index stride, Index count) {
  constexpr Index horizon = 12;
  const Field<Index> before = cells_away;
  for_each_range(count_of(before), loop_block, [&](Index begin, Index end) {
    for (Index cell = begin; cell < end; ++cell) {
      const Index place = cell / stride % count;
      Index least = std::min(before[cell], horizon);
      for (Index gap = 1; gap < least; ++gap) {
        if (place >= gap) least = std::min(least, std::max(gap, before[cell - gap * stride]));
        if (place + gap < count)
          least = std::min(least, std::max(gap, before[cell + gap * stride]));
      }
      cells_away[cell] = least;
    }
  });
}

}  // namespace

AirBox::AirBox(const scene::Bounds& box, float finest_m, const scene::TriangleMesh& solids,
               const std::function<LocalAir(Vec3)>& air_at)
    : shape_(cells_for(box, finest_m)),
      nodes_(shape_.number(0, 0, shape_.count[2] + 1)),
      cells_(nodes_.size()) {
  const float cell_m = shape_.cell_m;
  const auto gust_of = [](const LocalAir& air) {
    return std::sqrt(2 * air.turbulent_energy_m2_s2 / 3);
  };
  for_each_range(count_of(nodes_), loop_block, [&](Index begin, Index end) {
    for (Index n = begin; n < end; ++n) {
      const auto along = [&](Index stride, int axis) {
        return static_cast<float>(n / stride % (shape_.count[axis] + 1));
      };
      const Vec3 place{along(1, 0), along(shape_.step_north(), 1), along(shape_.step_up(), 2)};
      const LocalAir air = air_at(shape_.low_m + cell_m * place);
      nodes_[n] = AirNode{air.wind_m_s.x, air.wind_m_s.y, air.wind_m_s.z, gust_of(air)};
      // Gusts that last T spread parcels as a diffusivity of gust^2 T does (Taylor 1921).
      cells_[n].forgetting_per_s =
          air.eddy_viscosity_m2_s > 0 ? math::square(gust_of(air)) / air.eddy_viscosity_m2_s : 1;
    }
  });
  find_clearances(solids);
  calm_gusts_at_solids();
  for (const AirNode& node : nodes_) {
    top_speed_m_s_ = std::max(top_speed_m_s_, length({node[0], node[1], node[2]}) + node[3]);
  }
}

AirView AirBox::view() const {
  AirView view = shape_;
  view.nodes = nodes_.data();
  view.cells = cells_.data();
  return view;
}

// Halves the triangle until each piece's bounding box is about a cell, and marks those boxes.
void AirBox::mark_cells_touching(std::array<Vec3, 3> triangle, Field<Index>& cells_away) const {
  constexpr float slack = 0.01F;  // of a cell, for rounding
  for (Vec3& corner : triangle) corner = (1 / shape_.cell_m) * (corner - shape_.low_m);
  std::vector pieces{triangle};
  while (!pieces.empty()) {
    auto piece = pieces.back();
    pieces.pop_back();
    std::array<Index, 3> first{};
    std::array<Index, 3> last{};
    bool outside = false;
    for (int axis = 0; axis < 3; ++axis) {
      const auto [least, most] = std::minmax(
          {components(piece[0])[axis], components(piece[1])[axis], components(piece[2])[axis]});
      const auto count = static_cast<float>(shape_.count[axis]);
      outside = outside || most < -slack || least > count + slack;
      first[axis] = static_cast<Index>(std::clamp(least - slack, 0.0F, count - 1));
      last[axis] = static_cast<Index>(std::clamp(most + slack, 0.0F, count - 1));
    }
    if (outside) continue;
    const auto side = [&](int from) { return length(piece[(from + 1) % 3] - piece[from]); };
    const int longest = std::ranges::max({0, 1, 2}, {}, side);
    if (side(longest) > 1) {
      std::ranges::rotate(piece, piece.begin() + longest);
      const Vec3 middle = 0.5F * (piece[0] + piece[1]);
      pieces.push_back({piece[0], middle, piece[2]});
      pieces.push_back({middle, piece[1], piece[2]});
      continue;
    }
    for (Index k = first[2]; k <= last[2]; ++k) {
      for (Index j = first[1]; j <= last[1]; ++j) {
        std::fill_n(&cells_away[shape_.number(first[0], j, k)], last[0] - first[0] + 1, 0);
      }
    }
  }
}

void AirBox::find_clearances(const scene::TriangleMesh& solids) {
  Field<Index> cells_away(cells_.size(), far_away);
  for (const auto [a, b, c] : solids.triangles) {
    mark_cells_touching({solids.vertices_m[a], solids.vertices_m[b], solids.vertices_m[c]},
                        cells_away);
  }
  spread_along(cells_away, 1, shape_.count[0] + 1);
  spread_along(cells_away, shape_.step_north(), shape_.count[1] + 1);
  spread_along(cells_away, shape_.step_up(), shape_.count[2] + 1);
  for (Index n = 0; n < count_of(cells_); ++n) {
    cells_[n].clearance_m = static_cast<float>(cells_away[n] - 1) * shape_.cell_m;
  }
}

// No eddy carries air through a surface, so snow reaches one only by settling.
void AirBox::calm_gusts_at_solids() {
  for (Index cell = 0; cell < count_of(cells_); ++cell) {
    if (cells_[cell].clearance_m >= 0) continue;
    for (Index corner = 0; corner < 8; ++corner) {
      nodes_[cell + shape_.number(corner % 2, corner / 2 % 2, corner / 4)][3] = 0;
    }
  }
}

}  // namespace nivis::flakes
