// An hour of steady snowfall from the west, with nothing lifted, and where it lands.
#pragma once
#include <algorithm>
#include <cmath>

#include "solver/column/columns.hpp"
#include "solver/simulation/flurry.hpp"
#include "tests/scenes.hpp"

namespace nivis::flakes {

inline std::unique_ptr<simulation::Simulation> snowy_hour(scene::Layout layout, double wind_m_s,
                                                          double wind_cell_m,
                                                          std::optional<double> fall_m_s = {}) {
  using namespace std::chrono_literals;
  using weather::Quantity;
  constexpr Time start = std::chrono::sys_days(2020y / 1 / 10);
  weather::Known known{.series = {}, .row_start = start};
  for (const auto& [quantity, value] : {std::pair{Quantity::air_temperature, -8.0},
                                        {Quantity::relative_humidity, 93},
                                        {Quantity::wind_speed, wind_m_s},
                                        {Quantity::wind_direction, 270},
                                        {Quantity::precipitation, 2},
                                        {Quantity::cloud_cover, 1}}) {
    known.series[quantity].add(start, value);
  }
  simulation::Params params;
  params.wind.cell_m = wind_cell_m;
  params.drift.threshold_m_s = 100;
  params.drift.flake_fall_speed_m_s = fall_m_s;
  params.processes.avalanches = false;
  params.radiation.sky_rays = 4;
  auto run = std::make_unique<simulation::Simulation>(
      std::move(layout), weather::Forcing(known, {}, {}, start, start + 1h), params, start, 1h);
  run->step();
  return run;
}

inline constexpr scene::Bounds solid_block{{-5, -2, 0}, {-1, 2, 3}};
inline constexpr scene::Bounds raised_block{{-5, -3, 1.5}, {1, 3, 3.5}};

struct Agreement {
  double correlation;
  double mean_ratio;
  double rms;  // of the difference, over the mean
};

// Of the snow on each site round these boxes, by parcels and by the drift process.
inline Agreement compare_landings(const std::vector<scene::Bounds>& boxes, double wind_m_s,
                                  std::optional<double> fall_m_s = {}) {
  scene::Layout layout = flat_layout(20, 16, 1);
  for (const auto& [low_m, high_m] : boxes) add_box(layout, low_m, high_m);
  const auto run = snowy_hour(std::move(layout), wind_m_s, 0.5, fall_m_s);
  const scene::Scene& scene = run->scene();
  Setting setting = simulation::flurry_in(*run, {{-10, -8, -0.1F}, {10, 8, 7}}, {});
  setting.parcels = 6e4;
  Flakes snow(scene, {}, setting);
  const double duration_s = 50 / setting.flake.fall_speed_m_s;
  snow.advance(duration_s / 8);
  Field<double> before_kg;
  for (Index site = 0; site < scene.site_count(); ++site) before_kg.push_back(snow.landed_kg(site));
  snow.advance(duration_s);

  std::array<double, 6> sums{};  // of 1, a, b, aa, bb and ab
  for (Index site = 0; site < scene.site_count(); ++site) {
    const double a =
        (snow.landed_kg(site) - before_kg[site]) / scene.grid().cell_area_m2() / duration_s;
    const double b = run->columns().swe_kg_m2(site) / 3600;
    if (!scene.meets_air(site)) continue;
    const std::array terms{1.0, a, b, a * a, b * b, a * b};
    std::ranges::transform(sums, terms, sums.begin(), std::plus{});
  }
  const auto [n, a, b, aa, bb, ab] = sums;
  return {(n * ab - a * b) / std::sqrt((n * aa - a * a) * (n * bb - b * b)), a / b,
          std::sqrt(n * (aa - 2 * ab + bb)) / b};
}

}  // namespace nivis::flakes
