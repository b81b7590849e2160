#include "solver/drift/saltation.hpp"

#include <gtest/gtest.h>

#include "tests/scenes.hpp"

namespace nivis::drift {
namespace {

// A wind too coarse to see the wall blows nearly straight at it, and a little towards its corner.
TEST(Saltation, GrainsBlownAgainstAWallStopAlongItAndNotInItsCorner) {
  scene::Layout layout = flat_layout(20, 30, 1);
  add_box(layout, {5, -15, 0}, {6, 15, 3});
  add_box(layout, {3, 10, 0}, {5, 11, 3});
  const scene::Scene scene = scene::build_scene(std::move(layout));
  const auto all = [&](float value) { return Field<float>(scene.site_count(), value); };
  constexpr float flux_kg_ms = 0.01F;
  Saltation saltation(scene, {});
  saltation.solve({all(0.995F), all(0.1F), all(0), all(flux_kg_ms), all(flux_kg_ms), all(2), all(1),
                   all(0), all(1)},
                  {1, 0, 0});
  EXPECT_NEAR(saltation.deposit_kg_m2s(scene.grid().column_at(4.5, 0)), flux_kg_ms,
              0.01 * flux_kg_ms);
  EXPECT_LT(saltation.deposit_kg_m2s(scene.grid().column_at(4.5, 9.5)), 1.5 * flux_kg_ms);
}

}  // namespace
}  // namespace nivis::drift
