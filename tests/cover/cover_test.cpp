#include "solver/cover/cover.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/constants.hpp"
#include "solver/cover/dusting.hpp"
#include "solver/cover/mesh_cover.hpp"
#include "tests/scenes.hpp"

namespace nivis::cover {
namespace {

using scene::box_mesh;
using scene::TriangleMesh;

// Each edge comes once in each direction.
bool is_closed(const TriangleMesh& mesh) {
  std::vector<std::uint64_t> edges;
  std::vector<std::uint64_t> reversed;
  for (const auto& corners : mesh.triangles) {
    for (std::size_t k = 0; k < 3; ++k) {
      edges.push_back(std::uint64_t{corners[k]} << 32U | corners[(k + 1) % 3]);
      reversed.push_back(std::uint64_t{corners[(k + 1) % 3]} << 32U | corners[k]);
    }
  }
  std::sort(edges.data(), edges.data() + edges.size());
  std::sort(reversed.data(), reversed.data() + reversed.size());
  return edges == reversed && std::ranges::adjacent_find(edges) == edges.end();
}

TriangleMesh on_floor(const std::vector<scene::Bounds>& boxes) {
  TriangleMesh mesh = box_mesh({{-2, -1.5F, -0.1F}, {2, 1.5F, 0}});
  for (const scene::Bounds& box : boxes) scene::append(mesh, box_mesh(box));
  return mesh;
}

// Of the first surface under a point.
float height_m(const scene::RayTracer& rays, Vec3 from_m) {
  const auto hit = rays.first_hit({from_m, {0, 0, -1}});
  return hit ? from_m.z - hit->distance_m : 0;
}

Params plain() {
  Params params;
  params.lip = params.noise = params.smoothing = params.spread = 0;
  return params;
}

TEST(SpanMap, RepairsFlippedAndMissingFacesAndJoinsParts) {
  TriangleMesh mesh = box_mesh({{0.5F, 0.5F, 1}, {2.5F, 2.5F, 2}});  // edges through centres
  std::swap(mesh.triangles[2][0], mesh.triangles[2][1]);
  TriangleMesh floorless = box_mesh({{1, 1, 1.5F}, {3, 3, 3}});
  floorless.triangles.erase(floorless.triangles.begin(), floorless.triangles.begin() + 2);
  scene::append(mesh, floorless);
  const scene::SpanMap map = scene::build_span_map(mesh, {3, 3, 1, 0, 0});
  std::vector<float> thickness_m;
  for (const scene::Span& span : map.spans) thickness_m.push_back(span.top_m - span.bottom_m);
  EXPECT_EQ(thickness_m, (std::vector<float>{1, 1, 1, 2, 1.5F, 1.5F, 1.5F}));
}

TEST(SpanMap, FillsAPartWithNoLidOnlyWhereAnotherLiesOnIt) {
  TriangleMesh mesh = box_mesh({{0, 0, 1}, {2, 1, 2}});
  std::erase_if(mesh.triangles, [&](const auto& corners) {
    return std::ranges::all_of(corners, [&](auto v) { return mesh.vertices_m[v].z == 2; });
  });
  scene::append(mesh, box_mesh({{-1, -1, 2}, {1, 2, 3}}));
  const scene::SpanMap map = scene::build_span_map(mesh, {2, 1, 1, 0, 0});
  std::vector<float> thickness_m;
  for (const scene::Span& span : map.spans) thickness_m.push_back(span.top_m - span.bottom_m);
  EXPECT_EQ(thickness_m, (std::vector<float>{2, 0}));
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
    const auto pick = [](int least, int most) {
      return 0.013F * static_cast<float>(*rc::gen::resize(100, rc::gen::inRange(least, most)));
    };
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
    const auto pick = [](int least, int most) {
      return 0.013F * static_cast<float>(*rc::gen::resize(100, rc::gen::inRange(least, most)));
    };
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

// On a grid too large to be refined. The patch's own columns are up to 0.7 cells off its circle.
TEST(GroundCover, GivesARoundBarePatchARoundOutline) {
  const scene::Scene world = scene::build_scene(flat_layout(130, 130, 1));
  const std::vector<float> zero(world.site_count());
  std::vector<float> depth_m;
  for (const Vec3 site_m : world.surfaces.position_m)
    depth_m.push_back(length(site_m) < 20 ? 0 : 0.05F);
  const Surface snow = Cover(world, {}).meshes({depth_m, zero, zero, zero}).snow;
  const std::vector<float>& thickness_m = snow.attribute("thickness_m");
  std::vector<float> radii_m;
  for (std::size_t v = 0; v < thickness_m.size(); ++v) {
    if (thickness_m[v] == 0) radii_m.push_back(length(snow.mesh.vertices_m[v]));
  }
  ASSERT_GT(radii_m.size(), 100);
  RecordProperty("spread_cells",
                 std::to_string(std::ranges::max(radii_m) - std::ranges::min(radii_m)));
  EXPECT_LT(std::ranges::max(radii_m) - std::ranges::min(radii_m), 0.6);
  EXPECT_TRUE(is_closed(snow.mesh));
  EXPECT_NEAR(volume_m3(snow.mesh) / std::accumulate(depth_m.begin(), depth_m.end(), 0.0), 1,
              0.005);
}

TEST(GroundCover, KeepsTheVolumeOfAnyPatchySnow) {
  const scene::Scene world = scene::build_scene(flat_layout(12, 12, 2));
  const std::vector<float> zero(world.site_count());
  EXPECT_TRUE(rc::check([&] {
    Params params;
    params.ground_cell_m = *rc::gen::element(2.0, 0.5);
    const int bare_in_ten = *rc::gen::resize(100, rc::gen::inRange(1, 10));
    std::vector<float> depth_m = zero;
    for (float& value_m : depth_m) {
      const int drawn = *rc::gen::resize(100, rc::gen::inRange(0, 10));
      value_m = drawn < bare_in_ten ? 0 : 0.1F * static_cast<float>(drawn);
    }
    const double simulated_m3 = 4 * std::accumulate(depth_m.begin(), depth_m.end(), 0.0);
    const Surface snow = Cover(world, params).meshes({depth_m, zero, zero, zero}).snow;
    RC_ASSERT(is_closed(snow.mesh));
    RC_ASSERT(std::abs(volume_m3(snow.mesh) - simulated_m3) <= 0.005 * simulated_m3);
  }));
}

// Any vertical line enters through a top and leaves through a bottom below it, once at most.
TEST(GroundCover, DoesNotCrossItselfOnHillsUpToTheScenesEdge) {
  const scene::Scene world = scene::build_scene(
      terrain_layout(12, 12, 1, [](double x, double y) { return std::sin(x) * std::cos(y / 2); }));
  const std::vector<float> zero(world.site_count());
  std::vector<float> depth_m;
  for (const Vec3 site_m : world.surfaces.position_m)
    depth_m.push_back(std::max(site_m.z + 0.3F, 0.0F));
  const TriangleMesh snow = Cover(world, {}).meshes({depth_m, zero, zero, zero}).snow.mesh;
  EXPECT_TRUE(is_closed(snow));
  const scene::RayTracer rays(snow);
  Index covered = 0;
  for (Index k = 0; k < 10000; ++k) {
    const auto [row, column] = std::div(k, 100);
    Vec3 point_m{0.1211F * static_cast<float>(column) - 5.994F,
                 0.1211F * static_cast<float>(row) - 5.996F, 4};
    std::vector<bool> faces_up;
    while (const auto hit = rays.first_hit({point_m, {0, 0, -1}})) {
      faces_up.push_back(scene::area_vector_m2(snow, hit->triangle).z > 0);
      point_m.z -= hit->distance_m + 1e-5F;
    }
    if (faces_up.empty()) continue;
    ++covered;
    ASSERT_EQ(faces_up, (std::vector<bool>{true, false})) << point_m.x << ", " << point_m.y;
  }
  EXPECT_GT(covered, 5000);
}

TEST(ObjectCover, DustsASpireAsTheSnowRoundItGrows) {
  scene::Layout layout = flat_layout(12, 12, 1);
  for (Vec3& corner_m : add_box(layout, {-1, -1, 0}, {1, 1, 6}).mesh.vertices_m) {
    if (corner_m.z > 0) corner_m = {0.1F * corner_m.x, 0.1F * corner_m.y, corner_m.z};
  }
  const float full = std::ranges::max(dusting(layout.objects[0].mesh, {}).attribute("dusting"));
  ASSERT_GT(full, 0.3);
  const scene::Scene world = scene::build_scene(std::move(layout));
  const Cover cover(world, {});
  for (const float depth_m : {0.0F, 0.05F, 1.0F}) {
    const Surface coat = cover.dusting(std::vector<float>(world.site_count(), depth_m));
    EXPECT_EQ(coat.mesh.triangles.size(), 8);
    EXPECT_NEAR(std::ranges::max(coat.attribute("dusting")), full * (1 - std::exp(-depth_m / 0.05)),
                1e-5);
  }
}

TEST(ObjectCover, CapsAHedgeWithSnowThatTheGroundGivesUp) {
  scene::Layout layout = flat_layout(12, 12, 1);
  add_box(layout, {-4, -1, 0}, {4, 1, 2}).porosity = 0.5;
  const scene::Scene world = scene::build_scene(std::move(layout));
  const std::vector<float> zero(world.site_count());
  const std::vector<float> depth_m(world.site_count(), 0.4F);
  const Cover cover(world, plain());
  const Surface snow = cover.meshes({depth_m, zero, zero, zero}).snow;
  EXPECT_TRUE(is_closed(snow.mesh));
  EXPECT_NEAR(height_m(scene::RayTracer(snow.mesh), {0, 0, 3}), 2.1, 1e-3);
  EXPECT_NEAR(volume_m3(snow.mesh) / (144 * 0.4), 1, 0.005);
  EXPECT_TRUE(cover.meshes({zero, zero, zero, zero}).snow.empty());
}

// A hut, and a round lake whose western half is frozen.
struct RunCover : testing::Test {
  static scene::Scene make_scene() {
    scene::Layout layout = flat_layout(60, 60, 1);
    layout.lakes.emplace_back();
    for (Index column = 0; column < 3600; ++column) {
      if (std::hypot(column % 60 - 40, column / 60 - 40) > 10) continue;
      layout.lake[column] = 0;
      layout.water_depth_m[column] = 2;
    }
    add_box(layout, {-20.2F, -20.2F, 0}, {-13.3F, -15.1F, 3});
    return scene::build_scene(std::move(layout));
  }

  RunCover() {
    for (Index site = 0; site < world.site_count(); ++site) {
      const bool on_lake = world.lake_of(site) != none;
      if (on_lake && world.surfaces.position_m[site].x < 10) ice_m[site] = 0.2F;
      if (world.meets_air(site) && (!on_lake || ice_m[site] > 0)) depth_m[site] = 0.3F;
    }
  }

  [[nodiscard]] Meshes meshes() const { return cover.meshes({depth_m, zero, zero, ice_m}); }

  scene::Scene world = make_scene();
  Cover cover{world, {}};
  std::vector<float> zero = std::vector<float>(world.site_count());
  std::vector<float> depth_m = zero;
  std::vector<float> ice_m = zero;
};

TEST_F(RunCover, KeepsTheSimulatedVolumeAndFloatsTheIce) {
  const auto [snow, ice, water] = meshes();
  EXPECT_TRUE(is_closed(snow.mesh));
  EXPECT_TRUE(is_closed(ice.mesh));
  EXPECT_FALSE(water.empty());
  const double ratio = volume_m3(snow.mesh) / std::accumulate(depth_m.begin(), depth_m.end(), 0.0);
  RecordProperty("volume_ratio", std::to_string(ratio));
  EXPECT_NEAR(ratio, 1, 0.005);
  EXPECT_NEAR(scene::bounds_of(ice.mesh).high_m.z, 0.085 * 0.2, 1e-6);
  EXPECT_NEAR(scene::bounds_of(ice.mesh).low_m.z, -0.915 * 0.2, 1e-6);
}

TEST_F(RunCover, StaysStillWhereTheSnowHasNotChanged) {
  const auto southern = [&] {
    std::vector<Vec3> vertices = meshes().snow.mesh.vertices_m;
    std::erase_if(vertices, [](Vec3 v) { return v.y > 15; });
    return vertices;
  };
  const std::vector<Vec3> before = southern();
  for (Index i = 5; i < 15; ++i) depth_m[world.grid().column(i, 55)] = 1;
  const std::vector<Vec3> after = southern();
  ASSERT_EQ(after.size(), before.size());
  float moved_m = 0;  // only the fit of the ground's whole volume can move it
  for (std::size_t v = 0; v < after.size(); ++v)
    moved_m = std::max(moved_m, length(after[v] - before[v]));
  RecordProperty("moved_mm", std::to_string(1e3 * moved_m));
  EXPECT_LT(moved_m, 1e-4);
}

}  // namespace
}  // namespace nivis::cover
