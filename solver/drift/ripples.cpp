#include "solver/drift/ripples.hpp"

#include "solver/grid/loops.hpp"

namespace nivis::drift {
namespace {

constexpr double coarse_cell_m = 10;
constexpr double repose_slope = 0.8;
constexpr float most_worn = 0.25F;  // of a ripple at one go, so that none is dug past its middle

// Half the amplitude of a zigzag that peaks at `at_m`, and next to nothing on longer waves.
NIVIS_KERNEL float surplus_m(const float* at_m, Index step) {
  return (3 * (at_m[0] - at_m[step]) - (at_m[-step] - at_m[2 * step])) / 16;
}

}  // namespace

bool has_ripples(const scene::Scene& scene) {
  const PlanGrid& grid = scene.grid();
  return grid.cell_m < coarse_cell_m && scene.layout.objects.empty() &&
         math::min(grid.nx, grid.ny) > 3;
}

void wear_ripples(const HeightField& terrain, const RippleInputs& inputs, double density_kg_m3,
                  double dt_s, std::span<double> deposit_kg_m2s) {
  const PlanGrid& grid = terrain.grid;
  const auto worn_ms_kg =
      static_cast<float>(4 * dt_s / (repose_slope * density_kg_m3 * grid.cell_area_m2()));
  Field<float> onward_kg_m2;  // from each column to the one a step on

  // Snow that fills a rut is no ripple, so depth and surface must agree.
  const auto find_onward = [&](Index first, Index count, Index step) {
    for_each(
        count, [=, density = static_cast<float>(density_kg_m3), onward = &onward_kg_m2[first],
                snow = &inputs.snow_depth_m[first], ground = &terrain.z_m[first],
                flux = &inputs.flux_kg_ms[first], spare = &inputs.spare_kg_m2[first]](Index c) {
          const float depth_m = surplus_m(snow + c, step);
          const float height_m = math::clamp(depth_m + surplus_m(ground + c, step),
                                             math::min(depth_m, 0.0F), math::max(depth_m, 0.0F));
          const float worn = math::min(worn_ms_kg * math::min(flux[c], flux[c + step]), most_worn);
          onward[c] = math::clamp(worn * density * height_m, -spare[c + step] / 4, spare[c] / 4);
        });
  };
  const auto hand_on = [&](Index step) {
    for_each(grid.columns() - step,
             [=, onward = onward_kg_m2.data(), deposit = deposit_kg_m2s.data() + step](Index c) {
               deposit[c] += (double{onward[c]} - onward[c + step]) / dt_s;
             });
  };

  onward_kg_m2.assign(grid.columns(), 0);
  for_each_task(grid.ny, [&](Index j) { find_onward(grid.column(1, j), grid.nx - 3, 1); });
  hand_on(1);
  onward_kg_m2.assign(grid.columns(), 0);
  find_onward(grid.nx, (grid.ny - 3) * grid.nx, grid.nx);
  hand_on(grid.nx);
}

}  // namespace nivis::drift
