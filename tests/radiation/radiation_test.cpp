#include "solver/radiation/radiation.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "core/constants.hpp"
#include "tests/scenes.hpp"

namespace nivis::radiation {
namespace {

constexpr float ground_K = 270;
constexpr auto ground_W_m2 =
    static_cast<float>(stefan_boltzmann_W_m2K4 * ground_K * ground_K * ground_K * ground_K);

struct Light {
  Vec3 to_sun{0, 0, 1};
  float direct_W_m2 = 0;
  float diffuse_W_m2 = 0;
  float longwave_W_m2 = 0;
  float albedo = 0;
  double step_s = 60;
};

struct Lit {
  explicit Lit(scene::Layout layout, const Params& params = {})
      : scene(scene::build_scene(std::move(layout))), radiation(scene, params) {}

  void shine(const Light& light) {
    const auto all = [&](float value) { return Field<float>(scene.surface_count(), value); };
    radiation.step({light.to_sun, light.direct_W_m2, light.diffuse_W_m2, all(light.longwave_W_m2),
                    all(ground_K), all(light.albedo), all(0.9F)},
                   light.step_s);
  }
  [[nodiscard]] float shortwave_at(double x_m, double y_m) const {
    return radiation.shortwave_W_m2()[scene.grid().column_at(x_m, y_m)];
  }

  scene::Scene scene;
  Radiation radiation;
};

TEST(Radiation, LevelGroundGetsWhatTheStationMeasured) {
  Lit level(flat_layout(1, 1, 1));
  level.shine({normalised({0.3F, -0.8F, 0.4F}), 700, 90, 250, 0.8F, 3600});
  EXPECT_NEAR(level.shortwave_at(0, 0), 700 * normalised({0.3F, -0.8F, 0.4F}).z + 90, 1e-3);
  EXPECT_EQ(level.radiation.longwave_W_m2()[0], 250);
}

// In a long groove, a point sees the sky over (1 + cos a) / 2 of its view, where a is the angle
// from its own wall's plane up to the far rim. The rest is the far wall, evenly lit from overhead.
TEST(Radiation, SkyViewAndFirstBounceInAValleyMatchTheClosedForm) {
  for (const double slope_deg : {30.0, 45.0}) {
    const double slope = slope_deg * radians_per_degree;
    constexpr double rim_m = 30;
    const auto groove = [&](double x, double) { return std::abs(x) * std::tan(slope); };
    Lit valley(terrain_layout(61, 241, 1, groove));
    valley.shine({.direct_W_m2 = 1000, .albedo = 0.8F});
    for (const double x_m : {5.0, 10.0, 15.0, 20.0}) {
      const double angle = slope + std::atan2((rim_m - x_m) * std::tan(slope), rim_m + x_m);
      const double sky = (1 + std::cos(angle)) / 2;
      const double direct_W_m2 = 1000 * std::cos(slope);
      const double with_bounce_W_m2 = direct_W_m2 * (1 + 0.8 * (1 - sky));
      const Index site = valley.scene.grid().column_at(x_m, 0);
      EXPECT_NEAR(valley.radiation.sky_view()[site], sky, 0.03 * sky) << x_m;
      EXPECT_NEAR(valley.shortwave_at(x_m, 0), with_bounce_W_m2, 0.03 * with_bounce_W_m2) << x_m;
    }
  }
}

scene::Layout tower_layout() {
  scene::Layout layout = flat_layout(40, 40, 1);
  layout.place.latitude_deg = 45;
  add_box(layout, {-2, -2, 0}, {2, 2, 10});
  return layout;
}

const Light equinox_noon{normalised({0, -1, 1}), 1000};

TEST(Radiation, ATowersNoonShadowIsAsLongAsItIsTall) {
  Lit tower(tower_layout());
  tower.shine(equinox_noon);
  EXPECT_EQ(tower.shortwave_at(0.5, 11.5), 0);
  EXPECT_NEAR(tower.shortwave_at(0.5, 12.5), 707, 1);
  EXPECT_NEAR(tower.shortwave_at(0.5, -5.5), 707, 1);
}

TEST(Radiation, ShadowsFollowTrueNorth) {
  scene::Layout layout = tower_layout();
  layout.place.grid_north_deg = 90;  // +y points east, so north is -x
  Lit tower(layout);
  tower.shine(equinox_noon);
  EXPECT_EQ(tower.shortwave_at(-8.5, 0.5), 0);
  EXPECT_GT(tower.shortwave_at(0.5, 8.5), 700);
}

TEST(Radiation, GroundBeyondTheSceneCastsShade) {
  scene::Layout layout = flat_layout(4, 4, 1);
  layout.place.latitude_deg = 45;
  layout.surroundings =
      terrain_layout(20, 20, 10, [](double, double y) { return y < -40 ? 100 : 0; }).terrain;
  Lit shaded(layout);
  shaded.shine(equinox_noon);
  EXPECT_EQ(shaded.shortwave_at(0, 0), 0);
  EXPECT_LT(shaded.radiation.sky_view()[0], 0.85);
}

// With an object, however small, every bin is traced whole.
TEST(Radiation, ShadowsOfBareTerrainAreThoseTracedWhole) {
  scene::Layout layout = terrain_layout(
      60, 60, 10, [](double x, double y) { return 40 * std::sin(x / 50) * std::cos(y / 35); });
  Lit bare(layout);
  add_box(layout, {0, 0, -100}, {1, 1, -99});
  Lit whole(layout);
  for (const float height : {0.2F, 0.23F, 0.26F, 0.29F, 0.5F}) {
    for (Lit* lit : {&bare, &whole}) lit->shine({normalised({0.5F, -0.8F, height}), 1000});
    Index differing = 0;
    for (Index c = 0; c < bare.scene.column_count(); ++c) {
      differing += static_cast<Index>(bare.radiation.shortwave_W_m2()[c] !=
                                      whole.radiation.shortwave_W_m2()[c]);
    }
    EXPECT_LE(differing, 3600 / 500);
    EXPECT_GT(std::ranges::count(bare.radiation.shortwave_W_m2(), 0), 3600 / 10);
  }
}

TEST(Radiation, APorousCanopyPassesItsShareOfLight) {
  scene::Layout layout = flat_layout(3, 3, 1);
  add_box(layout, {-500, -500, 2}, {500, 500, 3}).porosity = 0.3;
  Lit canopy(layout, {.sun_bin_deg = 1});
  canopy.shine({.direct_W_m2 = 1000, .step_s = 4 * 3600});
  EXPECT_NEAR(canopy.shortwave_at(0, 0), 300, 30);
  EXPECT_NEAR(canopy.radiation.sky_view()[0], 0.3, 0.04);
}

TEST(Radiation, ASceneAsWarmAsItsSkyIsInBalance) {
  scene::Layout layout = tower_layout();
  add_box(layout, {-6, -6, 4}, {6, 6, 4.5F});
  Lit tower(layout);
  tower.shine({.longwave_W_m2 = ground_W_m2});
  for (Index s = 0; s < tower.scene.surface_count(); ++s) {
    ASSERT_NEAR(tower.radiation.longwave_W_m2()[s], ground_W_m2, 1e-2) << s;
  }
}

}  // namespace
}  // namespace nivis::radiation
