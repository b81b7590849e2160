// A site on the ground of each column, and one on top of each solid span above it.
#include <algorithm>
#include <tuple>

#include "solver/scene/building.hpp"
#include "solver/scene/span_map.hpp"
#include "solver/scene/surface_rays.hpp"

namespace nivis::scene {
namespace {

constexpr float unbounded_m = std::numeric_limits<float>::infinity();

struct ObjectSpan {
  Index column;
  float bottom_m;
  float top_m;
  Vec3 normal;
  Index object;
};

// Central differences, and one-sided ones at the edges.
Vec3 ground_normal(const HeightField& terrain, Index i, Index j) {
  const PlanGrid& grid = terrain.grid;
  const auto slope = [&](Index from, Index to, Index cells) {
    if (cells == 0) return 0.0F;
    return (terrain.z_m[to] - terrain.z_m[from]) / static_cast<float>(cells * grid.cell_m);
  };
  const Index west = std::max(i - 1, 0);
  const Index east = std::min(i + 1, grid.nx - 1);
  const Index south = std::max(j - 1, 0);
  const Index north = std::min(j + 1, grid.ny - 1);
  return normalised({-slope(grid.column(west, j), grid.column(east, j), east - west),
                     -slope(grid.column(i, south), grid.column(i, north), north - south), 1});
}

// Mapped on the columns under the object alone, so that many objects cost no more than their area.
void add_object_spans(const Layout& layout, Index object, std::vector<ObjectSpan>& spans) {
  const PlanGrid& grid = layout.terrain.grid;
  const TriangleMesh& mesh = layout.objects[object].mesh;
  const auto [low_m, high_m] = bounds_of(mesh);
  const Index first = grid.column_at(low_m.x, low_m.y);
  const Index last = grid.column_at(high_m.x, high_m.y);
  const Index i0 = first % grid.nx;
  const Index j0 = first / grid.nx;
  const PlanGrid window{last % grid.nx - i0 + 1, last / grid.nx - j0 + 1, grid.cell_m,
                        grid.west_m + i0 * grid.cell_m, grid.south_m + j0 * grid.cell_m};
  const SpanMap map = build_span_map(mesh, window);
  for (Index c = 0; c < window.columns(); ++c) {
    for (const Span& span : map.in_column(c)) {
      const Vec3 normal = normalised(area_vector_m2(mesh, span.top_triangle));
      spans.push_back({grid.column(i0 + c % window.nx, j0 + c / window.nx), span.bottom_m,
                       span.top_m, normal.z < 0 ? -1 * normal : normal, object});
    }
  }
}

// By column and then upward, with those that touch joined.
std::vector<ObjectSpan> joined_spans(const Layout& layout, float touching_m) {
  std::vector<ObjectSpan> spans;
  for (Index object = 0; object < count_of(layout.objects); ++object) {
    if (layout.objects[object].porosity == 0) add_object_spans(layout, object, spans);
  }
  std::ranges::sort(spans, {}, [](const ObjectSpan& s) {
    return std::tuple(s.column, s.bottom_m, s.top_m, s.object);
  });
  std::vector<ObjectSpan> joined;
  for (ObjectSpan span : spans) {
    if (joined.empty() || joined.back().column != span.column ||
        joined.back().top_m + touching_m < span.bottom_m) {
      joined.push_back(span);
    } else if (span.top_m > joined.back().top_m) {
      span.bottom_m = joined.back().bottom_m;
      joined.back() = span;
    }
  }
  return joined;
}

void add_site(Scene& scene, Index column, float z_m, Vec3 normal, float thickness_m, Index object) {
  const PlanGrid& grid = scene.grid();
  const Vec3 position_m{static_cast<float>(grid.centre_x_m(column % grid.nx)),
                        static_cast<float>(grid.centre_y_m(column / grid.nx)), z_m};
  // What is steeper still on an object is counted by its faces.
  const float level_share = object == none ? normal.z : std::max(normal.z, least_site_normal_z);
  scene.top_site[column] = scene.site_count();
  add_surface(scene, {position_m, normal, static_cast<float>(grid.cell_area_m2()) / level_share,
                      thickness_m, object});
  scene.sites.column.push_back(column);
  scene.sites.headroom_m.push_back(unbounded_m);
  scene.sites.above.push_back(none);
}

}  // namespace

void add_sites(Scene& scene) {
  const Layout& layout = scene.layout;
  const PlanGrid& grid = scene.grid();
  scene.top_site.resize(grid.columns());
  for (Index c = 0; c < grid.columns(); ++c) {
    const Vec3 normal = layout.lake[c] == none
                            ? ground_normal(layout.terrain, c % grid.nx, c / grid.nx)
                            : Vec3{0, 0, 1};
    add_site(scene, c, layout.terrain.z_m[c], normal, unbounded_m, none);
  }

  const float touching_m = std::min(0.01F, 0.01F * static_cast<float>(grid.cell_m));
  for (const ObjectSpan& span : joined_spans(layout, touching_m)) {
    const Index below = scene.top_site[span.column];
    const float below_m = scene.surfaces.position_m[below].z;
    if (span.top_m <= below_m) continue;  // buried
    const float gap_m = span.bottom_m - below_m;
    scene.sites.headroom_m[below] = gap_m > touching_m ? gap_m : 0;
    scene.sites.above[below] = scene.site_count();
    const float height_m = span.top_m - std::max(span.bottom_m, below_m);
    add_site(scene, span.column, span.top_m, span.normal,
             std::max(height_m * span.normal.z, sheet_thickness_m), span.object);
  }
}

}  // namespace nivis::scene
