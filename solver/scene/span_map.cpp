// Triangles are rasterised in whole numbers, so the test of a centre against an edge is exact, and
// a centre on an edge or a corner belongs to just one of the triangles that meet there.
#include "solver/scene/span_map.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "solver/grid/loops.hpp"
#include "solver/scene/column_spans.hpp"

namespace nivis::scene {
namespace {

constexpr Index band_rows = 8;  // rasterised by one task

// Seen from above, in steps from the centre of the first column.
struct Point {
  std::int32_t x;
  std::int32_t y;
};

struct Plan {
  std::vector<Point> points;  // of the vertices
  int shift = 0;              // a cell is 2^shift steps wide
};

// Takes the finest steps for which products of two differences fit 64 bits.
Plan plan_of(const TriangleMesh& mesh, const PlanGrid& grid) {
  constexpr double most_steps = 1 << 29;
  const auto [low, high] = bounds_of(mesh);
  const double reach_m =
      std::max({high.x - grid.west_m, grid.east_m() - low.x, high.y - grid.south_m,
                grid.north_m() - low.y, grid.cell_m * std::max(grid.nx, grid.ny)});
  Plan plan{.points = std::vector<Point>(mesh.vertices_m.size()),
            .shift = std::clamp(std::ilogb(most_steps * grid.cell_m / reach_m), 0, 20)};
  const double steps_per_m = std::ldexp(1 / grid.cell_m, plan.shift);
  const auto steps = [=](double offset_m) {
    return static_cast<std::int32_t>(
        std::rint(math::clamp(offset_m * steps_per_m, -most_steps, most_steps)));
  };
  for_each(count_of(plan.points),
           [=, points = plan.points.data(), vertices = mesh.vertices_m.data()](Index v) {
             points[v] = {steps(vertices[v].x - grid.centre_x_m(0)),
                          steps(vertices[v].y - grid.centre_y_m(0))};
           });
  return plan;
}

struct Cells {
  Index first;
  Index last;
};

// The cells, of `count`, whose centres lie between the least and the greatest of three coordinates.
Cells cells_between(std::int32_t a, std::int32_t b, std::int32_t c, int shift, Index count) {
  return {std::max(0, -(-std::min({a, b, c}) >> shift)),
          std::min(count - 1, std::max({a, b, c}) >> shift)};
}

std::vector<std::vector<std::uint32_t>> triangles_by_band(const TriangleMesh& mesh,
                                                          const Plan& plan, const PlanGrid& grid) {
  std::vector<std::vector<std::uint32_t>> bands(blocks_in(grid.ny, band_rows));
  for (std::uint32_t t = 0; t < mesh.triangles.size(); ++t) {
    const auto [a, b, c] = mesh.triangles[t];
    const auto& p = plan.points;
    const Cells along = cells_between(p[a].x, p[b].x, p[c].x, plan.shift, grid.nx);
    const Cells rows = cells_between(p[a].y, p[b].y, p[c].y, plan.shift, grid.ny);
    if (along.first > along.last || rows.first > rows.last) continue;
    for (Index band = rows.first / band_rows; band <= rows.last / band_rows; ++band) {
      bands[band].push_back(t);
    }
  }
  return bands;
}

// Twice the area that an edge makes with the centre of cell (i, j); positive on its left.
struct EdgeFunction {
  EdgeFunction(Point from, Point to, int shift)
      : per_i((std::int64_t{from.y} - to.y) * (1 << shift)),
        per_j((std::int64_t{to.x} - from.x) * (1 << shift)),
        at_origin(std::int64_t{from.x} * to.y - std::int64_t{from.y} * to.x) {}

  [[nodiscard]] std::int64_t at(Index i, Index j) const {
    return at_origin + per_i * i + per_j * j;
  }

  // The tie rule: a centre on the edge counts as if it lay a hair east, and a finer hair north.
  [[nodiscard]] Cells left_part(Cells row, Index j) const {
    const bool owns_ties = per_i > 0 || (per_i == 0 && per_j > 0);
    const std::int64_t first = at(row.first, j) - (owns_ties ? 0 : 1);
    const std::int64_t last = at(row.last, j) - (owns_ties ? 0 : 1);
    if (row.first > row.last || (first >= 0 && last >= 0)) return row;
    if (first < 0 && last < 0) return {0, -1};
    if (first < 0) return {static_cast<Index>(row.last - last / per_i), row.last};
    return {row.first, static_cast<Index>(row.first - first / per_i)};
  }

  std::int64_t per_i;
  std::int64_t per_j;
  std::int64_t at_origin;
};

// The part of a row that a triangle covers. Heights are linear in the two edge functions.
struct Run {
  Index first_column;  // counted from the band's first
  Index end_column;
  Crossing corner;               // at the height of the triangle's first corner
  std::array<double, 2> rise_m;  // for each unit of an edge function
  std::array<std::int64_t, 2> area;
  std::array<std::int64_t, 2> area_per_column;

  [[nodiscard]] bool is_level() const { return rise_m[0] == 0 && rise_m[1] == 0; }
  [[nodiscard]] Crossing at(Index column) const {
    const Index k = column - first_column;
    Crossing crossing = corner;
    const double above_m = rise_m[0] * static_cast<double>(area[0] + k * area_per_column[0]) +
                           rise_m[1] * static_cast<double>(area[1] + k * area_per_column[1]);
    crossing.z_m = static_cast<float>(corner.z_m + above_m);
    return crossing;
  }
};

struct Source {
  const TriangleMesh& mesh;
  const PlanGrid& grid;
  Plan plan;
  MeshParts parts;
};

void rasterise(const Source& source, std::uint32_t triangle, Cells band, std::vector<Run>& runs) {
  const auto& p = source.plan.points;
  const int shift = source.plan.shift;
  auto [a, b, c] = source.mesh.triangles[triangle];
  const std::int64_t area = std::int64_t{p[b].x - p[a].x} * (p[c].y - p[a].y) -
                            std::int64_t{p[b].y - p[a].y} * (p[c].x - p[a].x);
  if (area == 0) return;
  if (area < 0) std::swap(b, c);
  const std::array edges{EdgeFunction(p[b], p[c], shift), EdgeFunction(p[c], p[a], shift),
                         EdgeFunction(p[a], p[b], shift)};

  const auto& v = source.mesh.vertices_m;
  const double z_m = v[a].z;
  const double towards_b_m = (v[b].z - z_m) / static_cast<double>(std::abs(area));
  const double towards_c_m = (v[c].z - z_m) / static_cast<double>(std::abs(area));
  const std::uint32_t part = source.parts.part_of_triangle[triangle];
  const bool faces_up = (area > 0) != source.parts.parts[part].inside_out;

  const Cells along = cells_between(p[a].x, p[b].x, p[c].x, shift, source.grid.nx);
  const Cells rows = cells_between(p[a].y, p[b].y, p[c].y, shift, source.grid.ny);
  for (Index j = std::max(rows.first, band.first); j <= std::min(rows.last, band.last); ++j) {
    Cells row = along;
    for (const EdgeFunction& edge : edges) row = edge.left_part(row, j);
    if (row.first > row.last) continue;
    runs.push_back({.first_column = source.grid.column(row.first, j - band.first),
                    .end_column = source.grid.column(row.last, j - band.first) + 1,
                    .corner = {v[a].z, triangle, part, faces_up},
                    .rise_m = {towards_b_m, towards_c_m},
                    .area = {edges[1].at(row.first, j), edges[2].at(row.first, j)},
                    .area_per_column = {edges[1].per_i, edges[2].per_i}});
  }
}

// A counting sort.
std::vector<const Run*> by_first_column(const std::vector<Run>& runs, Index columns) {
  std::vector<Index> end(columns);
  for (const Run& run : runs) ++end[run.first_column];
  std::partial_sum(end.begin(), end.end(), end.begin());
  std::vector<const Run*> sorted(runs.size());
  for (const Run& run : runs) sorted[--end[run.first_column]] = &run;
  return sorted;
}

// Writes how many spans each of the band's columns has, and returns them. It sweeps the columns
// with the runs that are under way. Where those stay the same and are level, as through the floors
// of a building, a column is a copy of the last.
std::vector<Span> spans_of_band(const Source& source, std::span<const std::uint32_t> triangles,
                                Cells rows, std::span<Index> span_counts) {
  std::vector<Run> runs;
  for (const std::uint32_t triangle : triangles) rasterise(source, triangle, rows, runs);
  const std::vector<const Run*> waiting = by_first_column(runs, count_of(span_counts));

  std::vector<Span> spans;
  spans.reserve(span_counts.size());
  std::vector<const Run*> under_way;
  std::vector<Crossing> crossings;
  std::vector<Span> pieces;
  auto next = waiting.begin();
  for (Index column = 0; column < count_of(span_counts);) {
    std::erase_if(under_way, [&](const Run* run) { return run->end_column <= column; });
    for (; next != waiting.end() && (*next)->first_column == column; ++next) {
      under_way.push_back(*next);
    }
    Index same_until = next == waiting.end() ? count_of(span_counts) : (*next)->first_column;
    crossings.resize(under_way.size());
    for (std::size_t k = 0; k < under_way.size(); ++k) {
      const Run& run = *under_way[k];
      crossings[k] = run.at(column);
      same_until = std::min(same_until, run.is_level() ? run.end_column : column + 1);
    }
    const Index before = count_of(spans);
    add_column_spans(crossings, source.parts, pieces, spans);
    const Index count = count_of(spans) - before;
    for (Index k = 0; k < count * (same_until - column - 1); ++k)
      spans.push_back(spans[before + k]);
    for (; column < same_until; ++column) span_counts[column] = count;
  }
  return spans;
}

}  // namespace

SpanMap build_span_map(const TriangleMesh& mesh, const PlanGrid& grid) {
  SpanMap map{.grid = grid, .first = Field<Index>(grid.columns() + 1), .spans = {}};
  if (mesh.triangles.empty()) return map;

  const Source source{mesh, grid, plan_of(mesh, grid), find_parts(mesh)};
  const auto triangles = triangles_by_band(mesh, source.plan, grid);
  std::vector<std::vector<Span>> bands(triangles.size());
  for_each_range(grid.ny, band_rows, [&](Index begin, Index end) {
    const auto counts = std::span(map.first).subspan(1 + begin * grid.nx, (end - begin) * grid.nx);
    bands[begin / band_rows] =
        spans_of_band(source, triangles[begin / band_rows], {begin, end - 1}, counts);
  });

  std::partial_sum(map.first.begin(), map.first.end(), map.first.begin());
  map.spans.resize(map.first.back());
  for_each_task(count_of(bands), [&](Index band) {
    std::ranges::copy(bands[band], map.spans.begin() + map.first[band * band_rows * grid.nx]);
  });
  return map;
}

}  // namespace nivis::scene
