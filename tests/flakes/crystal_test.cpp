#include "solver/flakes/crystal.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <array>
#include <cmath>

#include "core/constants.hpp"
#include "solver/column/parcel.hpp"

namespace nivis::flakes {
namespace {

constexpr double sea_level_Pa = 101000;

Crystal in_water_cloud(double temperature_C, double minutes) {
  const double temperature_K = melting_point_K + temperature_C;
  return grow_crystal({temperature_K, sea_level_Pa, water_saturation(temperature_K)}, 60 * minutes);
}

Flake flake_at(double temperature_C, double snowfall_mm_h) {
  return typical_flake({}, {melting_point_K + temperature_C, sea_level_Pa, snowfall_mm_h / 3600});
}

// Within a factor, either way.
void expect_within(double factor, double value, double measured) {
  EXPECT_LT(std::abs(std::log(value / measured)), std::log(factor)) << value << " for " << measured;
}

TEST(Crystal, GrowsFastestNearMinus15) {
  int best_C = -1;
  for (int air_C = -1; air_C >= -40; --air_C) {
    if (in_water_cloud(air_C, 10).mass_kg > in_water_cloud(best_C, 10).mass_kg) best_C = air_C;
  }
  EXPECT_EQ(best_C, -15);
}

// The fits in table 2 of Takahashi et al. (1991), at ten minutes.
TEST(Crystal, HasTheMassAndSizeOfThoseGrownInACloudTunnel) {
  struct Measured {
    double temperature_C;
    double mass_ug;
    double size_mm;
  };
  constexpr std::array<Measured, 10> tunnel{{{-3.7, 0.327, 0.089},
                                             {-5.3, 0.84, 0.52},
                                             {-8.6, 0.828, 0.128},
                                             {-10.6, 1.07, 0.184},
                                             {-12.2, 1.59, 0.341},
                                             {-14.4, 5.39, 1.36},
                                             {-16.5, 2.84, 0.55},
                                             {-18.2, 1.30, 0.292},
                                             {-20.1, 1.05, 0.187},
                                             {-22, 0.894, 0.124}}};
  for (const auto [temperature_C, mass_ug, size_mm] : tunnel) {
    SCOPED_TRACE(temperature_C);
    const Crystal crystal = in_water_cloud(temperature_C, 10);
    expect_within(1.6, 1e9 * crystal.mass_kg, mass_ug);
    expect_within(2, 1e3 * crystal.size_m(), size_mm);
  }
}

// In half an hour, dendrites and needles fell 300 to 400 m, and compact crystals, which also took
// up some rime, 700 to 800 m (Takahashi and Fukuta 1988).
TEST(Crystal, FallsAsFarAsThoseInACloudTunnel) {
  const auto fallen_m = [](double temperature_C) {
    double sum_m = 0;
    for (int minute = 0; minute < 30; ++minute) {
      sum_m += 60 * in_water_cloud(temperature_C, minute + 0.5).fall_speed_m_s;
    }
    return sum_m;
  };
  expect_within(1.35, fallen_m(-15), 350);
  expect_within(1.35, fallen_m(-5.5), 350);
  expect_within(1.35, fallen_m(-10), 750);
}

TEST(Crystal, TakesTheHabitsOfNakayasDiagram) {
  EXPECT_EQ(in_water_cloud(-3.5, 20).habit(), Habit::plate);
  EXPECT_EQ(in_water_cloud(-6, 20).habit(), Habit::needle);
  EXPECT_EQ(in_water_cloud(-8, 20).habit(), Habit::column);
  EXPECT_EQ(in_water_cloud(-9.5, 20).habit(), Habit::compact);
  EXPECT_EQ(in_water_cloud(-12, 20).habit(), Habit::plate);
  EXPECT_EQ(in_water_cloud(-15, 20).habit(), Habit::dendrite);
}

// A small sphere is not ventilated, so that D^2 rises in step with time and supersaturation.
TEST(Crystal, FollowsTheParabolicLawWhileSmall) {
  const auto gain_m2 = [](double supersaturation, double time_s) {
    return std::pow(grow_crystal({243, sea_level_Pa, supersaturation}, time_s).width_m, 2) - 64e-12;
  };
  EXPECT_NEAR(gain_m2(0.04, 60) / gain_m2(0.02, 30), 4, 0.01);
}

TEST(Crystal, GrowsFasterInThinAir) {
  EXPECT_GT(grow_crystal({258, 60000, 0.1}, 600).mass_kg,
            1.3 * grow_crystal({258, sea_level_Pa, 0.1}, 600).mass_kg);
}

// Locatelli and Hobbs (1974), table 1: unrimed aggregates of dendrites, from 2 to 10 mm, and of
// plates, side planes, bullets and columns.
TEST(Flake, HasTheMassAndSpeedOfMeasuredAggregates) {
  for (const double snowfall_mm_h : {1, 3, 8}) {
    const Flake dendrites = flake_at(-15, snowfall_mm_h);
    expect_within(2, 1e6 * dendrites.mass_kg, 0.073 * std::pow(1e3 * dendrites.size_m, 1.4));
    expect_within(1.3, dendrites.fall_speed_m_s, 0.8 * std::pow(1e3 * dendrites.size_m, 0.16));
    const Flake columns = flake_at(-8, snowfall_mm_h);
    expect_within(1.3, columns.fall_speed_m_s, 0.69 * std::pow(1e3 * columns.size_m, 0.41));
  }
}

TEST(Flake, IsOneCrystalInTheLightestSnowfallAndWetNearTheMeltingPoint) {
  const Flake lone = flake_at(-15, 0);
  EXPECT_EQ(lone.mass_kg, lone.crystal.mass_kg);
  EXPECT_DOUBLE_EQ(lone.fall_speed_m_s, lone.crystal.fall_speed_m_s);
  EXPECT_FALSE(lone.wet);
  EXPECT_TRUE(flake_at(0.5, 1).wet);
  EXPECT_GT(flake_at(0.5, 1).size_m, flake_at(-8, 1).size_m);
}

TEST(Flake, FallsAtASnowlikeSpeedInAnyWeather) {
  EXPECT_TRUE(rc::check([] {
    const Weather weather{1.0 * *rc::gen::inRange(200, 285), 1e3 * *rc::gen::inRange(40, 106),
                          1e-6 * *rc::gen::inRange(1, 10000)};
    const Flake flake = typical_flake({}, weather);
    RC_ASSERT(flake.fall_speed_m_s > 0.01 && flake.fall_speed_m_s < 3);
    RC_ASSERT(flake.size_m >= flake.crystal.size_m() && flake.size_m < 0.02);
  }));
}

TEST(Flake, TheSameWaterFallsAsLargerCrystalsAndLiesDeeperAtMinus15ThanAtMinus5) {
  EXPECT_GT(flake_at(-15, 1).crystal.size_m(), 2 * flake_at(-5, 1).crystal.size_m());
  EXPECT_LT(flake_at(-15, 1).fall_speed_m_s, flake_at(-5, 1).fall_speed_m_s);
  for (const float wind_m_s : {0.0F, 2.0F, 10.0F}) {
    EXPECT_GT(column::fresh_snow({}, 10, 258.15F, wind_m_s).depth_m,
              1.4 * column::fresh_snow({}, 10, 268.15F, wind_m_s).depth_m);
  }
}

}  // namespace
}  // namespace nivis::flakes
