#include "solver/wind/cut_cells.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace nivis::wind {
namespace {

constexpr Index thin_columns = subdivisions * subdivisions;
constexpr float least_open_volume = 0.1F;  // smaller slivers are made solid
constexpr float least_open_area = 0.02F;

struct Solid {
  float low;  // in levels, from 0 to 1
  float high;
};

struct ThinColumn {
  float x_m = 0;
  float y_m = 0;
  std::vector<Solid> solids;  // rising, and apart

  void add(Solid solid) {
    if (solid.high <= solid.low || solid.high <= 0) return;
    if (!solids.empty() && solid.low <= solids.back().high) {
      solids.back().high = std::max(solids.back().high, solid.high);
    } else {
      solids.push_back(solid);
    }
  }
  [[nodiscard]] float open_share(float low, float high) const {
    float closed = 0;
    for (const Solid solid : solids) {
      closed += std::max(0.0F, std::min(high, solid.high) - std::max(low, solid.low));
    }
    return 1 - closed / (high - low);
  }
  [[nodiscard]] bool is_open(float level) const {
    return std::ranges::none_of(solids, [=](Solid s) { return level >= s.low && level <= s.high; });
  }
};

using ThinColumns = std::array<ThinColumn, thin_columns>;

float middle_of_part(Index part) { return (static_cast<float>(part) + 0.5F) / subdivisions; }

struct Cutter {
  AirGrid& grid;
  const Obstacles& obstacles;
  const scene::Scene& scene;
  std::span<const float> snow_depth_m;

  [[nodiscard]] bool may_be_cut(Index i, Index j) const;
  [[nodiscard]] float snow_on_m(float x_m, float y_m, float z_m) const;
  void find_solids(ThinColumn& column) const;
  void cut_cell(const ThinColumns& columns, Cell cell);
  [[nodiscard]] Vec3 air_point_m(const ThinColumns& columns, Cell cell) const;
};

bool Cutter::may_be_cut(Index i, Index j) const {
  for (Index b = j - 1; b <= j + 1; ++b) {
    for (Index a = i - 1; a <= i + 1; ++a) {
      if (grid.cliff_m[grid.lattice.column(a, b)] > 0) return true;
    }
  }
  if (!obstacles.spans) return false;
  const PlanGrid& map = obstacles.spans->grid;
  return grid.x_m.edges[i + 1] > map.west_m && grid.x_m.edges[i] < map.east_m() &&
         grid.y_m.edges[j + 1] > map.south_m && grid.y_m.edges[j] < map.north_m();
}

// The snow of the site on an object that is at about this height, if the scene has one.
float Cutter::snow_on_m(float x_m, float y_m, float z_m) const {
  const Index ground = scene.grid().column_at(x_m, y_m);
  auto nearest_m = static_cast<float>(2 * scene.grid().cell_m);
  float depth_m = 0;
  for (Index site = scene.sites.above[ground]; site != scene::none;
       site = scene.sites.above[site]) {
    const float distance_m = std::abs(scene.surfaces.position_m[site].z - z_m);
    if (distance_m >= nearest_m) continue;
    nearest_m = distance_m;
    depth_m = snow_depth_m[site];
  }
  return depth_m;
}

void Cutter::find_solids(ThinColumn& column) const {
  const float floor_m = grid.floor_at_m(column.x_m, column.y_m);
  const float depth_m = grid.top_m - floor_m;
  column.solids.clear();
  column.add({-1, grid.between_columns(grid.cliff_m, column.x_m, column.y_m) / depth_m});
  if (!obstacles.spans || !obstacles.spans->grid.contains(column.x_m, column.y_m)) return;

  const scene::SpanMap& map = *obstacles.spans;
  const auto grounded_m =
      static_cast<float>(scene.layout.terrain.at(column.x_m, column.y_m) + map.grid.cell_m / 2);
  for (const scene::Span& span : map.in_column(map.grid.column_at(column.x_m, column.y_m))) {
    // What stands on the ground also stands on the floor, which may be lower.
    const float low = span.bottom_m < grounded_m ? -1 : (span.bottom_m - floor_m) / depth_m;
    const float top_m = span.top_m + snow_on_m(column.x_m, column.y_m, span.top_m);
    column.add({low, (top_m - floor_m) / depth_m});
  }
}

void Cutter::cut_cell(const ThinColumns& columns, Cell cell) {
  const float low = grid.levels.edges[cell.k];
  const float high = grid.levels.edges[cell.k + 1];
  std::array<float, thin_columns> open{};
  float volume = 0;
  float bottom = 0;
  for (Index n = 0; n < thin_columns; ++n) {
    open[n] = columns[n].open_share(low, high);
    volume += open[n] / thin_columns;
    bottom += columns[n].is_open(low) ? 1.0F / thin_columns : 0;
  }
  grid.volume_m3[cell.at] *= volume < least_open_volume ? 0 : volume;
  grid.area_z_m2[cell.at] *= bottom;

  // A face is as open as the less open of the two rows of thin columns beside it.
  const auto narrow = [&](float& area_m2, float whole_m2, Index first, Index step) {
    float share = 0;
    for (Index n = 0; n < subdivisions; ++n) share += open[first + n * step] / subdivisions;
    area_m2 = std::min(area_m2, share < least_open_area ? 0 : share * whole_m2);
  };
  const auto [i, j, k, c, column] = cell;
  const WholeCell whole = whole_cell(grid, i, j, k);
  narrow(grid.area_x_m2[c], whole.area_x_m2, 0, subdivisions);
  narrow(grid.area_x_m2[c + 1], whole_cell(grid, i + 1, j, k).area_x_m2, subdivisions - 1,
         subdivisions);
  narrow(grid.area_y_m2[c], whole.area_y_m2, 0, 1);
  narrow(grid.area_y_m2[c + grid.lattice.step_north()], whole_cell(grid, i, j + 1, k).area_y_m2,
         thin_columns - subdivisions, 1);
}

// The sample in air that is nearest the middle of the cell's air.
Vec3 Cutter::air_point_m(const ThinColumns& columns, Cell cell) const {
  std::array<Vec3, thin_columns * subdivisions> samples;  // x and y in metres, z in levels
  Index count = 0;
  Vec3 sum;
  for (const ThinColumn& column : columns) {
    for (Index part = 0; part < subdivisions; ++part) {
      const float level =
          grid.levels.edges[cell.k] + middle_of_part(part) * grid.levels.width(cell.k);
      if (!column.is_open(level)) continue;
      samples[count] = {column.x_m, column.y_m, level};
      sum = sum + samples[count++];
    }
  }
  if (count == 0) return grid.centre_m(cell.i, cell.j, cell.k);
  const Vec3 middle = (1 / static_cast<float>(count)) * sum;
  const Vec3 best =
      *std::ranges::min_element(samples.begin(), samples.begin() + count, {}, [&](Vec3 sample) {
        const Vec3 off = sample - middle;
        return length({off.x / grid.x_m.width(cell.i), off.y / grid.y_m.width(cell.j),
                       off.z / grid.levels.width(cell.k)});
      });
  return {best.x, best.y, math::lerp(grid.floor_at_m(best.x, best.y), grid.top_m, best.z)};
}

Field<Vec3> cell_centres_m(const AirGrid& grid) {
  Field<Vec3> centres_m(grid.lattice.stored_cells());
  visit_cells(grid.lattice,
              [&](Cell cell) { centres_m[cell.at] = grid.centre_m(cell.i, cell.j, cell.k); });
  return centres_m;
}

}  // namespace

WholeCell whole_cell(const AirGrid& grid, Index i, Index j, Index k) {
  const auto size = [](const Axis& axis, Index n) { return n < axis.cells() ? axis.width(n) : 0; };
  const float width_m = size(grid.x_m, i);
  const float length_m = size(grid.y_m, j);
  const float share = size(grid.levels, k);
  const float depth_m = grid.depth_m(i, j);
  return {length_m * share * 0.5F * (grid.depth_m(i - 1, j) + depth_m),
          width_m * share * 0.5F * (grid.depth_m(i, j - 1) + depth_m), width_m * length_m,
          width_m * length_m * share * depth_m};
}

void open_all_cells(AirGrid& grid) {
  const Lattice lattice = grid.lattice;
  for (Field<float>* field : {&grid.area_x_m2, &grid.area_y_m2, &grid.area_z_m2, &grid.volume_m3}) {
    field->assign(lattice.stored_cells(), 0);
  }
  for_each_task(lattice.ny + 1, [&](Index j) {
    for (Index k = 0; k <= lattice.nz; ++k) {
      for (Index i = 0; i <= lattice.nx; ++i) {
        const Index c = lattice.cell(i, j, k);
        const WholeCell whole = whole_cell(grid, i, j, k);
        grid.area_x_m2[c] = whole.area_x_m2;
        grid.area_y_m2[c] = whole.area_y_m2;
        grid.area_z_m2[c] = k > 0 ? whole.area_z_m2 : 0;
        grid.volume_m3[c] = whole.volume_m3;
      }
    }
  });
}

Field<Vec3> cut_solids(AirGrid& grid, const Obstacles& obstacles, const scene::Scene& scene,
                       std::span<const float> snow_depth_m) {
  Cutter cutter{grid, obstacles, scene, snow_depth_m};
  Field<Vec3> air_point_m = obstacles.spans ? cell_centres_m(grid) : Field<Vec3>();
  ThinColumns columns;
  const auto cut_column = [&](Index i, Index j) {
    float highest = 0;
    for (Index n = 0; n < thin_columns; ++n) {
      columns[n].x_m = grid.x_m.edges[i] + middle_of_part(n % subdivisions) * grid.x_m.width(i);
      columns[n].y_m = grid.y_m.edges[j] + middle_of_part(n / subdivisions) * grid.y_m.width(j);
      cutter.find_solids(columns[n]);
      if (!columns[n].solids.empty()) highest = std::max(highest, columns[n].solids.back().high);
    }
    for (Index k = 0; k < grid.lattice.nz && grid.levels.edges[k] < highest; ++k) {
      const Cell cell = grid.lattice.locate(i, j, k);
      const float whole_m3 = grid.volume_m3[cell.at];
      cutter.cut_cell(columns, cell);
      const float left_m3 = grid.volume_m3[cell.at];
      if (obstacles.spans && left_m3 > 0 && left_m3 < whole_m3)
        air_point_m[cell.at] = cutter.air_point_m(columns, cell);
    }
  };
  for (Index j = 0; j < grid.lattice.ny; ++j) {
    for (Index i = 0; i < grid.lattice.nx; ++i) {
      if (cutter.may_be_cut(i, j)) cut_column(i, j);
    }
  }
  return air_point_m;
}

}  // namespace nivis::wind
