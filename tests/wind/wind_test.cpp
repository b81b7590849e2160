#include "solver/wind/wind.hpp"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <cmath>

#include "core/constants.hpp"
#include "core/error.hpp"
#include "tests/memory_archive.hpp"
#include "tests/scenes.hpp"
#include "tests/wind/cavity.hpp"

namespace nivis::wind {
namespace {

Params with_cell(double cell_m) {
  Params params;
  params.cell_m = cell_m;
  return params;
}

float speed_at(const AirFlow& flow, Vec3 point_m) { return length(flow.velocity_at_m_s(point_m)); }

// Root mean square of each cell's net flux, over what a unit wind would carry through it.
double divergence(const AirFlow& flow) {
  const AirGrid& grid = *flow.grid;
  double squares = 0;
  visit_cells(grid.lattice, [&](Cell cell) {
    const Index c = cell.at;
    const float net_m3_s = flow.flux_x_m3_s[c + 1] - flow.flux_x_m3_s[c] +
                           flow.flux_y_m3_s[c + grid.lattice.step_north()] - flow.flux_y_m3_s[c] +
                           flow.flux_z_m3_s[c + grid.lattice.step_up()] - flow.flux_z_m3_s[c];
    const WholeCell whole = whole_cell(grid, cell.i, cell.j, cell.k);
    squares += math::square(net_m3_s / (whole.area_x_m2 + whole.area_y_m2 + whole.area_z_m2));
  });
  return std::sqrt(squares / grid.lattice.real_cells());
}

scene::Scene hut_scene() {
  scene::Layout layout = flat_layout(24, 24, 1);
  add_box(layout, {-2, -2, 0}, {2, 2, 3});
  return scene::build_scene(std::move(layout));
}

scene::Scene hill_scene() {
  return scene::build_scene(terrain_layout(
      40, 40, 25, [](double x, double y) { return 100 * std::exp(-(x * x + y * y) / 3e4); }));
}

// An open sheet with no thickness, across the whole scene.
scene::Scene sheet_scene(double porosity, float lean_m) {
  scene::Layout layout = flat_layout(40, 6, 1);
  scene::Object& sheet = layout.objects.emplace_back();
  sheet.mesh = {{{0, -3, 0}, {0, 3, 0}, {lean_m, 3, 3}, {lean_m, -3, 3}}, {{0, 1, 2}, {0, 3, 2}}};
  sheet.porosity = porosity;
  return scene::build_scene(std::move(layout));
}

TEST(Wind, EmptyGroundKeepsTheLogLawAtAnyCellSizeAndDirection) {
  const scene::Scene scene = scene::build_scene(flat_layout(40, 40, 5));
  for (const double cell_m : {5, 10, 25}) {
    Params params = with_cell(cell_m);
    params.roughness_m = 0.01;
    params.tolerance = 1e-4;
    for (const double direction_deg : {270, 33}) {
      const auto flow = Wind(scene, params, {}).solve(direction_deg);
      for (const float z_m : {0.1F, 2.0F, 10.0F, 40.0F}) {
        EXPECT_NEAR(speed_at(*flow, {40, -60, z_m}) * std::log(1001) / std::log1p(100 * z_m), 1,
                    0.005);
      }
      EXPECT_NEAR(flow->sensor_speed_m_s[500], 1, 0.005);
      EXPECT_NEAR(flow->friction_velocity_m_s[500], 0.4 / std::log(1001), 3e-4);
      EXPECT_NEAR(flow->heading_x[500], -std::sin(direction_deg * std::numbers::pi / 180), 1e-3);
    }
  }
}

TEST(Wind, EmptyGroundKeepsAMeasuredProfileAndItsBands) {
  const scene::Scene scene = scene::build_scene(flat_layout(30, 30, 10));
  Params params;
  params.inflow = {{1, 3, 0.5}, {21, 7, 1.0}};
  params.bands = {{.above_m = 40, .speed_factor = 2, .turn_deg = 90}};
  params.tolerance = 1e-4;
  Wind wind(scene, params, {});
  const auto flow = wind.solve(270);
  const auto scale_m_s = static_cast<float>(wind.speed_scale_m_s(99));
  EXPECT_NEAR(scale_m_s * flow->velocity_at_m_s({100, 0, 11}).x, 5, 0.05);
  EXPECT_NEAR(scale_m_s * flow->velocity_at_m_s({100, 0, 65}).y, -14, 0.14);
}

TEST(Wind, CavityConvergesAtSecondOrder) {
  const auto at_centre = [](Index cells) {
    const CentreLines lines = solve_cavity(100, cells, 30 * cells);
    return 0.5 * (lines.u[cells / 2 - 1] + lines.u[cells / 2]);
  };
  const std::array u{at_centre(16), at_centre(32), at_centre(64)};
  EXPECT_NEAR(std::log2((u[0] - u[1]) / (u[1] - u[2])), 2, 0.4);
  EXPECT_NEAR(u[2], -0.206, 0.006);  // Ghia et al. (1982)
}

TEST(Wind, BlockHasAWakeAndStillAirInside) {
  const scene::Scene scene = hut_scene();
  const auto flow = Wind(scene, {}, {}).solve(270);
  EXPECT_LT(flow->velocity_at_m_s({3.5F, 0, 0.5F}).x, 0);
  EXPECT_GT(flow->velocity_at_m_s({11, 0, 0.5F}).x, 0);
  EXPECT_EQ(speed_at(*flow, {0, 0, 1}), 0);
  EXPECT_NEAR(speed_at(*flow, {3, 3, 1}), speed_at(*flow, {3, -3, 1}), 0.01);
  for (Index s = 0; s < scene.surface_count(); ++s) {
    EXPECT_EQ(flow->grid->surface_cell[s] != AirGrid::no_cell, scene.meets_air(s)) << s;
  }
}

TEST(Wind, SheetBlocksTheFlowAtAnyCellSize) {
  for (const float lean_m : {0.0F, 0.9F}) {
    const scene::Scene scene = sheet_scene(0, lean_m);
    for (const double cell_m : {0.6, 1.0, 1.5}) {
      const auto flow = Wind(scene, with_cell(cell_m), {}).solve(270);
      EXPECT_LT(flow->velocity_at_m_s({5, 0, 0.5F}).x, 0) << cell_m << " " << lean_m;
    }
  }
}

TEST(Wind, FenceSheltersLessTheMoreOpenItIs) {
  float last_m_s = 0;
  for (const double porosity : {0.5, 0.7, 1.0}) {
    const scene::Scene scene = sheet_scene(porosity, 0);
    const float lee_m_s =
        Wind(scene, with_cell(1), {}).solve(270)->velocity_at_m_s({12, 0, 1.5F}).x;
    EXPECT_GT(lee_m_s, last_m_s + 0.08F);
    last_m_s = lee_m_s;
  }
  EXPECT_NEAR(last_m_s, std::log(151) / std::log(1001), 0.03);
}

TEST(Wind, StationInsideTheTerrainGetsItsOwnWindWithinBounds) {
  const scene::Scene hill = hill_scene();
  const auto at_top = [](const AirFlow& flow) {
    return speed_at(flow, {0, 0, flow.grid->ground_at_m(0, 0) + 10});
  };
  EXPECT_GT(at_top(*Wind(hill, {}, {}).solve(270)), 1.3);
  EXPECT_NEAR(at_top(*Wind(hill, {}, {{{0, 0}}, 10}).solve(270)), 1, 0.01);

  const scene::Scene hut = hut_scene();
  const Vec3 open_m{-11, 11, 5};
  EXPECT_NEAR(speed_at(*Wind(hut, {}, {{{3, 0}}, 1}).solve(270), open_m) /
                  speed_at(*Wind(hut, {}, {{}, 1}).solve(270), open_m),
              2, 1e-3);
}

TEST(Wind, AValleyStationsDirectionIsTurnedBackToTheApproachingOne) {
  const scene::Scene valley = scene::build_scene(terrain_layout(
      40, 40, 50, [](double, double y) { return -150 * std::exp(-y * y / (300 * 300)); }));
  const Field<float> snow_m(valley.site_count());
  Wind wind(valley, {}, {{{0, 0}}, 10});
  const auto flow = wind.flow(240, snow_m);
  const Vec3 at_m_s = flow->velocity_at_m_s({0, 0, flow->grid->ground_at_m(0, 0) + 10});
  const double reading_deg = 180 + std::atan2(at_m_s.x, at_m_s.y) / radians_per_degree;
  EXPECT_GT(reading_deg, 250);
  // Several directions explain the reading, and their mean lies between it and the true one.
  EXPECT_LT(wind.approaching_deg(reading_deg, snow_m), reading_deg - 5);
  EXPECT_GT(wind.approaching_deg(reading_deg, snow_m), 235);
  EXPECT_EQ(Wind(valley, {}, {}).approaching_deg(reading_deg, snow_m), reading_deg);
}

TEST(Wind, FlowsSolvedSideBySideAreThoseSolvedAlone) {
  const scene::Scene scene = hut_scene();
  const Field<float> snow_m(scene.site_count());
  Wind wind(scene, {}, {});
  wind.foresee([] { return std::vector<double>{270, 44}; });
  wind.flow(270, snow_m);
  EXPECT_EQ(wind.effort().cold_solves, std::min(thread_count(), 2));
  EXPECT_EQ(wind.flow(45, snow_m)->flux_x_m3_s, Wind(scene, {}, {}).flow(45, snow_m)->flux_x_m3_s);
  EXPECT_EQ(wind.effort().cold_solves, 2);
}

TEST(Wind, LibrarySolvesAgainOnlyForNewShapesAndResumesExactly) {
  const scene::Scene scene = hut_scene();
  Params params;
  params.roughness_m = 0.001;
  Field<float> snow_m(scene.site_count());
  Wind wind(scene, params, {});
  EXPECT_EQ(wind.flow(2, snow_m), wind.flow(358, snow_m));
  const auto bare = wind.flow(270, snow_m);
  const auto add_drift = [&] {
    for (Index c = 0; c < scene.column_count(); ++c)
      snow_m[c] += 0.6F * std::exp(-length(scene.surfaces.position_m[c] - Vec3{6, 6, 0}) / 4);
  };
  add_drift();
  const Index crest = scene.grid().column_at(6, 6);
  EXPECT_GT(wind.flow(270, snow_m)->friction_velocity_m_s[crest],
            1.03 * bare->friction_velocity_m_s[crest]);
  EXPECT_EQ(wind.effort().cold_solves, 2);
  EXPECT_EQ(wind.effort().warm_solves, 1);

  MemoryArchive archive;
  wind.archive(archive);
  archive.start_restoring();
  Wind resumed(scene, params, {});
  resumed.archive(archive);
  for (const double direction_deg : {270, 0, 270}) {
    set_thread_count(2);
    const auto unbroken = wind.flow(direction_deg, snow_m);
    set_thread_count(1);
    const auto again = resumed.flow(direction_deg, snow_m);
    EXPECT_EQ(again->id, unbroken->id);
    EXPECT_TRUE(again->flux_z_m3_s == unbroken->flux_z_m3_s);
    EXPECT_TRUE(again->sensor_speed_m_s == unbroken->sensor_speed_m_s);
    add_drift();
  }
  set_thread_count(0);
}

TEST(Wind, DriftInsideTheSceneLeavesThePaddingLevelWithItsEdge) {
  const scene::Scene scene = scene::build_scene(flat_layout(40, 40, 1));
  Field<float> snow_m(scene.site_count());
  for (Index c = 0; c < scene.column_count(); ++c) {
    const float away_m = length(scene.surfaces.position_m[c]);
    snow_m[c] = 0.2F + 3 * std::max(0.0F, 1 - away_m / 15);
  }
  const auto flow = Wind(scene, {}, {}).flow(270, snow_m);
  EXPECT_NEAR(flow->grid->ground_at_m(-24, 0), 0.2, 1e-4);
}

TEST(Wind, ReportsAStalledSolveAndItsAddedMixing) {
  const scene::Scene scene = hut_scene();
  Params params = with_cell(2);
  params.tolerance = 0;
  Wind wind(scene, params, {});
  testing::internal::CaptureStderr();
  wind.solve(270);
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              testing::ContainsRegex("did not settle, with (2|4|8|16) times"));
  EXPECT_EQ(wind.effort().unsettled_solves, 1);
}

TEST(Wind, RefusesAGridThatCannotBeNumbered) {
  EXPECT_THROW(Wind::memory_bytes(flat_layout(100, 100, 100), with_cell(1e-3)), InputError);
}

TEST(Wind, AnyCliffAndBoxGiveBalancedFluxes) {
  EXPECT_TRUE(rc::check([] {
    const auto between = [](int low, int high) {
      return 0.1F *
             static_cast<float>(*rc::gen::resize(100, rc::gen::inRange(10 * low, 10 * high)));
    };
    const float cliff_m = between(0, 8);
    scene::Layout layout =
        terrain_layout(6, 6, 2, [=](double x, double y) { return x + y > 3 ? cliff_m : 0; });
    const Vec3 low_m{between(-5, 0), between(-5, 0), between(-1, 2)};
    add_box(layout, low_m,
            low_m + Vec3{0.1F + between(0, 5), 0.1F + between(0, 5), 1.1F + between(0, 3)});
    const scene::Scene scene = scene::build_scene(std::move(layout));
    const auto flow = Wind(scene, with_cell(1.5), {}).solve(between(0, 360));
    RC_ASSERT(divergence(*flow) < 3e-5);
    for (const float speed_m_s : flow->sensor_speed_m_s) RC_ASSERT(speed_m_s >= 0 && speed_m_s < 3);
  }));
}

}  // namespace
}  // namespace nivis::wind
