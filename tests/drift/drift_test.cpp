#include "solver/drift/drift.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "solver/drift/snowfall.hpp"
#include "solver/wind/wind.hpp"
#include "tests/drift/snowfield.hpp"

namespace nivis::drift {
namespace {

constexpr double hour_s = 3600;

// Snow under a steady west wind, measured 10 m up.
struct Storm : Snowfield {
  Storm(scene::Layout layout, const Params& params = {})
      : Snowfield(std::move(layout)), wind(scene, {}, {}), drift(scene, params), snowfall(scene) {}

  Inputs inputs(float speed_m_s) {
    auto flow = wind.flow(direction_deg, columns.snow_depth_m().first(scene.site_count()));
    local_m_s = flow->sensor_speed_m_s;
    for (float& speed : local_m_s) speed *= speed_m_s;
    const auto from = static_cast<float>(direction_deg * radians_per_degree);
    return {flow,      speed_m_s,   {-std::sin(from), -std::cos(from), 0},
            0.8F,      local_m_s,   air_K,
            vapour_Pa, pressure_Pa, falling_kg_m2s};
  }
  BoundaryFlux blow(float speed_m_s, double dt_s) {
    return drift.advance(inputs(speed_m_s), dt_s, dt_s, columns).boundary;
  }
  [[nodiscard]] Field<float> everywhere(float value) const {
    return Field<float>(scene.surface_count(), value);
  }

  wind::Wind wind;
  Drift drift;
  Snowfall snowfall;
  double direction_deg = 270;
  Field<float> local_m_s;
  Field<float> air_K = everywhere(cold_K);
  Field<float> vapour_Pa = everywhere(230);
  Field<float> pressure_Pa = everywhere(90600);  // 1.2 kg/m3
  Field<float> falling_kg_m2s = everywhere(1.0F / 3600);
};

double total_flux_kg_ms(Storm& storm, float x_m, float speed_m_s) {
  const auto flow = storm.inputs(speed_m_s).flow;
  const AirGrid& grid = *flow->grid;
  const Cell floor = grid.cell_at({x_m, 0, 0});
  double flux_kg_ms = storm.drift.surface_flux_kg_ms(storm.ground_at(x_m, 0));
  for (Index k = 0; k < grid.lattice.nz; ++k) {
    flux_kg_ms += speed_m_s * flow->flux_x_m3_s[grid.lattice.cell(floor.i, floor.j, k)] /
                  grid.y_m.width(floor.j) *
                  storm.drift.airborne_kg_m3(grid.centre_m(floor.i, floor.j, k));
  }
  return flux_kg_ms;
}

TEST(Drift, FreshDrySnowStartsToMoveBetweenFiveAndNineMetresASecond) {
  Storm storm(flat_layout(20, 8, 5));
  storm.lay_everywhere(0.5F, 100);
  EXPECT_EQ(storm.blow(5, 60).water_kg.gross, 0);
  storm.blow(9, 60);
  EXPECT_GT(storm.drift.surface_flux_kg_ms(storm.ground_at(0, 0)), 0.005);
}

// Tabler (2003): U10^3.8 / 233847 kg/m/s.
TEST(Drift, TotalFluxOnAnOpenFieldIsWithinAFactorOfTwoOfTablers) {
  for (const double cell_m : {2.0, 10.0}) {
    for (const float speed_m_s : {6.9F, 9.2F, 13.8F}) {
      Storm storm(flat_layout(static_cast<Index>(200 / cell_m), 8, cell_m),
                  {.threshold_m_s = 0.25});
      storm.lay_everywhere(0.5F);
      storm.blow(speed_m_s, 60);
      const double ratio =
          total_flux_kg_ms(storm, 80, speed_m_s) / (std::pow(speed_m_s, 3.8) / 233847);
      RecordProperty(std::to_string(cell_m) + " m, " + std::to_string(speed_m_s),
                     std::to_string(ratio));
      EXPECT_GT(ratio, 0.5) << cell_m << " m cells, " << speed_m_s << " m/s";
      EXPECT_LT(ratio, 2) << cell_m << " m cells, " << speed_m_s << " m/s";
    }
  }
}

TEST(Drift, AFlatFieldStaysFlatUntilTheSnowfieldUpwindIsSpent) {
  for (const double fetch_m : {300.0, 10.0}) {
    Storm storm(flat_layout(40, 8, 1), {.upwind_fetch_m = fetch_m, .sublimation = false});
    storm.lay_everywhere(0.4F, 100);
    for (int hour = 0; hour < 12; ++hour) storm.blow(10, hour_s);
    const auto [least_m, most_m] = std::ranges::minmax(storm.columns.snow_depth_m());
    EXPECT_LT(most_m, 0.43);
    EXPECT_EQ(least_m > 0.36, fetch_m > 100) << least_m;
  }
}

TEST(Drift, BareGroundAndCrustGiveNoSnow) {
  Storm storm(flat_layout(20, 8, 5));
  EXPECT_EQ(storm.blow(15, hour_s).water_kg.gross, 0);
  storm.lay_everywhere(0.5F, 500);
  storm.falling_kg_m2s = storm.everywhere(0);
  EXPECT_EQ(storm.blow(15, hour_s).water_kg.gross, 0);
}

TEST(Drift, WhatFallsOnACrustInAGaleBlowsOnAndTakesNothingWithIt) {
  Storm storm(flat_layout(20, 8, 5), {.upwind_fetch_m = 0});
  storm.lay_everywhere(0.5F, 500);
  storm.blow(15, hour_s);
  EXPECT_NEAR(storm.columns.swe_kg_m2(storm.ground_at(0, 0)), 250 - 1, 0.01);
}

TEST(Drift, WindOverARidgeScoursTheCrestLoadsTheLeeAndLosesNothing) {
  for (const double direction_deg : {270.0, 60.0}) {
    Storm storm(
        terrain_layout(60, 24, 4, [](double x, double) { return 12 * std::exp(-x * x / 600); }));
    storm.direction_deg = direction_deg;
    storm.lay_everywhere(0.3F, 100);
    const double before_kg = storm.columns.water_kg();
    BoundaryFlux flux;
    for (int hour = 0; hour < 6; ++hour) flux += storm.blow(11, hour_s);

    EXPECT_NEAR(storm.columns.water_kg() - before_kg, flux.water_kg.net,
                1e-9 * flux.water_kg.gross);
    const auto row_m = storm.columns.snow_depth_m().subspan(storm.ground_at(-120, 0), 60);
    const Index lee = storm.ground_at(-120, 0) + (std::ranges::max_element(row_m) - row_m.begin());
    const float downwind_m =
        (direction_deg == 270 ? 1 : -1) * storm.scene.surfaces.position_m[lee].x;
    EXPECT_NEAR(downwind_m, 20, 15);
    EXPECT_LT(storm.depth_m(storm.ground_at(0, 0)), 0.15);
    EXPECT_GT(storm.columns.swe_kg_m2(lee), 60);
    EXPECT_NEAR(storm.depth_m(lee), 0.3 + (storm.columns.swe_kg_m2(lee) - 30) / 300, 1e-3);
    EXPECT_GE(std::ranges::min(storm.columns.snow_depth_m()), 0.049);  // what the grass holds
  }
}

TEST(Drift, ALeeSlopeCutByTheUpwindEdgeGetsNoWallOfSnow) {
  Storm storm(terrain_layout(48, 12, 10, [](double x, double) { return -0.25 * x; }));
  storm.lay_everywhere(1, 100);
  for (int hour = 0; hour < 24; ++hour) storm.blow(14, hour_s);
  double strip_kg_m2 = 0;
  for (int n = 0; n < 15; ++n)
    strip_kg_m2 += storm.columns.swe_kg_m2(storm.ground_at(-235 + 10 * n, 0)) / 15;
  EXPECT_NEAR(strip_kg_m2, 100, 60);  // the wind of the false crest would bring five times that
}

TEST(Drift, ADriftOnTheEdgeIsNoSnowfieldWhenTheWindTurns) {
  Storm storm(flat_layout(40, 8, 5), {.sublimation = false});
  const auto x_m = [&](Index c) { return storm.scene.surfaces.position_m[c].x; };
  storm.falling_kg_m2s = storm.everywhere(0);
  for (Index c = 0; c < storm.scene.column_count(); ++c) {
    storm.lay(c, x_m(c) < 80 ? 0.5F : 0.051F, 100);
    if (x_m(c) > 80) storm.air_K[c] = 273;  // warm grains stick, so the drift stops here
  }
  for (int hour = 0; hour < 24; ++hour) storm.blow(9, hour_s);
  ASSERT_GT(storm.columns.swe_kg_m2(storm.ground_at(97, 0)), 10);

  storm.air_K = storm.everywhere(cold_K);
  storm.direction_deg = 90;
  storm.blow(9, 60);
  EXPECT_LT(storm.drift.surface_flux_kg_ms(storm.ground_at(97, 0)),
            0.5 * storm.drift.surface_flux_kg_ms(storm.ground_at(0, 0)));
}

TEST(Drift, AGaleWearsDownRipplesOfTwoCellsButLeavesSnowInRuts) {
  const auto zigzag = [](double x_m) { return std::sin(x_m * std::numbers::pi / 2); };
  for (const double rut_m : {0.0, 0.2}) {
    Storm storm(terrain_layout(40, 8, 2, [&](double x, double) { return -rut_m * zigzag(x); }));
    for (Index c = 0; c < storm.scene.column_count(); ++c)
      storm.lay(c, static_cast<float>(1 + 0.2 * zigzag(storm.scene.surfaces.position_m[c].x)));
    const double before_kg = storm.columns.water_kg();
    BoundaryFlux flux;
    for (int hour = 0; hour < 12; ++hour) flux += storm.blow(14, hour_s);
    EXPECT_NEAR(storm.columns.water_kg() - before_kg, flux.water_kg.net, 1e-12 * before_kg);
    const auto depth_m = [&](double x_m) { return storm.depth_m(storm.ground_at(x_m, 1)); };
    EXPECT_NEAR((2 * depth_m(1) - depth_m(-1) - depth_m(3)) / 4, rut_m, 0.03);
  }
}

TEST(Drift, AFilledCrawlSpaceSendsNothingToTheRoof) {
  scene::Layout layout = flat_layout(48, 24, 0.5);
  add_box(layout, {-2, -2, 0.1F}, {2, 2, 3});
  Storm storm(layout);
  for (Index c = 0; c < storm.scene.column_count(); ++c)
    storm.lay(c, std::min(0.3F, storm.scene.sites.headroom_m[c]), 100);
  storm.blow(10, hour_s);
  for (Index roof = storm.scene.column_count(); roof < storm.scene.site_count(); ++roof)
    ASSERT_LT(storm.columns.swe_kg_m2(roof), 0.5);
}

TEST(Drift, SnowBlownOffARoofFliesOnAndIsAllAccountedFor) {
  scene::Layout layout = flat_layout(80, 40, 0.5);
  add_box(layout, {-12, -4, 0}, {-4, 4, 3});
  Storm storm(layout, {.sublimation = false});
  for (Index roof = storm.scene.column_count(); roof < storm.scene.site_count(); ++roof) {
    storm.lay(roof, 0.3F, 100);
  }
  const double before_kg = storm.columns.water_kg();
  const BoundaryFlux flux = storm.blow(10, hour_s);
  EXPECT_NEAR(storm.columns.water_kg() - before_kg, flux.water_kg.net, 1e-12 * before_kg);

  double at_wall_kg_m2 = 0;
  double all_kg_m2 = 0;
  for (Index ground = 0; ground < storm.scene.column_count(); ++ground) {
    const float x_m = storm.scene.surfaces.position_m[ground].x;
    all_kg_m2 += storm.columns.swe_kg_m2(ground);
    if (x_m > -4 && x_m < -3) at_wall_kg_m2 += storm.columns.swe_kg_m2(ground);
  }
  EXPECT_GT(all_kg_m2, 10);
  EXPECT_LT(at_wall_kg_m2, 0.25 * all_kg_m2);
}

TEST(Snowfall, ReachesUnderARaisedObstacleOnlyInWind) {
  scene::Layout layout = flat_layout(30, 24, 1);
  add_box(layout, {-3, -3, 3}, {3, 3, 4});
  for (const float speed_m_s : {0.05F, 6.0F}) {
    Storm storm(layout);
    const BoundaryFlux flux = storm.snowfall.step(storm.inputs(speed_m_s), hour_s, storm.columns);
    const Index under = storm.ground_at(0.5, 0.5);
    EXPECT_NEAR(storm.columns.swe_kg_m2(storm.ground_at(-12, 9)), 1, 0.02);
    EXPECT_NEAR(storm.columns.swe_kg_m2(storm.scene.top_site[under]), 1, 0.1);
    EXPECT_NEAR(storm.columns.swe_kg_m2(under), speed_m_s > 1 ? 0.8 : 0,
                speed_m_s > 1 ? 0.25 : 0.02);
    EXPECT_GT(flux.water_kg.net, 0.95 * storm.scene.column_count());
  }
}

}  // namespace
}  // namespace nivis::drift
