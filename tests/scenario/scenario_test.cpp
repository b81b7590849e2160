#include "io/scenario/scenario.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>
#include <numeric>
#include <set>

#include "core/constants.hpp"
#include "io/scenario/draft.hpp"
#include "tests/input_files.hpp"

namespace nivis::io {
namespace {

using namespace std::chrono;
using Overrides = std::vector<std::string>;

constexpr Time day = sys_days(2024y / 1 / 13);
const std::string site = "[site]\nlatitude = 47\nlongitude = 0\nelevation_m = 1000\n";
const std::string period = "[time]\nstart = 2024-01-13T00:00:00Z\nend = 2024-01-15T00:00:00Z\n";
const std::string storm = period +
                          "[weather]\nair_temperature_C = [[0, 4], [24, -4]]\nwind_speed_m_s = "
                          "5\nwind_direction_deg = 270\n";
const std::string recorded = site + "[weather]\nfile = \"weather.csv\"\n";

class Scenarios : public InputFiles {
 protected:
  Scenario load(const std::string& text, const Overrides& overrides = {}) {
    return load_scenario(write("case.toml", text), overrides);
  }
  std::string refused(const std::string& text, const Overrides& overrides = {}) {
    return refusal([&] { load(text, overrides); });
  }

  // Five days of hours, less those from `first_absent` up to `last_absent`. The sun peaks at
  // `noon_h`.
  void write_record(int first_absent = 0, int last_absent = 0, double noon_h = 12.15) {
    std::string text = "time,air_temperature_C,wind_speed_m_s,precipitation_mm_h,shortwave_W_m2\n";
    for (int hour = 1; hour <= 120; ++hour) {
      if (hour >= first_absent && hour < last_absent) continue;
      const double sun = std::cos((hour - 0.5 - noon_h) * std::numbers::pi / 12) - 0.42;
      text += fmt::format("{},{},3,1,{}\n", to_iso8601(day + hours(hour)), -0.1 * hour,
                          std::max(0.0, (200 + 3 * hour) * sun));
    }
    write("weather.csv", text);
  }

  // 200 by 100 m in UTM 32N, rising to the east, with a gap in the north-east corner.
  std::string slope() {
    write_grid("dem.asc", 20, 10, 10, 600'000, 5'200'000, [](double x, double y) {
      return x > 600'180 && y > 5'200'080 ? -9999 : 1000 + 0.1 * (x - 600'000);
    });
    return storm + "elevation_m = 1000\n[terrain]\nfile = \"dem.asc\"\ncrs = \"EPSG:32632\"\n";
  }

  std::string square(const std::string& name, double west, double south, double side) {
    write(
        name,
        fmt::format(
            R"({{"type": "Polygon", "coordinates": [[[{0},{1}],[{2},{1}],[{2},{3}],[{0},{3}],[{0},{1}]]]}})",
            west, south, west + side, south + side));
    return "\"" + name + "\"\n";
  }
};

double volume_m3(const scene::Layout& layout) {
  return std::accumulate(layout.water_depth_m.begin(), layout.water_depth_m.end(), 0.0) *
         layout.terrain.grid.cell_area_m2();
}

auto Mentions(const std::string& text) { return testing::Contains(testing::HasSubstr(text)); }

TEST_F(Scenarios, AColumnNeedsNoWindSolve) {
  const Scenario scenario =
      load(site + storm, {"weather.offset.air_temperature_C=2", "time.step=30 min"});
  EXPECT_EQ(scenario.layout.terrain.grid.columns(), 1);
  EXPECT_FALSE(scenario.params.processes.wind || scenario.params.processes.drift);
  EXPECT_EQ(scenario.step, 30min);
  EXPECT_EQ(scenario.output.frame_times.back(), day + 48h);
  EXPECT_NEAR(scenario.forcing.over(day, 24h).air.temperature_K, melting_point_K + 2, 1e-4);
  EXPECT_NEAR(scenario.forcing.over(day + 40h, 1h).air.temperature_K, melting_point_K - 2, 1e-4);
}

TEST_F(Scenarios, TheFramesOfManyYearsShowEverySeason) {
  for (const std::string end : {"2029-01-13", "2034-01-13", "2044-01-13", "2074-01-13"}) {
    std::set<std::int64_t> quarters;
    const Scenario scenario = load(site + storm, {"time.end=" + end + "T00:00:00Z"});
    for (const Time time : scenario.output.frame_times)
      quarters.insert((time - day) % std::chrono::years(1) / std::chrono::months(3));
    EXPECT_EQ(quarters.size(), 4) << end;
  }
}

TEST_F(Scenarios, MistakesNameTheirPlaceAndTheFix) {
  EXPECT_THAT(refused(site + storm + "cloud_cuver = 1\n"),
              Says("case.toml:12", "Did you mean cloud_cover?"));
  EXPECT_THAT(refused(site + storm + "[terain]\n"), Says("case.toml:12", "Did you mean terrain?"));
  EXPECT_THAT(refused(site + storm + "cloud_cover = 50\n"), Says("case.toml:12", "outside 0 to 1"));
  EXPECT_THAT(refused(site + storm, {"wind.cel_m=2"}), Says("--set wind.cel_m=2", "cell_m"));
  EXPECT_THAT(refused(site + storm + "[terrain]\nfile = \"gone.tif\"\n"),
              Says("gone.tif", "no such file", "case.toml:13"));
  EXPECT_THAT(refused(site + storm + "[terrain]\nshape = \"hill\"\n", {"grid.cell_m=0.0005"}),
              Says("grid.cell_m", "GB", "Raise it"));
  write("far.obj", "v 0 0 0\nv 3e9 0 0\nv 0 12 1\nf 1 2 3\n");
  EXPECT_THAT(refused(site + storm + "[terrain]\nfile = 'far.obj'\nup = 'z'\n", {"grid.cell_m=24"}),
              Says("terrain", "km across", "scale"));
  EXPECT_THAT(refused(site + storm, {"weather.relative_humidity_pct=0.8"}),
              Says("relative_humidity_pct", "per cent"));
  EXPECT_THAT(refused(storm), Says("site.latitude", "[site]"));
  EXPECT_THAT(
      refused(site + period + "[terrain]\nshape = \"hill\"\n[weather]\nair_temperature_C = 0\n"),
      Says("wind_direction_deg"));
}

TEST_F(Scenarios, ARecordThatEndsEarlyOrLacksAQuantityIsRefused) {
  write_record();
  EXPECT_EQ(load(recorded).end, day + 120h);
  EXPECT_THAT(refused(recorded, {"time.end=2024-01-18T01:00:00Z"}),
              Says("weather.csv ends early", "2024-01-18T00:00:00Z", "time.end"));
  write(
      "weather.csv",
      "time,air_temperature_C,precipitation_mm_h\n2024-01-13T00:00Z,1,\n2024-01-14T00:00Z,270,\n");
  EXPECT_THAT(refused(recorded),
              Says("wind_speed_m_s = ", "precipitation_mm_h is empty", "stamp = "));
  EXPECT_THAT(refused(recorded + "wind_speed_m_s = 1\nprecipitation_mm_h = 0\nstamp = \"start\"\n"),
              Says("weather.csv:3", "air_temperature_C = 270"));
}

TEST_F(Scenarios, ShortGapsAreFilledAndCountedAndLongOnesRefused) {
  write_record(30, 33);
  const Scenario scenario = load(recorded);
  EXPECT_THAT(scenario.assumptions, Mentions("precipitation_mm_h has 1 gap(s), 3 h"));
  EXPECT_NEAR(scenario.forcing.over(day + 30h, 1h).air.temperature_K, melting_point_K - 3.1, 1e-4);
  EXPECT_NEAR(3600 * scenario.forcing.over(day + 30h, 1h).air.snowfall_kg_m2s, 1, 1e-5);

  write_record(30, 54);
  EXPECT_THAT(refused(recorded),
              Says("weather.csv:30", "2024-01-14T05:00:00Z", "max_gap = \"1 d\""));
  EXPECT_EQ(load(recorded, {"time.start=2024-01-16T00:00:00Z"}).start, day + 72h);
  EXPECT_GT(
      load(recorded, {"weather.max_gap=1 d"}).forcing.over(day + 36h, 1h).sunlight.diffuse_W_m2,
      20);
}

TEST_F(Scenarios, WhatIsClippedOrIgnoredIsTold) {
  write("weather.csv",
        "time,air_temperature_C,relative_humidity_pct,wind_speed_m_s,precipitation_mm_h,longwave_W_"
        "m2,shortwav_W_m2\n"
        "2024-01-13T00:00Z,0,104,1,0,250,0\n2024-01-13T01:00Z,0,90,1,0,0,0\n");
  EXPECT_THAT(refused(recorded), Says("weather.csv:3", "longwave_W_m2 = 0 is impossible"));
  const auto told = load(recorded + "longwave_W_m2 = 250\n").assumptions;
  EXPECT_THAT(told, Mentions("1 values of relative_humidity_pct are clipped"));
  EXPECT_THAT(told, Mentions("shortwav_W_m2 (did you mean shortwave_W_m2?)"));
  EXPECT_THAT(load(slope() + "[grid]\ncell_m = 20\n").assumptions, Mentions("resampled"));
}

TEST_F(Scenarios, InputPastALimitIsRefused) {
  std::string dotted = "a";
  std::string probes = site + storm;
  for (int n = 0; n <= 10'000; ++n) {
    dotted += ".a";
    probes += "[[probe]]\n";
  }
  EXPECT_THAT(refused(dotted + " = 1\n"), Says("case.toml:1", "256"));
  EXPECT_THAT(refused("a = " + std::string(10'000, '[')), Says("case.toml:1", "256"));
  EXPECT_THAT(refused(probes), Says("10000"));
  EXPECT_THAT(refused(site + storm, {"time.end=2300-01-01T00:00:00Z"}), Says("200 years"));
  std::filesystem::resize_file(folder / "case.toml", 17'000'000);
  EXPECT_THAT(refusal([&] { load_scenario(folder / "case.toml", {}); }), Says("limit of 16 MB"));
}

TEST_F(Scenarios, ARunThatStartsInsideTheRecordGetsTheSameWeather) {
  write_record();
  const weather::Forcing whole = load(recorded).forcing;
  const weather::Forcing part =
      load(recorded, {"time.start=2024-01-17T00:00:00Z", "time.end=2024-01-17T13:00:00Z"}).forcing;
  for (const Time time : {day + 96h, day + 108h}) {
    EXPECT_EQ(part.over(time, 1h).air.longwave_W_m2, whole.over(time, 1h).air.longwave_W_m2);
    EXPECT_EQ(part.over(time, 1h).sunlight.direct_normal_W_m2,
              whole.over(time, 1h).sunlight.direct_normal_W_m2);
  }
}

TEST_F(Scenarios, AWrongTimeZoneIsToldByTheSun) {
  write_record();
  EXPECT_THAT(load(recorded).assumptions, testing::Not(Mentions("time zone")));
  write_record(0, 0, 13.15);
  EXPECT_THAT(load(recorded).assumptions, Mentions("later than the sun"));
}

TEST_F(Scenarios, ATerrainIsPlacedAndItsGapsAreFilledButNotCounted) {
  const Scenario scenario = load(slope() + "[[probe]]\nposition_m = [600025, 5200015]\n");
  const scene::Layout& layout = scenario.layout;
  EXPECT_NEAR(layout.place.latitude_deg, 46.946, 0.002);
  EXPECT_NEAR(layout.place.grid_north_deg, 0.96, 0.01);
  EXPECT_FLOAT_EQ(layout.terrain.at(scenario.probes[0].x_m, scenario.probes[0].y_m), 1002.5F);
  EXPECT_EQ(std::ranges::count(layout.counted, 0), 4);
  EXPECT_EQ(layout.counted.back(), 0);
  EXPECT_NEAR(layout.terrain.z_m.back(), 1019, 2);
  EXPECT_THAT(refused(slope() + "[[probe]]\nposition_m = [0, 0]\n"),
              Says("outside", "600000 to 600200"));
}

TEST_F(Scenarios, AWindowKeepsTheGroundRoundItForShade) {
  const scene::Layout layout =
      load(slope() + "window_m = [600040, 5200020, 600120, 5200060]\n[grid]\ncell_m = 20\n").layout;
  EXPECT_EQ(layout.terrain.grid.columns(), 8);
  EXPECT_FLOAT_EQ(layout.terrain.z_m[0], 1005);
  ASSERT_TRUE(layout.surroundings);
  EXPECT_FLOAT_EQ(layout.surroundings->at(100, 0), 1018);
}

TEST_F(Scenarios, AMaskCountsAndLandCoverGivesMaterials) {
  write_grid("cover.asc", 2, 1, 100, 600'000, 5'200'000,
             [](double x, double /*y*/) { return x < 600'100 ? 1 : 2; });
  const std::string text = slope() + "mask = " + square("basin.geojson", 600'000, 5'200'000, 50) +
                           "land_cover = \"cover.asc\"\n[material.scree]\nlike = \"rock\"\nalbedo "
                           "= 0.4\n[terrain.classes]\n1 = \"grass\"\n";
  EXPECT_THAT(refused(text), Says("class 2", "[terrain.classes]"));
  const scene::Layout layout = load(text + "2 = \"scree\"\n").layout;
  EXPECT_EQ(std::ranges::count(layout.counted, 1), 25);
  EXPECT_EQ(layout.materials[layout.material[9]].name, "grass");
  EXPECT_EQ(layout.materials[layout.material[10]].albedo, 0.4);
  EXPECT_EQ(layout.materials[layout.material[10]].porosity, 0);
}

TEST_F(Scenarios, AnObjectIsTurnedAndStandsOnTheLowestGroundUnderIt) {
  const scene::Layout layout =
      load(slope() +
           "[[object]]\nbox_m = [40, 20, 5]\nrotation_deg = 90\nposition_m = [600100, 5200050]\n")
          .layout;
  const auto [low, high] = scene::bounds_of(layout.objects[0].mesh);
  EXPECT_NEAR(high.x - low.x, 20, 1e-4);
  EXPECT_NEAR(low.z, 1009, 1e-3);
}

TEST_F(Scenarios, MillimetresReadAsMetresAreRefusedWithAScale) {
  write("shed.obj",
        "v 0 0 0\nv 8000 0 0\nv 0 6000 0\nv 0 0 3000\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n");
  const std::string text =
      site + storm + "[[object]]\nname = \"shed\"\nfile = \"shed.obj\"\n[grid]\ncell_m = 0.25\n";
  EXPECT_THAT(refused(text), Says("GB", "scale"));
  EXPECT_FLOAT_EQ(
      scene::bounds_of(load(text, {"object.shed.scale=0.001"}).layout.objects[0].mesh).high_m.z, 3);
}

TEST_F(Scenarios, TheValleyHoldsALakeAndALevelBench) {
  const Scenario scenario =
      load(site + storm +
           "[terrain]\nshape = \"valley\"\n[[lake]]\nlevel_m = 0\n[[probe]]\nat = \"deepest\"\n");
  const scene::Layout& layout = scenario.layout;
  EXPECT_NEAR(layout.water_depth_m[layout.terrain.grid.column_at(scenario.probes[0].x_m,
                                                                 scenario.probes[0].y_m)],
              4, 0.01);
  EXPECT_THAT(scenario.assumptions, testing::Not(Mentions("edge")));
  EXPECT_EQ(layout.terrain.at(31, 4), layout.terrain.at(44, 14));
  EXPECT_GT(layout.terrain.at(0, -70), layout.terrain.at(0, 70));
}

TEST_F(Scenarios, ALakeAloneHasItsAreaAndVolumeAndTheNearestProfile) {
  write("curve.csv", "depth_m,area_m2\n0,90000\n4,50000\n10,0\n");
  write("profiles.csv",
        "date,depth_m,temperature_C\n2023-07-01,0,20\n2024-01-10,5,4\n2024-01-10,0,1\n");
  const Scenario scenario =
      load(site + storm + "[[lake]]\nhypsography = \"curve.csv\"\nprofile = \"profiles.csv\"\n");
  const scene::Layout& layout = scenario.layout;
  EXPECT_EQ(std::ranges::count(layout.lake, 0), 64);
  EXPECT_NEAR(64 * layout.terrain.grid.cell_area_m2(), 90'000, 1e-6);
  EXPECT_NEAR(volume_m3(layout), 430'000, 1);
  EXPECT_FALSE(scenario.params.processes.wind);
  ASSERT_EQ(layout.lakes[0].start_profile.size(), 2);
  EXPECT_EQ(layout.lakes[0].start_profile[0].temperature_K, melting_point_K + 1);
}

TEST_F(Scenarios, ALakeInATerrainTakesItsBedFromAnySource) {
  const std::string lake = slope() + "[[lake]]\nlevel_m = 1004\n";
  const std::string shore = "shoreline = " + square("shore.geojson", 600'020, 5'200'020, 50);
  EXPECT_NEAR(volume_m3(load(lake).layout), 0.5 * 4 * 40 * 100, 1);
  EXPECT_NEAR(volume_m3(load(lake + shore + "depth_m = 6\n").layout), 6 * 2500, 1);
  EXPECT_NEAR(volume_m3(load(lake + shore + "depth_m = 6\nmean_depth_m = 2\n").layout), 2 * 2500,
              5);

  for (const double value : {3.0, -3.0, 1001.0}) {
    write_grid("bed.asc", 5, 5, 10, 600'020, 5'200'020,
               [&](double /*x*/, double /*y*/) { return value; });
    EXPECT_NEAR(volume_m3(load(lake + "bathymetry = \"bed.asc\"\n").layout), 3 * 2500, 1) << value;
  }
  write("soundings.csv", "x_m,y_m,depth\n600045,5200045,-9\n");
  const scene::Layout sounded = load(lake + shore + "soundings = \"soundings.csv\"\n").layout;
  EXPECT_NEAR(sounded.water_depth_m[sounded.terrain.grid.column(4, 4)], 9, 1e-4);
  EXPECT_NEAR(sounded.water_depth_m[sounded.terrain.grid.column(2, 4)], 3, 1e-4);
}

TEST_F(Scenarios, ObservationsAreReadAsTheyStand) {
  write("ice.csv", "Date;Ice (m);Remark\n14.01.2024;0,31;slush\n15.01.2024;;\n");
  write("dates.csv", "winter,ice_on,ice_off\n2023-2024,2023-12-03,\n");
  const auto all =
      load(site + storm +
           "[[observations]]\nfile = \"ice.csv\"\n[[observations]]\nfile = \"dates.csv\"\n")
          .observations;
  ASSERT_EQ(all[0].measurements.size(), 1);
  const Measurement& ice = all[0].measurements[0];
  EXPECT_EQ(std::tuple(ice.time, ice.whole_day, ice.quantity, ice.value),
            std::tuple(day + 24h, true, "ice_m", 0.31));
  EXPECT_EQ(all[1].winters[0].ice_on, sys_days(2023y / 12 / 3));
  EXPECT_FALSE(all[1].winters[0].ice_off);
}

TEST_F(Scenarios, ObservedIceInCentimetresIsRefused) {
  write("ice.csv", "date,ice_m\n2024-01-14,31\n");
  EXPECT_THAT(refused(site + storm + "[[observations]]\nfile = \"ice.csv\"\n"),
              Says("ice.csv:2", "ice_m: is above 8"));
}

TEST_F(Scenarios, TheResolvedScenarioIsTheSameScenario) {
  write_record();
  write("curve.csv", "depth_m,area_m2\n0,12345\n7,0\n");
  const std::string house = "[[object]]\nbox_m = [8.1, 6, 4]\nmaterial = \"wood\"\n";
  const std::vector texts{
      site + "[weather]\nfile = ['weather.csv', 'weather.csv']\n",
      recorded,
      recorded + "[[lake]]\nhypsography = \"curve.csv\"\n",
      slope(),
      site + storm + house,
      site + storm + house + "[terrain]\nshape = \"valley\"\n[[lake]]\nlevel_m = 0\n"};
  for (const std::string& text : texts) {
    const Scenario first = load(text, {"weather.scale.wind_speed_m_s=1.1"});
    std::filesystem::create_directory(folder / "elsewhere");
    const Scenario second = load_scenario(write("elsewhere/again.toml", first.resolved_toml), {});
    EXPECT_EQ(second.resolved_toml, first.resolved_toml);
    EXPECT_EQ(second.layout.terrain.grid.cell_m, first.layout.terrain.grid.cell_m);
    EXPECT_EQ(second.layout.terrain.z_m, first.layout.terrain.z_m);
    EXPECT_EQ(second.layout.water_depth_m, first.layout.water_depth_m);
    EXPECT_EQ(second.layout.place.elevation_offset_m, first.layout.place.elevation_offset_m);
    EXPECT_EQ(second.output.frame_times, first.output.frame_times);
    EXPECT_EQ(second.forcing.over(day + 11h, 1h).air.longwave_W_m2,
              first.forcing.over(day + 11h, 1h).air.longwave_W_m2);
  }
}

TEST_F(Scenarios, TheWindAloneNeedsOnlyGeometryAndAWind) {
  write("inflow.csv", "z_m,u_m_s\n0.2,5\n0.1,4\n0,0\n");
  const auto file =
      write("block.toml",
            "[[object]]\nbox_m = [0.08, 0.08, 0.16]\n[weather]\nwind_direction_deg = 270\n");
  EXPECT_THAT(refusal([&] { load_wind_scenario(file, {}); }), Says("wind_speed_m_s", "inflow"));
  const WindScenario scenario = load_wind_scenario(file, {"wind.inflow=inflow.csv"});
  EXPECT_EQ(scenario.direction_deg, 270);
  EXPECT_EQ(scenario.params.inflow[0].speed_m_s, 4);
}

TEST_F(Scenarios, ADraftKeepsClearOfLongGaps) {
  write_record(30, 54);
  const Draft draft =
      draft_scenario({folder / "weather.csv"}, {"site.latitude=47", "site.longitude=0"}, folder);
  const Scenario scenario = load(draft.toml);
  EXPECT_EQ(scenario.start, day + 53h);
  EXPECT_EQ(scenario.end, day + 120h);
}

TEST_F(Scenarios, AStuckSensorIsWarnedOf) {
  std::string text = "time,air_temperature_C,wind_speed_m_s,precipitation_mm_h\n";
  for (int n = 0; n < 12; ++n)
    text += fmt::format("{},{},3,0\n", to_iso8601(day + days(n)), std::min(n - 3, 0));
  write("weather.csv", text);
  const auto told = load(recorded + "stamp = 'start'\n").assumptions;
  EXPECT_THAT(told, Mentions("weather.csv:5: air_temperature_C stays at 0 for 9 days"));
  EXPECT_THAT(told, testing::Not(Mentions("wind_speed_m_s stays")));
}

TEST_F(Scenarios, ADraftRunsOrMarksWhatOnlyTheUserKnows) {
  write_record();
  const std::vector files{folder / "weather.csv",
                          write("curve.csv", "depth_m,area_m2\n0,12345\n7,0\n")};
  EXPECT_THAT(draft_scenario(files, {}, folder).needed,
              testing::ElementsAre("site.elevation_m", "site.latitude", "site.longitude"));
  const Draft told =
      draft_scenario(files, {"site.latitude=47", "site.longitude=0", "site.elevation_m=9"}, folder);
  EXPECT_TRUE(told.needed.empty());
  EXPECT_EQ(load(told.toml).layout.lakes.size(), 1);
  const auto gauge =
      write("gauge.csv", "time,pressure_Pa\n2024-01-13T00:00Z,79400\n2024-01-13T01:00Z,79600\n");
  EXPECT_THAT(draft_scenario({gauge}, {}, folder).toml, Says("\nelevation_m = 2000 "));
}

}  // namespace
}  // namespace nivis::io
