#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cmath>

#include "core/humidity.hpp"
#include "weather/forcing.hpp"
#include "weather/sky.hpp"
#include "weather/sun.hpp"

namespace nivis::weather {
namespace {

using namespace std::chrono;
using enum Quantity;

constexpr Time midwinter = sys_days(2024y / 1 / 10);

Station alps() {
  Station station;
  station.latitude_deg = 47;
  station.elevation_m = 1500;
  return station;
}

Known steady(double temperature_C, double humidity_pct) {
  Known known{{}, midwinter};
  known.series[air_temperature] = Series(temperature_C);
  known.series[relative_humidity] = Series(humidity_pct);
  known.series[wind_speed] = Series(4);
  return known;
}

Series rows(Duration interval, const std::vector<double>& values) {
  Series series;
  Time time = midwinter;
  for (const double value : values) {
    series.add(time, value);
    series.add(time += interval, value);
  }
  return series;
}

Forcing forcing_of(const Known& known, const Params& params = {}, const Station& station = alps()) {
  return {known, station, params, midwinter, midwinter + days(3)};
}

double level_light_W_m2(const Conditions& now) {
  return now.sunlight.direct_normal_W_m2 * now.sunlight.to_sun.z + now.sunlight.diffuse_W_m2;
}

double humidity_pct(const Conditions& now) {
  return 100 * now.air.vapour_pressure_Pa / saturation_over_water_Pa(now.air.temperature_K);
}

template <class Value>
double mean_over(const Forcing& forcing, Time start, Duration span, Duration step, Value value) {
  double sum = 0;
  for (Time time = start; time < start + span; time += step) sum += value(forcing.over(time, step));
  return sum / static_cast<double>(span / step);
}

// Reda and Andreas (2004), the worked example: zenith 50.128 without refraction, azimuth 194.340.
TEST(Sun, MatchesTheSolarPositionAlgorithm) {
  const Vec3 sun =
      SunPath(sys_days(2003y / 10 / 17) + 19h + 30min + 30s, 39.742476, -105.1786).direction();
  EXPECT_NEAR(std::acos(sun.z) / radians_per_degree, 50.128, 0.02);
  EXPECT_NEAR(360 + std::atan2(sun.x, sun.y) / radians_per_degree, 194.340, 0.02);
}

RC_GTEST_PROP(Sun, MeanOfDaylightIsThatOfItsInstants, ()) {
  const Time begin = midwinter + minutes(*rc::gen::inRange(0, 525'600));
  const double latitude_deg = *rc::gen::resize(100, rc::gen::inRange(-90, 91));
  Vec3 sum;
  for (int second = 5; second < 3600; second += 10) {
    const Vec3 sun = SunPath(begin + seconds(second), latitude_deg, 20).direction();
    if (sun.z > 0) sum = sum + (1.0F / 360) * sun;
  }
  const Vec3 mean = SunPath(begin + 30min, latitude_deg, 20).daylight_mean(begin, begin + 1h);
  RC_ASSERT(std::abs(mean.z - sum.z) < 2e-4F);
}

TEST(Sun, RisesInTheEastAndStandsNorthOfTheSouthernHemisphere) {
  Known known = steady(0, 50);
  known.series[cloud_cover] = Series(0);
  Station station = alps();
  station.latitude_deg = -45;
  const Forcing forcing = forcing_of(known, {}, station);
  EXPECT_GT(forcing.over(midwinter + 8h, 1h).sunlight.to_sun.x, 0.5);
  EXPECT_LT(forcing.over(midwinter + 15h, 1h).sunlight.to_sun.x, -0.5);
  EXPECT_GT(forcing.over(midwinter + 12h, 1h).sunlight.to_sun.y, 0.3);
}

RC_GTEST_PROP(Forcing, TotalsDoNotDependOnTheStep, ()) {
  const Duration interval = *rc::gen::element<Duration>(10min, 1h, 3h, 24h);
  const Duration step = *rc::gen::element<Duration>(1min, 16min, 1h, 90min, 6h, 24h);
  const auto counts =
      *rc::gen::container<std::vector<int>>(days(2) / interval, rc::gen::inRange(0, 100));
  const std::vector<double> values(counts.begin(), counts.end());
  Known known = steady(1.5, 90);
  known.interval = interval;
  known.series[precipitation] = known.series[shortwave] = rows(interval, values);
  const Forcing forcing = forcing_of(known);

  const double mean = known.series[shortwave].mean(midwinter, midwinter + days(2));
  const auto fall_mm_h = [](const Conditions& now) {
    return 3600.0 * (now.air.rainfall_kg_m2s + now.air.snowfall_kg_m2s);
  };
  RC_ASSERT(std::abs(mean_over(forcing, midwinter, days(2), step, fall_mm_h) - mean) <=
            1e-5 * mean);
  RC_ASSERT(std::abs(mean_over(forcing, midwinter, days(2), step, level_light_W_m2) - mean) <=
            1e-4 * mean);
}

TEST(Forcing, DailyRowsGetACycleThatKeepsTheirMeans) {
  Known known = steady(0, 0);
  known.interval = 24h;
  known.series[air_temperature] = rows(24h, {-12, -5, 3});
  known.series[relative_humidity] = rows(24h, {60, 85, 70});
  known.series[shortwave] = rows(24h, {40, 80, 20});
  known.series[longwave] = rows(24h, {200, 230, 300});
  const Forcing forcing = forcing_of(known);
  const Time day = midwinter + 24h;
  const auto mean = [&](auto value) { return mean_over(forcing, day, 24h, 1h, value); };

  EXPECT_NEAR(mean([](const Conditions& now) { return now.air.temperature_K; }),
              melting_point_K - 5, 1e-3);
  EXPECT_NEAR(mean([](const Conditions& now) { return now.air.longwave_W_m2; }), 230, 1e-3);
  EXPECT_NEAR(mean(humidity_pct), 85, 1e-3);
  EXPECT_NEAR(mean(level_light_W_m2), 80, 1e-3);
  EXPECT_EQ(level_light_W_m2(forcing.over(day + 2h, 1h)), 0);
  EXPECT_GT(level_light_W_m2(forcing.over(day + 12h, 1h)), 300);
  EXPECT_GT(forcing.over(day + 14h, 1h).air.temperature_K,
            forcing.over(day + 3h, 1h).air.temperature_K + 5);
  for (Time time = day; time < day + 24h; time += 1h)
    EXPECT_LE(humidity_pct(forcing.over(time, 1h)), 100.001);
}

TEST(Forcing, DoesNotDependOnWhereItsSlotsWereDerivedFrom) {
  for (const Duration interval : {Duration(1h), Duration(24h)}) {
    std::vector<double> sunlight_W_m2(days(200) / interval);
    for (std::size_t row = 0; row < sunlight_W_m2.size(); ++row)
      sunlight_W_m2[row] = static_cast<double>(row * 37 % 150);
    Known known = steady(-5, 70);
    known.interval = interval;
    known.series[shortwave] = rows(interval, sunlight_W_m2);
    const Time end = midwinter + days(200);
    const Forcing whole(known, alps(), {}, midwinter, end);
    for (Time time = midwinter; time < end; time += 5h) {
      const Conditions in_order = whole.over(time, 5h);
      const Conditions alone = Forcing(known, alps(), {}, time, time + 5h).over(time, 5h);
      ASSERT_EQ(in_order.air.longwave_W_m2, alone.air.longwave_W_m2) << to_iso8601(time);
      ASSERT_EQ(level_light_W_m2(in_order), level_light_W_m2(alone)) << to_iso8601(time);
    }
  }
}

TEST(Forcing, CloudDimsTheSunAndWarmsTheSky) {
  Known known = steady(-5, 70);
  known.series[cloud_cover] = Series(0);
  const Conditions clear = forcing_of(known).over(midwinter + 12h, 1h);
  known.series[cloud_cover] = Series(1);
  const Conditions overcast = forcing_of(known).over(midwinter + 12h, 1h);

  EXPECT_NEAR(level_light_W_m2(overcast) / level_light_W_m2(clear), 0.25, 1e-4);
  EXPECT_EQ(overcast.sunlight.direct_normal_W_m2, 0);
  EXPECT_NEAR(clear.sunlight.direct_normal_W_m2, 850, 100);
  // Dilley and O'Brien by hand: e = 295.5 Pa, w = 5.12 mm.
  EXPECT_NEAR(clear.air.longwave_W_m2, 59.38 + 101.75 + 43.9, 0.2);
  EXPECT_NEAR(overcast.air.longwave_W_m2, 0.16 * 205.0 + 0.84 * 293.2, 0.2);
}

TEST(Forcing, PolarNightHasNoSunAndAFiniteSky) {
  Known known = steady(-30, 75);
  known.series[shortwave] = Series(0);
  Station station = alps();
  station.latitude_deg = 90;
  const Conditions now = forcing_of(known, {}, station).over(midwinter, 24h);
  EXPECT_EQ(level_light_W_m2(now), 0);
  EXPECT_GT(now.air.longwave_W_m2, 130);
  EXPECT_LT(now.air.longwave_W_m2, black_body_W_m2(243.15F));
}

TEST(Forcing, DryAirKeepsSnowAboveFreezing) {
  const auto snow_mm_h = [](double temperature_C, double humidity) {
    Known known = steady(temperature_C, humidity);
    known.series[precipitation] = Series(1);
    return 3600 * forcing_of(known).over(midwinter, 1h).air.snowfall_kg_m2s;
  };
  EXPECT_NEAR(snow_mm_h(0, 100), 1, 1e-4);
  EXPECT_NEAR(snow_mm_h(1, 100), 0.5, 0.02);
  EXPECT_EQ(snow_mm_h(3, 100), 0);
  EXPECT_NEAR(snow_mm_h(3, 50), 1, 1e-4);
}

TEST(Forcing, RainAtTheStationIsMoreSnowHigherUp) {
  Known known = steady(4, 100);
  known.series[rainfall] = Series(2);
  const Forcing forcing = forcing_of(known);
  const Conditions now = forcing.over(midwinter, 1h);
  const Air high = forcing.at_elevation(now, 2500);

  EXPECT_NEAR(high.temperature_K, melting_point_K - 2.5, 1e-3);
  EXPECT_NEAR(3600 * high.snowfall_kg_m2s, 2 * std::exp(0.3), 1e-4);
  EXPECT_EQ(high.rainfall_kg_m2s, 0);
  EXPECT_NEAR(now.air.pressure_Pa, 84'556, 5);
  EXPECT_NEAR(high.pressure_Pa, 74'640, 30);
  EXPECT_LT(high.longwave_W_m2, now.air.longwave_W_m2 - 20);
  EXPECT_EQ(forcing.at_elevation(now, 1500).rainfall_kg_m2s, now.air.rainfall_kg_m2s);
}

TEST(Forcing, UndercatchAddsWhatTheGaugeMissed) {
  Known known = steady(-5, 90);
  known.series[precipitation] = Series(1);
  Params params;
  params.snow_undercatch = 0.2;
  params.snow_undercatch_s_m = 0.1;
  EXPECT_NEAR(3600 * forcing_of(known, params).over(midwinter, 1h).air.snowfall_kg_m2s,
              1.25 * std::exp(0.4), 1e-5);
}

TEST(Forcing, DirectionsAverageAcrossNorth) {
  Known known = steady(0, 80);
  known.interval = 1h;
  known.series[wind_direction] = rows(1h, {350, 30});
  known.series[wind_direction].unwind();
  EXPECT_NEAR(forcing_of(known).over(midwinter, 2h).wind_direction_deg, 10, 1e-3);
}

TEST(Forcing, TheYearIsWarmerThanItsWinter) {
  EXPECT_NEAR(forcing_of(steady(-5, 80)).first_days_air_temperature_K(), melting_point_K - 5, 1e-4);
  EXPECT_NEAR(forcing_of(steady(-5, 80)).yearly_excess_K(), 9.3, 0.2);
}

}  // namespace
}  // namespace nivis::weather
