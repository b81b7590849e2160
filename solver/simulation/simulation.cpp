#include "solver/simulation/simulation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "solver/drift/avalanche.hpp"
#include "solver/drift/drift.hpp"
#include "solver/drift/snowfall.hpp"
#include "solver/heat/heat.hpp"
#include "solver/lake/lake.hpp"
#include "solver/radiation/radiation.hpp"
#include "solver/simulation/local_weather.hpp"
#include "solver/simulation/sharing.hpp"
#include "solver/wind/wind.hpp"

namespace nivis::simulation {
namespace {

// Drift asks for the wind again at most this often.
constexpr double shortest_drift_s = 900;
// Melt follows the day's peak and not its mean, so a longer step is taken in parts.
constexpr Duration longest_part = std::chrono::hours(1);

// The mean air of the first days, at each surface.
Field<float> starting_air_K(const weather::Forcing& forcing, LocalWeather& local, Time start) {
  weather::Conditions mean = forcing.over(start, Duration(1));
  mean.air.temperature_K = forcing.first_days_air_temperature_K();
  local.set_air(forcing, mean);
  return local.air_temperature_K;
}

}  // namespace

struct Simulation::Parts {
  Parts(scene::Layout layout, weather::Forcing weather, const Params& params, Time first,
        Duration length, const Memo& geometry)
      : forcing(std::move(weather)),
        start(first),
        step(length),
        scene(recall_scene(geometry, std::move(layout))),
        counted_m2(scene.grid().cell_area_m2() *
                   static_cast<double>(std::ranges::count(scene.layout.counted, 1))),
        local(scene),
        columns(scene, params.snow, params.initial, starting_air_K(forcing, local, start),
                forcing.yearly_excess_K()),
        snowfall(scene),
        radiation(scene, params.radiation, geometry),
        heat(columns, params.heat),
        lakes(params.lakes, params.processes.wind && params.processes.drift),
        flake_params(params.flakes),
        fixed_fall_speed_m_s(params.drift.flake_fall_speed_m_s) {
    const weather::Station& station = forcing.station();
    if (params.processes.wind) {
      const wind::Anemometer anemometer{station.position_m, station.wind_height_m};
      wind.emplace(scene, params.wind, anemometer,
                   wind_memo(geometry, scene.layout, params.wind, anemometer));
    }
    if (wind) wind->foresee([this] { return coming_directions_deg(); });
    if (params.processes.wind && params.processes.drift) drift.emplace(scene, params.drift);
    if (params.processes.avalanches && scene.column_count() > 1) {
      avalanches.emplace(scene, params.avalanches);
    }
    budget.at_start = stores();
    stopwatch.lap("setup");
  }

  void take_step() {
    const auto parts = (step + longest_part - Duration(1)) / longest_part;
    runoff_kg_m2s = 0;
    if (parts > 1) mean_site_runoff_kg_m2s.assign(scene.site_count(), 0);
    for (std::int64_t part = 0; part < parts; ++part) {
      const Duration from = step * part / parts;
      const Duration length = step * (part + 1) / parts - from;
      const double share = length / std::chrono::duration<double>(step);
      runoff_kg_m2s += share * advance(time() + from, length);
      for (Index s = 0; s < count_of(mean_site_runoff_kg_m2s); ++s) {
        mean_site_runoff_kg_m2s[s] += static_cast<float>(share) * columns.runoff_kg_m2s()[s];
      }
    }
    if (parts > 1) conditions = forcing.over(time(), step);
    ++steps;
  }

  // Snow moves first, so that sun and air meet the surface as it will lie through the step. The
  // lake comes last, since it takes in what the heat step gave its columns. Returns the runoff.
  double advance(Time from, Duration length) {
    const auto step_s = static_cast<double>(length.count());
    stopwatch.start();
    find_weather(from, length);
    find_wind();
    book("snowfall", snowfall.step(drift_inputs(), step_s, columns));
    blow_snow(step_s);
    let_snow_slide();
    radiate(step_s);
    const column::StepFlux land = heat.step(surface_weather(), step_s, columns);
    book("heat", land.boundary);
    const column::StepFlux water = lakes.step(surface_weather(), step_s, columns);
    book("lake", water.boundary);
    return (land.runoff_kg + water.runoff_kg) / (counted_m2 * step_s);
  }

  void find_weather(Time from, Duration length) {
    conditions = forcing.over(from, length);
    local.set_air(forcing, conditions);
    // A single column takes all that falls, at whatever speed.
    if (scene.column_count() > 1) flake_fall_speed_m_s = static_cast<float>(flake().fall_speed_m_s);
    stopwatch.lap("weather");
  }

  // Rain at the station counts, since it is snow higher up.
  [[nodiscard]] flakes::Flake flake() const {
    const weather::Air& air = conditions.air;
    flakes::Flake grown = flakes::typical_flake(
        flake_params,
        {air.temperature_K, air.pressure_Pa, air.snowfall_kg_m2s + air.rainfall_kg_m2s});
    grown.fall_speed_m_s = fixed_fall_speed_m_s.value_or(grown.fall_speed_m_s);
    return grown;
  }

  void find_wind() {
    speed_m_s = conditions.wind_speed_m_s;
    direction_deg = conditions.wind_direction_deg - scene.layout.place.grid_north_deg;
    flow = nullptr;
    if (wind) speed_m_s = static_cast<float>(wind->speed_scale_m_s(speed_m_s));
    if (wind && speed_m_s > 0) {
      const auto snow_m = columns.snow_depth_m().first(scene.site_count());
      direction_deg = wind->approaching_deg(direction_deg, snow_m);
      flow = wind->flow(direction_deg, snow_m);
    }
    local.set_wind(flow.get(), speed_m_s);
    stopwatch.lap("wind");
  }

  // In parts, when drifts grow fast enough to change their own wind.
  void blow_snow(double step_s) {
    for (double left_s = step_s; drift;) {
      const drift::Progress progress =
          drift->advance(drift_inputs(), shortest_drift_s, left_s, columns);
      book("drift", progress.boundary);
      left_s -= progress.elapsed_s;
      if (left_s <= 0) return;
      let_snow_slide();
      find_wind();
    }
  }

  void let_snow_slide() {
    if (avalanches) book("avalanches", avalanches->step(columns));
  }

  void radiate(double step_s) {
    const weather::Sunlight& sun = conditions.sunlight;
    radiation.step({sun.to_sun, sun.direct_normal_W_m2, sun.diffuse_W_m2, local.sky_longwave_W_m2,
                    columns.surface_temperature_K(), columns.albedo(), columns.emissivity()},
                   step_s);
    stopwatch.lap("radiation");
  }

  void book(std::string_view process, const BoundaryFlux& flux) {
    if (!std::isfinite(flux.water_kg.gross + flux.energy_J.gross)) {
      throw std::runtime_error(fmt::format("{} gave a non-finite {} in the step from {}", process,
                                           find_non_finite(), to_iso8601(time())));
    }
    budget.crossed += flux;
    stopwatch.lap(process);
  }

  [[nodiscard]] std::string find_non_finite() const {
    for (const auto& [name, values] : {std::pair{"wind speed", std::span(local.wind_speed_m_s)},
                                       {"shortwave", radiation.shortwave_W_m2()},
                                       {"snow depth", columns.snow_depth_m()},
                                       {"surface temperature", columns.surface_temperature_K()}}) {
      const auto bad = std::ranges::find_if(values, [](float v) { return !std::isfinite(v); });
      if (bad == values.end()) continue;
      const Vec3 at_m = scene.surfaces.position_m[bad - values.begin()];
      const scene::Place& place = scene.layout.place;
      return fmt::format("{} at ({:.2f}, {:.2f}, {:.2f})", name, at_m.x + place.origin_x_m,
                         at_m.y + place.origin_y_m, at_m.z);
    }
    return "boundary flux";
  }

  [[nodiscard]] Time time() const { return start + steps * step; }
  [[nodiscard]] Stores stores() const { return {columns.water_kg(), columns.energy_J()}; }

  [[nodiscard]] std::vector<double> coming_directions_deg() const {
    std::vector<double> coming_deg = forcing.coming_directions_deg(time(), std::chrono::days(5));
    for (double& each_deg : coming_deg) each_deg -= scene.layout.place.grid_north_deg;
    return coming_deg;
  }

  [[nodiscard]] Vec3 downwind() const {
    const auto from = static_cast<float>(direction_deg * radians_per_degree);
    return {-std::sin(from), -std::cos(from), 0};
  }

  [[nodiscard]] drift::Inputs drift_inputs() const {
    return {drift ? flow : nullptr,
            speed_m_s,
            downwind(),
            flake_fall_speed_m_s,
            local.wind_speed_m_s,
            local.air_temperature_K,
            local.vapour_pressure_Pa,
            local.pressure_Pa,
            local.snowfall_kg_m2s};
  }

  [[nodiscard]] column::SurfaceWeather surface_weather() const {
    const weather::Station& station = forcing.station();
    return {radiation.shortwave_W_m2(),
            radiation.longwave_W_m2(),
            local.air_temperature_K,
            local.vapour_pressure_Pa,
            local.pressure_Pa,
            local.wind_speed_m_s,
            local.rainfall_kg_m2s,
            static_cast<float>(station.wind_height_m),
            static_cast<float>(station.temperature_height_m),
            station.temperature_height_above_snow};
  }

  Stopwatch stopwatch;
  weather::Forcing forcing;
  Time start;
  Duration step;
  scene::Scene scene;
  double counted_m2;
  LocalWeather local;
  column::Columns columns;

  std::optional<wind::Wind> wind;
  drift::Snowfall snowfall;
  std::optional<drift::Drift> drift;
  std::optional<drift::Avalanches> avalanches;
  radiation::Radiation radiation;
  heat::Heat heat;
  lake::Lakes lakes;

  std::int64_t steps = 0;
  Budget budget;
  weather::Conditions conditions;
  double runoff_kg_m2s = 0;
  Field<float> mean_site_runoff_kg_m2s;  // empty if the step has one part
  std::shared_ptr<const AirFlow> flow;
  float speed_m_s = 0;
  double direction_deg = 0;  // of the approaching wind, from the map's north
  flakes::Params flake_params;
  std::optional<double> fixed_fall_speed_m_s;
  float flake_fall_speed_m_s = 1;
};

double estimate_memory_bytes(const scene::Layout& layout, const Params& params) {
  // Geometry and its ray index, views, a year of shadows, local weather, drift and avalanches.
  constexpr double bytes_per_site = 800;
  const double wind_bytes = params.processes.wind
                                ? static_cast<double>(wind::Wind::memory_bytes(layout, params.wind))
                                : 0;
  return bytes_per_site * layout.terrain.grid.nx * layout.terrain.grid.ny + wind_bytes +
         column::Columns::estimate_bytes(layout);
}

Simulation::Simulation(scene::Layout layout, weather::Forcing forcing, const Params& params,
                       Time start, Duration step, const Memo& memo) {
  const Memo geometry = geometry_memo(memo, layout);
  parts_ =
      std::make_unique<Parts>(std::move(layout), std::move(forcing), params, start, step, geometry);
}

Simulation::~Simulation() = default;

void Simulation::step() { parts_->take_step(); }

void Simulation::archive(Archive& archive) {
  archive.keep("simulation/steps", parts_->steps);
  archive.keep("simulation/budget", parts_->budget);
  archive.keep("simulation/conditions", parts_->conditions);
  archive.keep("simulation/runoff_kg_m2s", parts_->runoff_kg_m2s);
  parts_->columns.archive(archive);
  if (parts_->wind) parts_->wind->archive(archive);
  if (parts_->drift) parts_->drift->archive(archive);
  if (parts_->avalanches) parts_->avalanches->archive(archive);
}

Time Simulation::time() const { return parts_->time(); }
std::int64_t Simulation::steps_taken() const { return parts_->steps; }
const scene::Scene& Simulation::scene() const { return parts_->scene; }
const column::Columns& Simulation::columns() const { return parts_->columns; }
column::Columns& Simulation::columns() { return parts_->columns; }
const Budget& Simulation::budget() const { return parts_->budget; }
Stores Simulation::stores() const { return parts_->stores(); }
BudgetErrors Simulation::budget_errors() const { return parts_->budget.errors(parts_->stores()); }
std::vector<ProcessTime> Simulation::process_times() const { return parts_->stopwatch.times(); }
const weather::Conditions& Simulation::conditions() const { return parts_->conditions; }
double Simulation::runoff_kg_m2s() const { return parts_->runoff_kg_m2s; }

std::span<const float> Simulation::site_runoff_kg_m2s() const {
  if (parts_->mean_site_runoff_kg_m2s.empty()) return parts_->columns.runoff_kg_m2s();
  return parts_->mean_site_runoff_kg_m2s;
}

flakes::Flake Simulation::flake() const { return parts_->flake(); }
std::span<const float> Simulation::site_snowfall_kg_m2s() const {
  return parts_->local.snowfall_kg_m2s;
}
const AirFlow* Simulation::air_flow() const { return parts_->flow.get(); }
float Simulation::air_flow_scale_m_s() const { return parts_->speed_m_s; }

Vec3 Simulation::wind_m_s(Vec3 point_m) const {
  return parts_->speed_m_s *
         (parts_->flow ? parts_->flow->velocity_at_m_s(point_m) : parts_->downwind());
}

float Simulation::airborne_snow_kg_m3(Vec3 point_m) const {
  const float lifted_kg_m3 = parts_->drift ? parts_->drift->airborne_kg_m3(point_m) : 0;
  return parts_->snowfall.airborne_kg_m3(parts_->local.snowfall_kg_m2s, point_m) + lifted_kg_m3;
}

}  // namespace nivis::simulation
