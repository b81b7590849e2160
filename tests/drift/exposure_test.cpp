#include "solver/drift/exposure.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "solver/wind/wind.hpp"
#include "tests/scenes.hpp"

namespace nivis::drift {
namespace {

// Ripples as long as a wind cell are level ground to the wind.
constexpr double wavelength_m = 160;
constexpr double wavenumber = 2 * std::numbers::pi / wavelength_m;
constexpr double amplitude_m = 1;

struct Ripples {
  Field<float> gain(Vec3 downwind, const Field<float>& snow_m) {
    Field<float> friction_m_s(scene.site_count(), 1);
    Exposure(scene, {}).apply(grid, downwind, snow_m, friction_m_s);
    return friction_m_s;
  }
  static wind::Params coarse() {
    wind::Params params;
    params.cell_m = wavelength_m;
    return params;
  }

  scene::Scene scene = scene::build_scene(terrain_layout(
      128, 64, 10, [](double x, double) { return amplitude_m * std::cos(wavenumber * x); }));
  Field<float> bare_m = Field<float>(scene.site_count());
  std::shared_ptr<const AirGrid> grid = wind::Wind(scene, coarse(), {}).flow(270, bare_m)->grid;
};

TEST(Exposure, FollowsLinearTheoryAcrossRipplesAndVanishesAlongThem) {
  Ripples ripples;
  const Field<float> across = ripples.gain({1, 0, 0}, ripples.bare_m);
  const Field<float> along = ripples.gain({0, 1, 0}, ripples.bare_m);
  const double steepness = wavenumber * amplitude_m;
  for (int x_m = -155; x_m < 160; x_m += 10) {
    const Index site = ripples.scene.grid().column_at(x_m, 0);
    const double phase = wavenumber * x_m;
    EXPECT_NEAR(std::log(across[site]), steepness * (2 * std::cos(phase) - std::sin(phase)),
                0.35 * steepness);
    EXPECT_NEAR(along[site], 1, 1e-4);
  }
}

TEST(Exposure, EndsOnceSnowHasLevelledTheRelief) {
  Ripples ripples;
  Field<float> snow_m;
  for (const float z_m : ripples.scene.layout.terrain.z_m) snow_m.push_back(2 - z_m);
  const Field<float> gain = ripples.gain({0.8F, 0.6F, 0}, snow_m);
  for (int x_m = -155; x_m < 160; x_m += 10)
    EXPECT_NEAR(gain[ripples.scene.grid().column_at(x_m, 0)], 1, 0.005);
}

}  // namespace
}  // namespace nivis::drift
