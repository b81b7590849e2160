#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "solver/flakes/shapes.hpp"
#include "solver/flakes/tumbling.hpp"
#include "solver/grid/threads.hpp"
#include "solver/scene/surface_rays.hpp"
#include "tests/flakes/storm.hpp"

namespace nivis::flakes {
namespace {

constexpr scene::Bounds small_box{{-4, -4, -0.1F}, {4, 4, 4}};
constexpr Flake one_metre_a_second{
    .crystal = {}, .mass_kg = 3e-7, .size_m = 3e-3, .fall_speed_m_s = 1};

Params without_flutter() {
  Params params;
  params.flutter = 0;
  return params;
}

// The same air everywhere, and no snow unless a snowfall is set.
Setting even_air(const scene::Scene& scene, LocalAir air = {}) {
  Setting setting{small_box, scene::height_mesh(scene.layout.terrain), [=](Vec3) { return air; },
                  0.25F, one_metre_a_second};
  append(setting.solids, scene::solid_mesh(scene.layout));
  return setting;
}

scene::Scene scene_with(scene::TriangleMesh mesh, double cell_m = 0.5) {
  const auto cells = static_cast<Index>(8 / cell_m);
  scene::Layout layout = flat_layout(cells, cells, cell_m);
  layout.objects.emplace_back().mesh = std::move(mesh);
  return scene::build_scene(std::move(layout));
}

double landed_on_objects_kg(const scene::Scene& scene, const Flakes& snow) {
  double sum_kg = 0;
  for (Index site = scene.column_count(); site < scene.site_count(); ++site) {
    sum_kg += snow.landed_kg(site);
  }
  return sum_kg;
}

// The number of parts, and the share on the object, of a parcel 1 m wide that falls in calm air.
std::pair<int, double> drop_on(const scene::TriangleMesh& mesh, float x_m, float y_m) {
  const scene::Scene scene = scene_with(mesh);
  Flakes snow(scene, without_flutter(), even_air(scene));
  Parcel parcel;
  parcel.position_m = {x_m - 0.25F, y_m - 0.25F, 3};
  parcel.footprint = {-0.25F, 0.75F, -0.25F, 0.75F};
  snow.release(parcel);
  snow.advance(4);
  EXPECT_EQ(snow.budget().landed_kg, snow.parcel_kg());
  int parts = 0;
  for (Index site = 0; site < scene.site_count(); ++site) parts += snow.landed_kg(site) > 0 ? 1 : 0;
  return {parts, landed_on_objects_kg(scene, snow) / snow.parcel_kg()};
}

// Figure 1 of Al-Assaf and Gorgan.
TEST(Parcel, SplitsInTwoOnAnEdgeAndInFourOnACornerAndElseStaysWhole) {
  const scene::TriangleMesh block = scene::box_mesh({{-2, -2, 0}, {2, 2, 2}});
  EXPECT_EQ(drop_on(block, 2, 0), std::pair(2, 0.5));
  EXPECT_EQ(drop_on(block, 0, -2), std::pair(2, 0.5));
  EXPECT_EQ(drop_on(block, 2, 2), std::pair(4, 0.25));
  EXPECT_EQ(drop_on(block, 0, 0), std::pair(1, 1.0));
  EXPECT_EQ(drop_on(block, 3, 0), std::pair(1, 0.0));
}

TEST(Parcel, SplitsOnTheTrueShapeAndNotOnItsBoundingBox) {
  const scene::TriangleMesh awning{{{-3, -3, 2}, {3.2F, -3, 2}, {-3, 3.2F, 2}}, {{0, 1, 2}}};
  EXPECT_EQ(drop_on(awning, 3, 3), std::pair(1, 0.0));
  EXPECT_EQ(drop_on(awning, 0, 0), std::pair(4, 0.75));
}

// From rest, v = -w tanh(g t / w).
TEST(Parcel, ReachesItsFallSpeedAsQuadraticDragSays) {
  const scene::Scene scene = scene::build_scene(flat_layout(16, 16, 0.5));
  const auto error_m_s = [&](int steps, double time_s) {
    Flakes snow(scene, without_flutter(), even_air(scene));
    Parcel parcel;
    parcel.position_m = {0, 0, 3};
    snow.release(parcel);
    for (int step = 0; step < steps; ++step) snow.advance(time_s / steps);
    return std::abs(snow.parcels()[0].velocity_m_s.z + std::tanh(gravity_m_s2 * time_s));
  };
  EXPECT_NEAR(std::log2(error_m_s(10, 0.1) / error_m_s(20, 0.1)), 1, 0.1);
  EXPECT_LT(error_m_s(30, 2), 1e-6);
}

// Taylor (1921): the variance is 2 K (t - T (1 - exp(-t / T))). Light parcels have no inertia.
TEST(Parcel, SpreadsAsTheEddyViscositySays) {
  const scene::Scene scene = scene::build_scene(flat_layout(16, 16, 0.5));
  Flakes snow(scene, without_flutter(), even_air(scene, {{}, 1.5F * 0.09F, 0.018F}));  // T = 0.2 s
  Parcel parcel;
  parcel.position_m = {0, 0, 2.5};
  parcel.fall_speed_m_s = 0.01F;
  constexpr int count = 8000;
  for (int n = 0; n < count; ++n) snow.release(parcel);
  snow.advance(4);
  double variance_m2 = 0;
  for (const Parcel& one : snow.parcels()) variance_m2 += math::square(one.position_m.x) / count;
  EXPECT_NEAR(variance_m2 / (2 * 0.018 * (4 - 1.5 * 0.2)), 1, 0.05);  // 1.5, as they start at rest
}

// A tent of single triangles, in a gale that knows nothing of it.
TEST(Parcel, NeverPassesAThinWall) {
  const scene::TriangleMesh tent{{{-2, -2, -1}, {2, -2, -1}, {2, 2, -1}, {-2, 2, -1}, {0, 0, 9}},
                                 {{0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}}};
  const scene::Scene scene = scene_with(tent, 0.25);
  for (const double parcels : {2000, 40000}) {  // wide enough to split, and points
    Setting setting = even_air(scene, {{14, 5, 0}, 6, 1});
    setting.snowfall_kg_m2s = 1e-3;
    setting.parcels = parcels;
    Flakes snow(scene, {}, setting);
    int inside = 0;
    for (int frame = 0; frame < 60; ++frame) {
      snow.advance(1.0 / 30);
      for (const Parcel& parcel : snow.parcels()) {
        const auto [x, y, z] = parcel.position_m;
        inside += std::max(std::abs(x), std::abs(y)) < (9 - z) / 5 || z < 0 ? 1 : 0;
      }
    }
    EXPECT_EQ(inside, 0);
  }
}

TEST(Flakes, KeepTheirMassAndTheirIdsInAnyWind) {
  const scene::Scene scene = scene_with(scene::box_mesh({{-1, -1, 1}, {1, 2, 1.2F}}), 0.25);
  EXPECT_TRUE(rc::check([&] {
    const auto any = [](int most) { return static_cast<float>(*rc::gen::inRange(-most, most)); };
    Setting setting = even_air(scene, {{any(9), any(9), 0}, std::abs(any(3)), 0.3F});
    setting.air_cell_m = 1;
    setting.snowfall_kg_m2s = 1e-3;
    setting.parcels = 300;
    Flakes snow(scene, {}, setting);
    snow.advance(0.5);
    const Budget budget = snow.budget();
    RC_ASSERT(std::abs(budget.landed_kg + budget.airborne_kg + budget.gone_kg -
                       budget.released_kg) < 1e-14 * budget.released_kg);
    std::set<std::uint32_t> ids;
    for (const Parcel& parcel : snow.parcels()) RC_ASSERT(ids.insert(parcel.id).second);
  }));
}

TEST(Flakes, FillTheAirFromTheStartAndLandAtTheRateOfTheSnowfall) {
  const scene::Scene scene = scene::build_scene(flat_layout(16, 16, 0.5));
  Setting setting = even_air(scene, {{3, -1, 0}, 0.3F, 0.2F});
  setting.snowfall_kg_m2s = 1e-3;
  setting.parcels = 20000;
  Flakes snow(scene, {}, setting);
  constexpr double full_kg = 1e-3 * 8 * 8 * 4;
  EXPECT_NEAR(snow.budget().airborne_kg / full_kg, 1, 0.01);
  snow.advance(8);
  EXPECT_NEAR(snow.budget().airborne_kg / full_kg, 1, 0.04);
  EXPECT_NEAR(snow.budget().landed_kg / (1e-3 * 8 * 8 * 8), 1, 0.04);
}

TEST(Flakes, DoNotDependOnTheThreadCount) {
  const scene::Scene scene = scene_with(scene::box_mesh({{-1, -1, 0}, {1, 1, 2}}), 0.25);
  const auto flown = [&](int threads) {
    set_thread_count(threads);
    Setting setting = even_air(scene, {{3, 1, 0}, 0.5F, 0.2F});
    setting.snowfall_kg_m2s = 1e-3;
    setting.parcels = 9000;
    Flakes snow(scene, {}, setting);
    snow.advance(1);
    std::vector<std::pair<std::uint32_t, Vec3>> places;
    for (const Parcel& parcel : snow.parcels()) places.emplace_back(parcel.id, parcel.position_m);
    return places;
  };
  EXPECT_TRUE(flown(1) == flown(3));
}

// A band 2 m deep at 1.5 m/s carries a flake that falls at 1 m/s for 3 m.
TEST(Flakes, AreCarriedByAWindBand) {
  const auto run = snowy_hour(flat_layout(16, 16, 0.5), 0, 1);
  const std::array bands{simulation::WindBand{0.5, 2.5, 1.5, 270}};
  Setting setting = simulation::flurry_in(*run, small_box, bands);
  setting.snowfall_kg_m2s = 0;
  Flakes snow(run->scene(), without_flutter(), setting);
  Parcel parcel;
  parcel.position_m = {-2.25, 0.25, 3.5};
  snow.release(parcel);
  snow.advance(5);
  EXPECT_GT(snow.landed_kg(run->scene().grid().column_at(-2.25 + 1.5 * 2, 0.25)), 0);
}

// The block's walls and edges lie on the faces of the wind's cells, and the wind is from the west.
TEST(Flakes, MeetAWindThatSlidesAlongEachWallAndCrossesNone) {
  scene::Layout layout = flat_layout(20, 16, 1);
  add_box(layout, solid_block.low_m, solid_block.high_m);
  const auto run = snowy_hour(std::move(layout), 6, 0.5);
  const Setting setting = simulation::flurry_in(*run, small_box, {});
  for (const float x_m : {-5.0F, -4.5F, -4.25F}) {
    const Vec3 south_m_s = setting.air_at({x_m, -2, 1.5F}).wind_m_s;
    const Vec3 north_m_s = setting.air_at({x_m, 2, 1.5F}).wind_m_s;
    EXPECT_NEAR(south_m_s.y, 0, 0.02);
    EXPECT_NEAR(north_m_s.y, 0, 0.02);
    EXPECT_NEAR(south_m_s.x, north_m_s.x, 0.05);
    EXPECT_EQ(south_m_s.x > 1, x_m > -5);  // the corner is part of the west wall too
  }
}

TEST(Flakes, LandRoundARaisedBlockWhereTheDriftProcessPutsSnow) {
  const Agreement found = compare_landings({raised_block}, 2);
  EXPECT_GT(found.correlation, 0.9);
  EXPECT_NEAR(found.mean_ratio, 1, 0.05);
}

// Here the drift process lays an even sheet, with which nothing can correlate.
TEST(Flakes, LandEvenlyRoundASolidBlock) {
  const Agreement found = compare_landings({solid_block}, 2);
  EXPECT_LT(found.rms, 0.15);
  EXPECT_NEAR(found.mean_ratio, 1, 0.05);
}

TEST(Shapes, HangTogetherInAUnitSphereAndFollowSizeWetnessAndSeed) {
  const auto shapes = shape_library(one_metre_a_second, 1);
  ASSERT_EQ(shapes.size(), shape_count);
  for (const scene::TriangleMesh& shape : shapes) {
    EXPECT_NEAR(length(std::ranges::max(shape.vertices_m, {}, length)), 0.5, 1e-6);
    std::set<std::uint32_t> joined{0};
    for (const auto& corners : shape.triangles) {
      EXPECT_TRUE(joined.contains(corners[0]));
      joined.insert(corners.begin(), corners.end());
    }
  }
  EXPECT_NE(shapes[0].vertices_m, shapes[1].vertices_m);
  EXPECT_EQ(shapes[0].vertices_m, shape_library(one_metre_a_second, 1)[0].vertices_m);
  EXPECT_NE(shapes[0].vertices_m, shape_library(one_metre_a_second, 2)[0].vertices_m);

  Flake other = one_metre_a_second;
  other.wet = true;
  EXPECT_EQ(shape_library(other, 1)[0].triangles.size(), 4 * shapes[0].triangles.size());
  other.size_m *= 2;
  EXPECT_EQ(shape_library(other, 1)[0].triangles.size(), 8 * shapes[0].triangles.size());
}

TEST(Tumbling, TurnsSmoothlyWithoutStretching) {
  const Vec3 east{1, 0, 0};
  const Vec3 north = Orientation::about({0, 0, 1}, std::numbers::pi_v<float> / 2).turn(east);
  EXPECT_NEAR(north.y, 1, 1e-6);
  for (std::uint32_t id = 0; id < 100; ++id) {
    const Vec3 now = tumble(id, 2, 1).turn(east);
    EXPECT_NEAR(length(now), 1, 1e-5);
    EXPECT_LT(length(tumble(id, 2.01F, 1).turn(east) - now), 0.13);
    EXPECT_NE(tumble(id, 2.01F, 1).turn(east), now);
  }
}

}  // namespace
}  // namespace nivis::flakes
