#include "solver/drift/avalanche.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "tests/drift/snowfield.hpp"

namespace nivis::drift {
namespace {

const double critical_slope = std::tan(AvalancheParams{}.critical_slope_deg * radians_per_degree);

BoundaryFlux settle(Snowfield& field) { return Avalanches(field.scene, {}).step(field.columns); }

TEST(Avalanches, PouredSnowMakesARoundConeAtTheCriticalSlope) {
  Snowfield field(flat_layout(61, 61, 0.1));
  Avalanches avalanches(field.scene, {});
  for (int pour = 0; pour < 300; ++pour) {
    field.lay(field.ground_at(0, 0), 4);
    ASSERT_EQ(avalanches.step(field.columns).water_kg.gross, 0);
  }

  const float* depth_m = field.columns.snow_depth_m().data();
  const auto depth_at = [&](double radius_m, double angle) {
    return interpolate(field.scene.grid(), depth_m, radius_m * std::cos(angle),
                       radius_m * std::sin(angle));
  };
  std::vector<double> radii_m;
  for (int step = 0; step < 72; ++step) {
    const double angle = 5 * step * radians_per_degree;
    double radius_m = 0;
    while (depth_at(radius_m, angle) > 0.2) radius_m += 0.001;
    radii_m.push_back(radius_m);
    const double slope = (depth_at(0.5, angle) - depth_at(1.5, angle)) / 1.0;
    EXPECT_LT(slope, 1.001 * critical_slope);
    EXPECT_GT(slope, 0.93 * critical_slope);
  }
  EXPECT_LT(std::ranges::max(radii_m) / std::ranges::min(radii_m), 1.05);
}

TEST(Avalanches, ASteepFaceKeepsAShareUntilItsLedgesAreFullAndTheFootGetsTheRest) {
  const double steep = std::tan(50 * radians_per_degree);
  Snowfield field(terrain_layout(
      30, 15, 10, [&](double x, double) { return steep * std::clamp(x, 0.0, 100.0); }));
  Avalanches avalanches(field.scene, {});
  const auto fall = [&](int times) {
    for (int n = 0; n < times; ++n) {
      field.lay_everywhere(0.1F);
      std::ignore = avalanches.step(field.columns);
    }
  };
  fall(9);
  EXPECT_NEAR(field.depth_m(field.ground_at(55, 0)), 0.9 * (60 - 50) / (60 - 30), 1e-3);
  fall(41);
  const double holding_m = 2 * (40.0 / 50) * (40.0 / 50);
  EXPECT_NEAR(field.depth_m(field.ground_at(55, 0)), 0.95 * holding_m, 0.051 * holding_m);
  EXPECT_GT(field.depth_m(field.ground_at(-5, 0)), 10);
  EXPECT_NEAR(field.depth_m(field.ground_at(-105, 0)), 5, 1e-4);
}

TEST(Avalanches, NewSnowRunsOffASlopeBelowTheCriticalOneAndStopsWhereItEases) {
  for (const double slope_deg : {24.0, 36.0}) {
    const double slope = std::tan(slope_deg * radians_per_degree);
    Snowfield field(terrain_layout(
        30, 25, 10, [&](double x, double) { return slope * std::clamp(x, 0.0, 100.0); }));
    field.lay_everywhere(0.5F);
    settle(field);
    const double lost_m = 0.5 * std::max(slope_deg - 30, 0.0) / 30;
    EXPECT_NEAR(field.depth_m(field.ground_at(55, 0)), 0.5 - lost_m, 1e-4);
    EXPECT_NEAR(field.depth_m(field.ground_at(-25, 0)), 0.5, 1e-4);
    double foot_m = 0;
    for (const double x_m : {-15, -5, 5}) foot_m += field.depth_m(field.ground_at(x_m, 0)) - 0.5;
    EXPECT_NEAR(foot_m, 8.5 * lost_m, 0.51 * lost_m + 1e-4);
  }
}

scene::Layout shed_layout(double shedding_slope_deg) {
  scene::Layout layout = flat_layout(24, 16, 0.5);
  layout.materials.push_back({.name = "roofing", .shedding_slope_deg = shedding_slope_deg});
  scene::Object& shed = add_box(layout, {-2, -2, 0}, {2, 2, 3});
  for (Vec3& corner : shed.mesh.vertices_m) corner.z *= 1 + corner.x / 6;  // pitched 27 degrees
  shed.material = count_of(layout.materials) - 1;
  return layout;
}

TEST(Avalanches, ASlipperyRoofShedsItsSnowAndARoughOneKeepsIt) {
  for (const double shedding_deg : {15.0, 90.0}) {
    Snowfield field(shed_layout(shedding_deg));
    field.lay_everywhere(0.3F);
    settle(field);
    const bool slippery = shedding_deg < 27;
    for (Index roof = field.scene.column_count(); roof < field.scene.site_count(); ++roof) {
      ASSERT_NEAR(field.depth_m(roof), slippery ? 0 : 0.3, 1e-3);
    }
    EXPECT_EQ(field.depth_m(field.ground_at(-2.25, 0)) > 0.6, slippery);
  }
}

TEST(Avalanches, SnowPassesNoWallAndFillsNoMoreThanTheHeadroom) {
  scene::Layout layout = flat_layout(20, 20, 0.25);
  add_box(layout, {0.49F, -3, 0}, {0.51F, 3, 5});
  add_box(layout, {-3, -3, 0.2F}, {-0.5F, 3, 5});
  Snowfield field(layout);
  field.lay(field.ground_at(0.1, 0.1), 60);
  settle(field);
  EXPECT_GT(field.depth_m(field.ground_at(0.4, 0)), 1);
  EXPECT_EQ(field.depth_m(field.ground_at(0.6, 0)), 0);
  EXPECT_NEAR(field.depth_m(field.ground_at(-0.6, 0)), 0.198, 0.0021);
}

TEST(Avalanches, ConserveMassAndHeatAndGiveAMirroredSceneTheMirroredResult) {
  EXPECT_TRUE(rc::check([] {
    const Index nx = *rc::gen::inRange(2, 9);
    const Index ny = *rc::gen::inRange(1, 9);
    const auto any_values = [&] {
      return *rc::gen::container<std::vector<int>>(nx * ny, rc::gen::inRange(0, 1000));
    };
    const auto heights = any_values();
    const auto depths = any_values();
    const auto mirrored = [&](Index c) { return c / nx * nx + nx - 1 - c % nx; };

    const auto settled = [&](const auto& source_of) {
      scene::Layout layout = flat_layout(nx, ny, 1);
      for (Index c = 0; c < nx * ny; ++c) layout.terrain.z_m[c] = 0.0053F * heights[source_of(c)];
      Snowfield field(layout);
      for (Index c = 0; c < nx * ny; ++c) field.lay(c, 0.0031F * (1 + depths[source_of(c)]));
      const double water_kg = field.columns.water_kg();
      const double energy_J = field.columns.energy_J();
      const BoundaryFlux flux = settle(field);
      RC_ASSERT(std::abs(field.columns.water_kg() - water_kg - flux.water_kg.net) <
                1e-12 * water_kg);
      RC_ASSERT(std::abs(field.columns.energy_J() - energy_J - flux.energy_J.net) <
                1e-12 * std::abs(energy_J));
      const auto depth_m = field.columns.snow_depth_m();
      return std::vector(depth_m.begin(), depth_m.end());
    };
    const auto plain_m = settled([](Index c) { return c; });
    const auto mirror_m = settled(mirrored);
    for (Index c = 0; c < nx * ny; ++c) {
      RC_ASSERT(plain_m[c] >= 0);
      RC_ASSERT(std::abs(plain_m[c] - mirror_m[mirrored(c)]) < 1e-4);
    }
  }));
}

}  // namespace
}  // namespace nivis::drift
