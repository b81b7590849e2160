#include "solver/cover/mesh_cover.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cmath>

#include "core/constants.hpp"
#include "solver/cover/dusting.hpp"
#include "tests/cover/measures.hpp"

namespace nivis::cover {
namespace {

using scene::box_mesh;
using scene::TriangleMesh;

TriangleMesh on_floor(const std::vector<scene::Bounds>& boxes) {
  TriangleMesh mesh = box_mesh({{-2, -1.5F, -0.1F}, {2, 1.5F, 0}});
  for (const scene::Bounds& box : boxes) scene::append(mesh, box_mesh(box));
  return mesh;
}

// A random length, in steps of 13 mm.
float pick(int least, int most) {
  return 0.013F * static_cast<float>(*rc::gen::resize(100, rc::gen::inRange(least, most)));
}

TEST(MeshCover, FollowsTheEdgeCurveAndItsComplementBelow) {
  constexpr float depth_m = 0.1F;
  const TriangleMesh mesh =
      on_floor({{{-1, -1, 0.8F}, {0.503F, 1, 0.85F}}, {{0, -0.6F, 0.4F}, {1.2F, 0.6F, 0.45F}}});
  const FallenSnow fallen = MeshCover(mesh, plain(), depth_m, 400).cover(depth_m);
  const scene::RayTracer rays(fallen.snow.mesh);
  float table_error_m = 0;
  float bench_error_m = 0;
  for (int k = 1; k < 60; ++k) {
    const float x_m = 0.004F * static_cast<float>(k);
    const float expected_m =
        depth_m * (1 - std::pow(1 - std::min(x_m / (1.25F * depth_m), 1.0F), 4.0F));
    const float table_m = height_m(rays, {0.503F - x_m, 0, 2}) - 0.85F;
    table_error_m = std::max(table_error_m, std::abs(table_m - expected_m));
    if (x_m < 0.01F || expected_m > 0.98F * depth_m) continue;
    const float bench_m = height_m(rays, {0.503F - x_m, 0, 0.7F}) - 0.45F;
    bench_error_m = std::max(bench_error_m, std::abs(bench_m - (depth_m - expected_m)));
  }
  RecordProperty("table_error", std::to_string(table_error_m / depth_m));
  RecordProperty("bench_error", std::to_string(bench_error_m / depth_m));
  EXPECT_LT(table_error_m, 0.02 * depth_m);
  EXPECT_LT(bench_error_m, 0.02 * depth_m);
  EXPECT_NEAR(volume_m3(fallen.snow.mesh) / (12 * depth_m), 1, 0.005);
}

TEST(MeshCover, IsClosedAndKeepsWhatFellOnAnyBoxes) {
  EXPECT_TRUE(rc::check([] {
    std::vector<scene::Bounds> boxes(3);
    for (auto& [low, high] : boxes) {
      low = {pick(-80, 30), pick(-60, 10), pick(-2, 50)};
      high = low + Vec3{pick(1, 60), pick(1, 60), pick(3, 40)};
    }
    // With nothing standing on it, the floor would be a table, and shed snow over its edges.
    boxes.push_back({{1.5F, 0.8F, 0}, {1.7F, 1, 0.5F}});
    const FallenSnow fallen = MeshCover(on_floor(boxes), {}, 0.12, 64).cover(0.12);
    RC_ASSERT(is_closed(fallen.snow.mesh));
    RC_ASSERT(std::abs(volume_m3(fallen.snow.mesh) / (12 * 0.12) - 1) < 0.005);
  }));
}

TEST(MeshCover, IsClosedWhereAPatchWindsOverItself) {
  const TriangleMesh mesh = on_floor({{{-0.13F, -0.65F, 0.013F}, {0.039F, -0.585F, 0.195F}},
                                      {{-0.247F, -0.78F, 0.013F}, {-0.156F, -0.585F, 0.052F}}});
  EXPECT_TRUE(is_closed(MeshCover(mesh, {}, 0.12, 64).cover(0.12).snow.mesh));
}

// Inside a convex solid, a point is behind all its faces.
bool is_inside(const TriangleMesh& convex, Vec3 point_m) {
  for (std::size_t t = 0; t < convex.triangles.size(); ++t) {
    const Vec3 normal = normalised(scene::area_vector_m2(convex, t));
    if (dot(point_m - convex.vertices_m[convex.triangles[t][0]], normal) > -1e-5F) return false;
  }
  return true;
}

TEST(MeshCover, PutsNoVertexInsideAnyTurnedAndLeaningBoxes) {
  EXPECT_TRUE(rc::check([] {
    std::vector<TriangleMesh> solids{on_floor({})};
    TriangleMesh mesh = solids.front();
    for (int k = 0; k < 3; ++k) {
      const Vec3 half_m{pick(1, 40), pick(1, 40), pick(2, 40)};
      const Vec3 centre_m{pick(-50, 50), pick(-40, 40), pick(0, 30)};
      const Vec3 axis = normalised({pick(-60, 60), pick(-60, 60), 1});
      TriangleMesh& box = solids.emplace_back(box_mesh({-1 * half_m, half_m}));
      for (Vec3& corner_m : box.vertices_m)
        corner_m = centre_m + scene::about_normal(axis, corner_m);
      scene::append(mesh, box);
    }
    const Surface snow = MeshCover(mesh, {}, 0.12, 64).cover(0.12).snow;
    RC_ASSERT(is_closed(snow.mesh));
    for (const TriangleMesh& solid : solids) {
      RC_ASSERT(std::ranges::count_if(snow.mesh.vertices_m,
                                      [&](Vec3 v) { return is_inside(solid, v); }) == 0);
    }
  }));
}

TEST(MeshCover, SpillsToTheFloorWhatALedgeCannotHold) {
  const TriangleMesh mesh = on_floor({{{-0.429F, -0.247F, 0.559F}, {0.039F, 0.221F, 0.741F}},
                                      {{-0.624F, -0.416F, 0.234F}, {0.13F, 0.182F, 0.546F}}});
  EXPECT_NEAR(volume_m3(MeshCover(mesh, {}, 0.12, 64).cover(0.12).snow.mesh) / (12 * 0.12), 1,
              0.002);
}

TEST(MeshCover, IsShadedLevelUpToAWall) {
  const TriangleMesh snow =
      MeshCover(on_floor({{{1, 1, 0}, {1.3F, 1.3F, 1}}}), plain(), 0.2, 80).cover(0.2).snow.mesh;
  const std::vector<Vec3> normals = vertex_normals(snow);
  Index on_the_cut = 0;
  for (std::size_t v = 0; v < normals.size(); ++v) {
    if (snow.vertices_m[v].x > -1.99F || snow.vertices_m[v].z < 0.1F) continue;
    ++on_the_cut;
    EXPECT_GT(normals[v].z, 0.999);
  }
  EXPECT_EQ(on_the_cut, 60);
}

TEST(MeshCover, BridgesANarrowGapOnly) {
  const TriangleMesh mesh = on_floor({{{-1, -1, 1}, {-0.02F, 1, 1.1F}},
                                      {{0.02F, -1, 1}, {0.6F, 1, 1.1F}},
                                      {{0.9F, -1, 1}, {1.5F, 1, 1.1F}}});
  const scene::RayTracer rays(MeshCover(mesh, plain(), 0.1, 200).cover(0.1).snow.mesh);
  EXPECT_NEAR(height_m(rays, {0, 0, 2}), 1.2, 0.005);
  EXPECT_LT(height_m(rays, {0.75F, 0, 2}), 0.2);
}

TEST(MeshCover, StaysClosedWhereAPostCutsOneLink) {
  // Cells are 0.1 m, and one row of centres is at y = 0.05.
  const TriangleMesh mesh = on_floor({{{-0.01F, 0.04F, 0}, {0.01F, 0.06F, 1}}});
  EXPECT_TRUE(is_closed(MeshCover(mesh, {}, 0.1, 40).cover(0.1).snow.mesh));
}

TEST(MeshCover, DoesNotPierceALowShelf) {
  Params params = plain();
  params.buried_step = 0;
  const TriangleMesh mesh = on_floor({{{-1, -1, 0.1F}, {1, 1, 0.5F}}});
  const auto vertices = MeshCover(mesh, params, 0.3, 100).cover(0.3).snow.mesh.vertices_m;
  ASSERT_FALSE(vertices.empty());
  EXPECT_TRUE(std::ranges::none_of(vertices, [](Vec3 v) {
    return std::abs(v.x) < 0.999F && std::abs(v.y) < 0.999F && v.z > 0.1F && v.z < 0.499F;
  }));
}

TEST(MeshCover, GivesWetSnowItsOwnSteeperEdge) {
  const MeshCover cover(on_floor({{{-1, -1, 0.8F}, {1, 1, 0.9F}}}), plain(), 0.2, 200);
  const auto share_inside_edge = [&](double wetness) {
    return (height_m(scene::RayTracer(cover.cover(0.2, wetness).snow.mesh), {0.95F, 0, 2}) - 0.9) /
           0.2;
  };
  EXPECT_NEAR(share_inside_edge(0), 1 - std::pow(1 - 0.05 / (0.2 * plain().edge_width), 4), 0.02);
  EXPECT_NEAR(share_inside_edge(0.05), 1 - std::pow(1 - 0.05 / (0.2 * plain().wet_edge_width), 4),
              0.02);
}

TEST(MeshCover, LeavesAClosedRoomEmpty) {
  const TriangleMesh mesh = on_floor({{{-1, -1, 1}, {1, 1, 1.1F}},
                                      {{-1, -1, 0}, {-0.99F, 1, 1}},
                                      {{0.99F, -1, 0}, {1, 1, 1}},
                                      {{-1, -1, 0}, {1, -0.99F, 1}},
                                      {{-1, 0.99F, 0}, {1, 1, 1}}});
  const FallenSnow fallen = MeshCover(mesh, {}, 0.2, 70).cover(0.2);  // walls slip between centres
  EXPECT_NEAR(volume_m3(fallen.snow.mesh) / (12 * 0.2), 1, 0.005);
  EXPECT_TRUE(std::ranges::none_of(fallen.snow.mesh.vertices_m, [](Vec3 v) {
    return std::abs(v.x) < 0.99F && std::abs(v.y) < 0.99F && v.z < 1;
  }));
}

TEST(MeshCover, ScattersNoSnowDeepIntoACrawlSpace) {
  const TriangleMesh mesh = on_floor({{{-1, -1, 0.1F}, {1, 1, 12}}});
  const auto vertices = MeshCover(mesh, {}, 0.1, 100).cover(0.1).snow.mesh.vertices_m;
  ASSERT_FALSE(vertices.empty());
  EXPECT_TRUE(std::ranges::none_of(vertices,
                                   [](Vec3 v) { return std::hypot(v.x, v.y) < 0.3F && v.z < 1; }));
}

TEST(Dusting, CoatsSteepFacesInTheOpenByTheirSlope) {
  const auto face = [](float x_m, float run_m) {
    return TriangleMesh{{{x_m, 0, 0}, {x_m + 1, 0, 0}, {x_m, run_m, 1}}, {{0, 1, 2}}};
  };
  TriangleMesh mesh = face(0, 0.2F);
  scene::append(mesh, face(3, 0));      // upright
  scene::append(mesh, face(6, 1));      // holds a cover
  scene::append(mesh, face(10, 0.2F));  // under a roof
  scene::append(mesh, box_mesh({{9, -1, 1.1F}, {12, 1, 1.2F}}));
  const Surface coat = dusting(mesh, {});
  ASSERT_EQ(coat.mesh.triangles.size(), 1);
  EXPECT_LT(scene::bounds_of(coat.mesh).high_m.x, 1.01);
  const double expected =
      0.2 / std::hypot(1, 0.2) / std::cos(Params().max_slope_deg * radians_per_degree);
  EXPECT_NEAR(std::ranges::max(coat.attribute("dusting")), expected, 1e-4);
}

TEST(MeshCover, KeepsItsVolumeThroughBothSmoothingsAndSubdivision) {
  Params params;
  params.laplacian_threshold_per_m = 2;
  params.subdivisions = 1;
  const TriangleMesh mesh = on_floor({{{-1, -1, 0}, {0, 0, 1}}});
  const FallenSnow fallen = MeshCover(mesh, params, 0.15, 60).cover(0.15);
  EXPECT_TRUE(is_closed(fallen.snow.mesh));
  EXPECT_NEAR(volume_m3(fallen.snow.mesh) / fallen.fallen_m3, 1, 0.005);
}

TEST(MeshCover, DoesNotDependOnTheThreadCount) {
  const auto vertices = [](int threads) {
    set_thread_count(threads);
    const TriangleMesh mesh = on_floor({{{-1, -1, 0.5F}, {0, 0, 1}}});
    return MeshCover(mesh, {}, 0.1, 300).cover(0.1).snow.mesh.vertices_m;
  };
  EXPECT_TRUE(vertices(1) == vertices(2));
  set_thread_count(0);
}

}  // namespace
}  // namespace nivis::cover
