#include "solver/simulation/simulation.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "solver/column/columns.hpp"
#include "solver/grid/threads.hpp"
#include "tests/memory_archive.hpp"
#include "tests/scenes.hpp"

namespace nivis::simulation {
namespace {

using namespace std::chrono_literals;
using weather::Quantity;

constexpr Time start = std::chrono::sys_days(2020y / 2 / 20);
constexpr int hours = 36;

// A storm that veers, then a thaw with rain.
weather::Forcing storm_and_thaw() {
  weather::Known known{.series = {}, .row_start = start};
  const auto set = [&](Quantity quantity, const std::vector<std::pair<int, double>>& points) {
    for (const auto& [hour, value] : points) known.series[quantity].add(start + hour * 1h, value);
  };
  set(Quantity::air_temperature, {{0, -12}, {22, -10}, {30, 6}});
  set(Quantity::wind_speed, {{0, 0}, {2, 0}, {6, 13}, {22, 12}, {26, 2}});
  set(Quantity::wind_direction, {{0, 270}, {14, 270}, {15, 300}, {20, 300}, {21, 270}});
  set(Quantity::precipitation, {{0, 4}});
  set(Quantity::cloud_cover, {{0, 0.5}});
  weather::Station station;
  station.latitude_deg = 47;
  return {known, station, {}, start, start + hours * 1h};
}

// A pond at the foot of a cliff, and a hut with eaves. Large enough to be shared between threads.
scene::Layout cliff_pond_and_hut() {
  scene::Layout layout = terrain_layout(
      72, 60, 1, [](double, double y) { return std::clamp(1.5 * (y - 18), 0.0, 6.0); });
  layout.place.latitude_deg = 47;
  layout.lakes.emplace_back().start_profile = {{0, 273.6}};
  for (Index c = 0; c < layout.terrain.grid.columns(); ++c) {
    const double depth_m = 2 - 0.25 * std::hypot(c % 72 - 20, c / 72 - 38);
    if (depth_m <= 0.1) continue;
    layout.lake[c] = 0;
    layout.water_depth_m[c] = static_cast<float>(depth_m);
  }
  add_box(layout, {4, -10, 0}, {10, -4, 3});
  add_box(layout, {3, -11, 3}, {11, -3, 3.3F});
  return layout;
}

std::unique_ptr<Simulation> winter() {
  Params params;
  params.wind.cell_m = 2;
  params.radiation.sky_rays = 16;
  return std::make_unique<Simulation>(cliff_pond_and_hut(), storm_and_thaw(), params, start, 1h);
}

MemoryArchive run_to(Simulation& simulation, int hour) {
  while (simulation.steps_taken() < hour) simulation.step();
  MemoryArchive state;
  simulation.archive(state);
  return state;
}

TEST(Simulation, ClosesItsBudgetsAndDependsOnNeitherThreadsNorARestart) {
  set_thread_count(2);
  const auto unbroken = winter();
  MemoryArchive halfway = run_to(*unbroken, hours / 2);
  const MemoryArchive expected = run_to(*unbroken, hours);
  EXPECT_LT(unbroken->budget_errors().water, 1e-10);
  EXPECT_LT(unbroken->budget_errors().energy, 1e-8);

  set_thread_count(1);
  const auto resumed = winter();
  halfway.start_restoring();
  resumed->archive(halfway);
  const MemoryArchive found = run_to(*resumed, hours);
  ASSERT_EQ(found.contents().size(), expected.contents().size());
  for (const auto& [name, bytes] : expected.contents()) {
    EXPECT_TRUE(found.contents().at(name) == bytes) << name;
  }
}

TEST(Simulation, ALongStepMeltsAndDrainsAsItsHoursDo) {
  Params params;
  params.processes.wind = false;
  Simulation hourly(flat_layout(1, 1, 1), storm_and_thaw(), params, start, 1h);
  Simulation long_step(flat_layout(1, 1, 1), storm_and_thaw(), params, start, hours * 1h);
  double runoff_kg_m2s = 0;
  for (int hour = 0; hour < hours; ++hour) {
    hourly.step();
    runoff_kg_m2s += hourly.site_runoff_kg_m2s()[0] / hours;
  }
  long_step.step();
  EXPECT_EQ(long_step.columns().swe_kg_m2(0), hourly.columns().swe_kg_m2(0));
  EXPECT_GT(runoff_kg_m2s, 0);
  EXPECT_NEAR(long_step.site_runoff_kg_m2s()[0], runoff_kg_m2s, 1e-5 * runoff_kg_m2s);
}

class Leak : public testing::Test {
 protected:
  void SetUp() override {
    run_to(simulation, 12);
    ASSERT_LT(simulation.budget_errors().water, 1e-12);
    ASSERT_LT(simulation.budget_errors().energy, 1e-9);
  }
  static Params without_wind() {
    Params params;
    params.processes.wind = false;
    return params;
  }

  Simulation simulation{flat_layout(1, 1, 1), storm_and_thaw(), without_wind(), start, 1h};
};

TEST_F(Leak, OfWaterFailsTheWaterBudgetAlone) {
  column::Parcel snow = simulation.columns().take_snow_mass(0, 1);
  snow.water_kg_m2 -= 0.01;
  simulation.columns().add_snow(0, snow);
  EXPECT_GT(simulation.budget_errors().water, 1e-6);
  EXPECT_LT(simulation.budget_errors().energy, 1e-9);
}

TEST_F(Leak, OfHeatFailsTheEnergyBudgetAlone) {
  column::Parcel snow = simulation.columns().take_snow_mass(0, 10);
  snow.enthalpy_J_m2 -= 1e5;
  simulation.columns().add_snow(0, snow);
  EXPECT_GT(simulation.budget_errors().energy, 1e-4);
  EXPECT_LT(simulation.budget_errors().water, 1e-12);
}

TEST_F(Leak, ThatIsNotANumberStopsTheRunAndNamesProcessFieldPlaceAndTime) {
  simulation.columns().add_snow(0, {1, std::nan(""), 0.01F, 1});
  try {
    simulation.step();
    FAIL() << "the step went on";
  } catch (const std::runtime_error& error) {
    EXPECT_THAT(error.what(), testing::MatchesRegex("heat gave a non-finite [a-z ]+ at \\(.*\\) "
                                                    "in the step from 2020-02-20T12:00:00Z"));
  }
}

}  // namespace
}  // namespace nivis::simulation
