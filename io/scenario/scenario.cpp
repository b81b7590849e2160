#include "io/scenario/scenario.hpp"

#include <fmt/core.h>

#include <map>

#include "core/log.hpp"
#include "io/readers/number_column.hpp"
#include "io/scenario/lakes.hpp"
#include "io/scenario/materials.hpp"
#include "io/scenario/memory.hpp"
#include "io/scenario/objects.hpp"
#include "io/scenario/outputs.hpp"
#include "io/scenario/site.hpp"
#include "io/scenario/terrain.hpp"
#include "solver/simulation/simulation.hpp"
#include "solver/wind/wind.hpp"

namespace nivis::io {
namespace {

void check_tables(const Section& root) {
  if (root.has("scenario")) root.fail("scenario", "makes this a sweep file. Use nivis sweep.");
  Keys tables{"site",    "time",  "terrain",      "grid",   "object", "lake",   "material",
              "weather", "probe", "observations", "output", "cover",  "preview"};
  simulation::Params().visit_tables(
      [&](const auto& name, auto& /*params*/) { tables.emplace_back(name); });
  root.allow(tables);
  root.table("time").allow({"start", "end", "step"});
  root.table("grid").allow({"cell_m", "layer_m"});
}

Ground bare_ground(const Section& root, const std::vector<LooseObject>& objects,
                   const std::vector<LakeSource>& lakes) {
  if (auto terrain = read_terrain(root)) return std::move(*terrain);
  if (!objects.empty()) return ground_round(objects, root);
  if (!lakes.empty()) return ground_of_lakes(lakes, root);
  const double cell_m = root.table("grid").number("cell_m", {1e-4, 1e5}, 1);
  return level_ground(GroundKind::column, {{1, 1, cell_m, -cell_m / 2, -cell_m / 2}, ""}, {}, 0);
}

Ground read_ground(const Section& root) {
  std::vector<LooseObject> objects = read_objects(root);
  const std::vector<LakeSource> lakes = read_lakes(root);
  Ground ground = bare_ground(root, objects, lakes);
  scene::Layout& layout = ground.layout;
  layout.materials = read_materials(root.table("material"));
  for (const LakeSource& lake : lakes) place_lake(lake, ground);
  place_objects(std::move(objects), root, layout);
  read_mask_and_cover(root.table("terrain"), root.table("material"), layout);

  // A pond needs a few voxels of water.
  const double deepest_m = std::ranges::max(layout.water_depth_m);
  layout.layer_m = root.table("grid").number(
      "layer_m", {1e-3, 100}, deepest_m > 0 ? std::min(1.0, round_length(deepest_m / 4)) : 1);
  return ground;
}

std::vector<wind::InflowRow> read_inflow(const std::filesystem::path& file) {
  Table table(file, "table of inflow", {"z_m", "u_m_s", "k_m2_s2", "height_m"});
  const NumberColumn height(table, {"z_m", "height_m", "z"}, "m", {0, 2e4});
  const NumberColumn speed(table, {"u_m_s", "u"}, "m/s", {0, 150});
  std::optional<NumberColumn> energy;
  if (table.find("k_m2_s2")) energy.emplace(table, Keys{"k_m2_s2"}, "", Range{0, 1000});
  std::map<double, wind::InflowRow> by_height;
  while (table.next_row()) {
    const wind::InflowRow row{height.value(), speed.value(),
                              energy ? energy->optional_value() : std::nullopt};
    if (row.height_m == 0) continue;  // the air is still at the ground
    if (!by_height.emplace(row.height_m, row).second)
      height.fail("this height is given twice. Keep one row for it.");
  }
  std::vector<wind::InflowRow> rows;
  rows.reserve(by_height.size());
  for (const auto& [height_m, row] : by_height) rows.push_back(row);
  if (std::ranges::none_of(rows, [](const auto& row) { return row.speed_m_s > 0; })) {
    throw InputError(
        file.string() +
        ": the inflow has no wind. Give a speed above zero somewhere above the ground.");
  }
  return rows;
}

simulation::Params read_params(const Section& root, GroundKind kind) {
  simulation::Params params;
  params.visit_tables([&](const std::string& name, auto& table) {
    root.table(name).read(table, name == "wind" ? Keys{"inflow", "band"} : Keys{});
  });
  const Section wind = root.table("wind");
  if (const auto file = wind.path("inflow"))
    params.wind.inflow = wind.blaming("inflow", [&] { return read_inflow(*file); });
  for (const Section& entry : wind.entries("band")) entry.read(params.wind.bands.emplace_back());
  std::ranges::sort(params.wind.bands, {}, &wind::Band::above_m);

  if (kind == GroundKind::column || kind == GroundKind::lake) {
    params.processes.wind = params.processes.drift = false;
    root.table("processes").set("wind", false);
    root.table("processes").set("drift", false);
  }
  return params;
}

void require_wind_memory(const Section& root, double bytes) {
  require_memory(bytes, "a wind grid that is too large", root.table("wind"), "cell_m",
                 "Raise it, or take a smaller area.");
}

double require_run_memory(const Section& root, const Scenario& scenario) {
  const scene::Layout& layout = scenario.layout;
  const PlanGrid& grid = layout.terrain.grid;
  simulation::Params windless = scenario.params;
  windless.processes.wind = false;
  require_memory(simulation::estimate_memory_bytes(layout, windless),
                 fmt::format("{} x {} cells of {} m, with layers of {} m", grid.nx, grid.ny,
                             grid.cell_m, layout.layer_m),
                 root.table("grid"), "cell_m", "Raise it or grid.layer_m, or take a smaller area.");
  constexpr double program_bytes = 1e8;  // with its libraries
  const double bytes = program_bytes + simulation::estimate_memory_bytes(layout, scenario.params);
  require_wind_memory(root, bytes);
  return bytes;
}

void tell(const std::vector<std::string>& assumptions) {
  constexpr std::string_view warning = "Warning: ";
  for (const std::string& assumption : assumptions) {
    if (assumption.starts_with(warning)) {
      warn(assumption.substr(warning.size()));
    } else {
      note("note: " + assumption);
    }
  }
}

}  // namespace

Scenario load_scenario(const std::filesystem::path& file, const std::vector<std::string>& overrides,
                       LastWeather* last_weather) {
  const Section root(file, overrides);
  check_tables(root);
  Scenario scenario;
  scenario.name = file.stem().string();
  root.table("cover").read(scenario.cover);
  root.table("preview").read(scenario.view);
  Ground ground = read_ground(root);
  scenario.params = read_params(root, ground.kind);

  const Section weather = root.table("weather");
  WeatherInput input(weather, root.table("time"), known_place(root, ground.layout), last_weather);
  input.require_complete(scenario.params.processes.wind);
  const Schedule schedule =
      read_schedule(root.table("time"), input.coverage(root.table("time")), input.zone());
  weather::Station station = read_station(weather, input, ground.layout);
  locate(root, input, ground, station);
  const weather::Known known = input.known(schedule.period);
  check_clock(weather, known, station, schedule.period);
  read_lake_starts(root, schedule.period.start, input.zone(), ground.layout);

  scenario.start = schedule.period.start;
  scenario.end = schedule.period.end;
  scenario.step = schedule.step;
  scenario.layout = std::move(ground.layout);
  scenario.probes = read_probes(root, scenario.layout);
  scenario.observations = read_observations(root, scenario, input.zone());
  scenario.output = read_output(root.table("output"), schedule, input.zone(), ground.kind);
  scenario.memory_bytes = require_run_memory(root, scenario);
  scenario.forcing = weather::Forcing(known, station, input.params(), scenario.start, scenario.end);
  scenario.assumptions = root.assumptions();
  scenario.resolved_toml = root.as_toml();
  tell(scenario.assumptions);
  return scenario;
}

WindScenario load_wind_scenario(const std::filesystem::path& file,
                                const std::vector<std::string>& overrides) {
  const Section root(file, overrides);
  check_tables(root);
  Ground ground = read_ground(root);
  if (ground.kind == GroundKind::column) {
    root.fail(
        "terrain",
        "is missing. The wind needs something to blow over: add a [terrain] or an [[object]].");
  }
  WindScenario scenario;
  scenario.name = file.stem().string();
  scenario.params = read_params(root, ground.kind).wind;

  const Section weather = root.table("weather");
  const WeatherInput input(weather, root.table("time"), known_place(root, ground.layout));
  const auto direction_deg = input.typical(weather::Quantity::wind_direction);
  if (!direction_deg)
    weather.fail("wind_direction_deg", "is missing. Add it under [weather]: 270 blows towards +x.");
  scenario.direction_deg = *direction_deg;
  scenario.speed_m_s = input.typical(weather::Quantity::wind_speed);
  if (!scenario.speed_m_s && scenario.params.inflow.empty()) {
    weather.fail("wind_speed_m_s",
                 "is missing. Add it under [weather], or an inflow under [wind].");
  }
  scenario.station = read_station(weather, input, ground.layout);
  scenario.layout = std::move(ground.layout);
  require_wind_memory(
      root, static_cast<double>(wind::Wind::memory_bytes(scenario.layout, scenario.params)));
  tell(root.assumptions());
  return scenario;
}

}  // namespace nivis::io
