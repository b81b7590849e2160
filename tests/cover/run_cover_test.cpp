// The meshes of a run, whose depths are given site by site.
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cmath>
#include <numeric>

#include "solver/cover/cover.hpp"
#include "solver/cover/dusting.hpp"
#include "tests/cover/measures.hpp"
#include "tests/scenes.hpp"

namespace nivis::cover {
namespace {

using scene::TriangleMesh;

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
      const bool on_lake = world.lake_of(site) != scene::none;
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
