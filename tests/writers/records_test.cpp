#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cmath>

#include "io/writers/tables.hpp"
#include "solver/simulation/volumes.hpp"
#include "tests/scenes.hpp"

namespace nivis::simulation {
namespace {

using namespace std::chrono;

TEST(LongestSpell, IsTheFirstOfTheLongestRuns) {
  EXPECT_TRUE(rc::check([](const std::vector<bool>& frozen) {
    LongestSpell spell;
    std::string days;
    for (const bool holds : frozen) {
      spell.add(count_of(days), holds);
      days += holds ? '#' : '.';
    }
    const auto length = static_cast<std::size_t>(spell.length_days + 1);
    RC_ASSERT(days.find(std::string(length + 1, '#')) == std::string::npos);
    if (length == 0) return;
    const std::size_t first = days.find(std::string(length, '#'));
    RC_ASSERT(spell.first_day == static_cast<double>(first));
    if (first + length == days.size()) return RC_ASSERT(std::isnan(spell.day_after));
    RC_ASSERT(spell.day_after == static_cast<double>(first + length));
  }));
}

TEST(Winters, TurnInAugustInTheNorthAndFebruaryInTheSouth) {
  scene::Place place;
  place.latitude_deg = 46;
  EXPECT_EQ(winter_of(sys_days(2020y / July / 31), place), 2019);
  EXPECT_EQ(winter_of(sys_days(2020y / August / 1), place), 2020);
  place.latitude_deg = -44;
  EXPECT_EQ(winter_of(sys_days(2020y / January / 31), place), 2019);
  EXPECT_EQ(winter_of(sys_days(2020y / July / 31), place), 2020);
}

TEST(Roofs, AStepPartsThemAndFloorsAreNone) {
  scene::Layout layout = flat_layout(20, 10, 1);
  scene::TriangleMesh& house = add_box(layout, {-6, -2, 0}, {0, 2, 3}).mesh;
  append(house, scene::box_mesh({{0, -2, 0}, {4, 2, 0.5F}}));  // a floor
  append(house, scene::box_mesh({{0, -2, 7}, {4, 2, 8}}));     // and the roof over it
  const scene::Scene scene = build_scene(std::move(layout));

  const std::vector<Roof> roofs = find_roofs(scene);
  ASSERT_EQ(roofs.size(), 2U);
  EXPECT_EQ(roofs[0].sites.size(), 24U);
  EXPECT_EQ(roofs[1].sites.size(), 16U);
  EXPECT_EQ(scene.surfaces.position_m[roofs[1].sites[0]].z, 8);
}

TEST(Roofs, AStepBetweenTwoSolidWingsPartsThem) {
  for (const float step_m : {1.0F, 5.0F}) {
    scene::Layout layout = flat_layout(20, 10, 1);
    scene::TriangleMesh& house = add_box(layout, {-6, -2, 0}, {0, 2, 3}).mesh;
    append(house, scene::box_mesh({{0, -2, 0}, {4, 2, 3 + step_m}}));
    EXPECT_EQ(find_roofs(build_scene(std::move(layout))).size(), 2U) << step_m;
  }
}

TEST(Roofs, ARidgePartsNoneHoweverSteep) {
  for (const float pitch : {0.5F, 1.0F, 2.2F}) {
    scene::Layout layout = flat_layout(12, 8, 1);
    scene::TriangleMesh& house = add_box(layout, {-4, -2, 0}, {0, 2, 3}).mesh;
    append(house, scene::box_mesh({{0, -2, 0}, {4, 2, 3}}));
    for (Vec3& corner : house.vertices_m) {
      if (corner.x == 0 && corner.z > 0) corner.z += 4 * pitch;
    }
    EXPECT_EQ(find_roofs(build_scene(std::move(layout))).size(), 1U) << pitch;
  }
}

TEST(Roofs, ComeLargestFirstAndWithoutTheBaseSlab) {
  scene::Layout layout = terrain_layout(12, 12, 1, [](double, double) { return 500; });
  scene::TriangleMesh& house = add_box(layout, {-5, -5, 499}, {5, 5, 500.1F}).mesh;
  append(house, scene::box_mesh({{-1, -3, 500}, {0, -2, 501}}));
  append(house, scene::box_mesh({{-2, -2, 500}, {2, 2, 505}}));
  const std::vector<Roof> roofs = find_roofs(build_scene(std::move(layout)));
  ASSERT_EQ(roofs.size(), 2U);
  EXPECT_EQ(roofs[0].sites.size(), 16U);
  EXPECT_EQ(roofs[1].sites.size(), 1U);
}

TEST(Roofs, AHeapBesideTheHouseIsNoPartOfTheGroundLoad) {
  scene::Layout layout = flat_layout(8, 8, 1);
  add_box(layout, {-2, -2, 0}, {2, 2, 3});
  const scene::Scene scene = build_scene(std::move(layout));
  SiteValues sites(site_fields().size(), Field<float>(scene.site_count(), 100));
  sites[site_field_index("swe_mm")][scene.grid().column_at(2.5, 0.5)] = 5000;
  RoofLoads loads(scene, {});
  loads.add({}, sites);
  EXPECT_NEAR(loads.ground_kPa(), 0.981, 1e-3);
}

TEST(VoxelGrid, HoldsAThinBandRoundAMountainsSurface) {
  const scene::Scene scene =
      build_scene(terrain_layout(300, 300, 10, [](double x, double) { return 2500 + 0.6 * x; }));
  const VoxelGrid grid = choose_voxel_grid(scene.layout, {});
  EXPECT_EQ(grid.layer_m, grid.plan.cell_m);
  EXPECT_LE(grid.voxel_count(), 500'000);
  for (Index column = 0; column < grid.plan.columns(); ++column) {
    const double ground_m = 2500 + 0.6 * grid.plan.centre_x_m(column % grid.plan.nx);
    const Index above = grid.lowest[column] + grid.first[column + 1] - grid.first[column];
    ASSERT_LT(grid.centre_z_m(grid.lowest[column]), ground_m);
    ASSERT_GT(grid.centre_z_m(above - 1), ground_m);
    ASSERT_LE(above, grid.nz);
  }
}

TEST(Csv, UsersTextStaysText) {
  EXPECT_EQ(io::csv_cell("tarn"), "tarn");
  EXPECT_EQ(io::csv_cell("=1+1"), "'=1+1");
  EXPECT_EQ(io::csv_cell("@a,\"b\""), "\"'@a,\"\"b\"\"\"");
}

}  // namespace
}  // namespace nivis::simulation
