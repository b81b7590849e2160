#include "solver/scene/scene.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cmath>

#include "solver/scene/span_map.hpp"
#include "tests/scenes.hpp"

namespace nivis::scene {
namespace {

constexpr Index east = 0;
constexpr Index west = 4;

double face_area_m2(const Scene& scene) {
  double area_m2 = 0;
  for (Index face = scene.site_count(); face < scene.surface_count(); ++face) {
    area_m2 += scene.surfaces.area_m2[face];
  }
  return area_m2;
}

TEST(Scene, ASlopeHasItsTrueNormalAndArea) {
  const Scene scene = build_scene(terrain_layout(4, 3, 2, [](double x, double) { return x; }));
  for (Index site = 0; site < scene.site_count(); ++site) {
    EXPECT_NEAR(scene.surfaces.normal[site].x, -std::sqrt(0.5), 1e-6);
    EXPECT_NEAR(scene.surfaces.area_m2[site], 4 * std::sqrt(2), 1e-5);
  }
  EXPECT_EQ(scene.sites.neighbours[0][west], outside);
  EXPECT_EQ(scene.sites.neighbours[0][east], 1);
}

TEST(Scene, ATableOverABenchGivesThreeSitesInAColumn) {
  Layout layout = flat_layout(8, 8, 0.5);
  add_box(layout, {-1, -1, 0.9F}, {1, 1, 1});
  add_box(layout, {0, -1, 0.4F}, {1.5F, 1, 0.5F});
  const Scene scene = build_scene(layout);

  const Index ground = scene.grid().column_at(0.75, 0.25);
  const Index bench = scene.sites.above[ground];
  const Index table = scene.sites.above[bench];
  EXPECT_EQ(scene.top_site[ground], table);
  EXPECT_EQ(nearest_site(scene, {0.75F, 0.25F, 0.6F}), bench);
  EXPECT_NEAR(scene.sites.headroom_m[ground], 0.4, 1e-6);
  EXPECT_NEAR(scene.sites.headroom_m[bench], 0.4, 1e-6);
  EXPECT_TRUE(std::isinf(scene.sites.headroom_m[table]));
  EXPECT_EQ(scene.sites.neighbours[table][east], scene.top_site[ground + 1]);  // onto the bench
  EXPECT_EQ(scene.sites.neighbours[ground][east], ground + 1);
}

TEST(Scene, AWallThinnerThanACellStillPartsItsNeighbours) {
  Layout layout = flat_layout(4, 4, 1);
  add_box(layout, {-0.01F, -3, 0}, {0.01F, 3, 1});
  const Scene scene = build_scene(layout);
  const Index site = scene.grid().column_at(-0.5, 0.5);
  for (const Index direction : {0, 1, 7}) EXPECT_EQ(scene.sites.neighbours[site][direction], wall);
  EXPECT_EQ(scene.sites.neighbours[site][west], site - 1);
}

TEST(Scene, SnowMovesUpAThinRoofAndNotThroughIt) {
  Layout layout = flat_layout(8, 4, 1);
  layout.objects.emplace_back().mesh = {{{-2, -2, 1}, {2, -2, 5}, {2, 2, 5}, {-2, 2, 1}},
                                        {{0, 1, 2}, {0, 3, 2}}};
  const Scene scene = build_scene(layout);
  const Index column = scene.grid().column_at(-0.5, 0.5);
  EXPECT_EQ(scene.sites.neighbours[scene.top_site[column]][east], scene.top_site[column + 1]);
  EXPECT_EQ(scene.sites.neighbours[scene.top_site[column]][west], scene.top_site[column - 1]);
  EXPECT_NEAR(face_area_m2(scene), 16 * std::sqrt(2), 0.01);  // the underside
}

TEST(Scene, WallsHaveTheirTrueAreaHoweverTheyAreTurnedOrWound) {
  EXPECT_TRUE(rc::check([] {
    const float angle = static_cast<float>(*rc::gen::inRange(0, 360)) * 0.01745F;
    Layout layout = flat_layout(12, 12, 1);
    TriangleMesh& house = add_box(layout, {-3, -2, 0}, {3, 2, 3}).mesh;
    for (Vec3& v : house.vertices_m) {
      v = {v.x * std::cos(angle) - v.y * std::sin(angle),
           v.x * std::sin(angle) + v.y * std::cos(angle), v.z};
    }
    for (auto& corners : house.triangles) {
      if (*rc::gen::arbitrary<bool>()) std::swap(corners[0], corners[1]);
    }
    const Scene scene = build_scene(layout);
    RC_ASSERT(std::abs(face_area_m2(scene) - 60) < 0.01);
    for (Index face = scene.site_count(); face < scene.surface_count(); ++face) {
      RC_ASSERT(dot(scene.surfaces.normal[face], scene.surfaces.position_m[face]) > 0);
    }
  }));
}

TEST(SpanMap, RepairsFlippedAndMissingFacesAndJoinsParts) {
  TriangleMesh mesh = box_mesh({{0.5F, 0.5F, 1}, {2.5F, 2.5F, 2}});  // edges through centres
  std::swap(mesh.triangles[2][0], mesh.triangles[2][1]);
  TriangleMesh floorless = box_mesh({{1, 1, 1.5F}, {3, 3, 3}});
  floorless.triangles.erase(floorless.triangles.begin(), floorless.triangles.begin() + 2);
  append(mesh, floorless);
  const SpanMap map = build_span_map(mesh, {3, 3, 1, 0, 0});
  std::vector<float> thickness_m;
  for (const Span& span : map.spans) thickness_m.push_back(span.top_m - span.bottom_m);
  EXPECT_EQ(thickness_m, (std::vector<float>{1, 1, 1, 2, 1.5F, 1.5F, 1.5F}));
}

TEST(SpanMap, FillsAPartWithNoLidOnlyWhereAnotherLiesOnIt) {
  TriangleMesh mesh = box_mesh({{0, 0, 1}, {2, 1, 2}});
  std::erase_if(mesh.triangles, [&](const auto& corners) {
    return std::ranges::all_of(corners, [&](auto v) { return mesh.vertices_m[v].z == 2; });
  });
  append(mesh, box_mesh({{-1, -1, 2}, {1, 2, 3}}));
  const SpanMap map = build_span_map(mesh, {2, 1, 1, 0, 0});
  std::vector<float> thickness_m;
  for (const Span& span : map.spans) thickness_m.push_back(span.top_m - span.bottom_m);
  EXPECT_EQ(thickness_m, (std::vector<float>{2, 0}));
}

}  // namespace
}  // namespace nivis::scene
