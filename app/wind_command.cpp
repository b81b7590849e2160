#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <chrono>
#include <memory>

#include "app/commands.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "io/readers/table.hpp"
#include "io/render/wind_picture.hpp"
#include "io/scenario/memory.hpp"
#include "io/scenario/scenario.hpp"
#include "io/writers/files.hpp"
#include "solver/wind/wind.hpp"

namespace nivis::app {
namespace {

namespace fs = std::filesystem;

struct Options {
  CommonOptions common;
  fs::path scenario;
  fs::path probes;
};

struct Points {
  bool above_ground = false;
  std::vector<std::array<double, 3>> places_m;  // as the file gives them
};

Points read_points(const fs::path& file, const scene::Layout& layout, const wind::Wind& wind) {
  io::Table table(file, "table of points", {"x_m", "y_m"});
  const std::size_t x = table.column("x_m");
  const std::size_t y = table.column("y_m");
  const auto z = table.find("z_m");
  const auto height = table.find("height_m");
  if (z.has_value() == height.has_value()) {
    throw InputError(fmt::format(
        "{}: give either z_m (in the scene) or height_m (above the ground). Its columns are {}.",
        file.string(), table.heading_list()));
  }
  Points points{height.has_value(), {}};
  while (table.next_row()) {
    const std::array place_m{table.number(x), table.number(y), table.number(z ? *z : *height)};
    if (!wind.covers(place_m[0] - layout.place.origin_x_m, place_m[1] - layout.place.origin_y_m)) {
      table.fail(x,
                 "the point lies outside the scene and its padding. Give it in the terrain's "
                 "coordinates, or enlarge the terrain.");
    }
    points.places_m.push_back(place_m);
  }
  return points;
}

Vec3 in_scene_m(const Points& points, std::array<double, 3> place_m, const scene::Place& place,
                const AirGrid& grid) {
  Vec3 point_m{static_cast<float>(place_m[0] - place.origin_x_m),
               static_cast<float>(place_m[1] - place.origin_y_m), static_cast<float>(place_m[2])};
  if (points.above_ground) point_m.z += grid.ground_at_m(point_m.x, point_m.y);
  return point_m;
}

// Mostly z_m was written for height_m, or the other way round.
void warn_of_points_outside_the_air(const Points& points, const scene::Place& place,
                                    const AirGrid& grid) {
  int buried = 0;
  int aloft = 0;
  for (const std::array<double, 3>& place_m : points.places_m) {
    const Vec3 point_m = in_scene_m(points, place_m, place, grid);
    if (point_m.z < grid.ground_at_m(point_m.x, point_m.y)) ++buried;
    if (point_m.z > grid.top_m) ++aloft;
  }
  constexpr std::string_view hint =
      "z_m is on the terrain's scale of heights, and height_m is above the ground.";
  if (buried > 0) {
    warn(fmt::format("Points under the ground, with no wind: {} of {}. {}", buried,
                     points.places_m.size(), hint));
  }
  if (aloft > 0) {
    warn(fmt::format(
        "Points above the solved air, which ends at z = {:.4g} m, are extrapolated: {} of {}. {}",
        grid.top_m, aloft, points.places_m.size(), hint));
  }
}

std::string probe_table(const Points& points, const scene::Scene& scene, const AirFlow& flow,
                        double speed_m_s) {
  std::string text = fmt::format("x_m,y_m,{},u_m_s,v_m_s,w_m_s,k_m2_s2\n",
                                 points.above_ground ? "height_m" : "z_m");
  for (const auto [x_m, y_m, up_m] : points.places_m) {
    const Vec3 point_m = in_scene_m(points, {x_m, y_m, up_m}, scene.layout.place, *flow.grid);
    const Vec3 wind_m_s =
        static_cast<float>(speed_m_s) * flow.velocity_at_m_s(point_m) + Vec3{};  // no -0
    text += fmt::format("{},{},{},{:.5g},{:.5g},{:.5g},{:.5g}\n", x_m, y_m, up_m, wind_m_s.x,
                        wind_m_s.y, wind_m_s.z,
                        speed_m_s * speed_m_s * flow.turbulent_energy_at_m2_s2(point_m));
  }
  return text;
}

void require_memory_for(const io::WindScenario& scenario, const fs::path& file) {
  wind::Params one_direction = scenario.params;
  one_direction.directions = 1;
  const auto bytes = static_cast<double>(wind::Wind::memory_bytes(scenario.layout, one_direction));
  if (bytes < io::available_memory_bytes()) return;
  throw InputError(fmt::format(
      "{}: the wind's grid needs {:.1f} GB, and there are {:.1f}.\nGive a larger wind.cell_m.",
      file.string(), bytes / 1e9, io::available_memory_bytes() / 1e9));
}

const char* ending(const wind::Effort& effort) {
  if (effort.unsettled_solves > 0) return "was averaged";
  return effort.stirred_solves > 0 ? "settled with added mixing" : "settled";
}

void run_wind(const Options& options) {
  io::WindScenario scenario = io::load_wind_scenario(options.scenario, options.common.overrides);
  require_memory_for(scenario, options.scenario);
  const scene::Scene scene = scene::build_scene(std::move(scenario.layout));
  wind::Wind wind(scene, scenario.params,
                  {scenario.station.position_m, scenario.station.wind_height_m});

  const fs::path folder = options.common.output.empty()
                              ? fs::path("results") / (scenario.name + "_wind")
                              : options.common.output;
  const fs::path table = folder / "probes.csv";
  std::optional<Points> points;
  if (!options.probes.empty()) {
    points = read_points(options.probes, scene.layout, wind);
    if (fs::exists(table) && fs::equivalent(table, options.probes)) {
      throw InputError(fmt::format("{} would be overwritten by the results. Give another --output.",
                                   table.string()));
    }
  }

  const double direction_deg = scenario.direction_deg - scene.layout.place.grid_north_deg;
  const auto start = std::chrono::steady_clock::now();
  const std::shared_ptr<const AirFlow> flow = wind.solve(direction_deg);
  const std::chrono::duration<double> taken_s = std::chrono::steady_clock::now() - start;

  const double speed_m_s = wind.speed_scale_m_s(scenario.speed_m_s.value_or(0));
  if (points) {
    warn_of_points_outside_the_air(*points, scene.layout.place, *flow->grid);
    io::write_text(table, probe_table(*points, scene, *flow, speed_m_s));
  }
  io::write_whole(folder / "wind.png", [&](const fs::path& png) {
    io::write_wind_picture(png, scene, *flow, direction_deg, speed_m_s);
  });
  const Lattice lattice = flow->grid->lattice;
  fmt::print("The wind {} in {} steps on {} x {} x {} cells, in {:.3f} s.\nResults are in {}\n",
             ending(wind.effort()), wind.effort().steps, lattice.nx, lattice.ny, lattice.nz,
             taken_s.count(), folder.string());
}

}  // namespace

void add_wind_command(CLI::App& program) {
  const auto options = std::make_shared<Options>();
  CLI::App* command = program.add_subcommand("wind", "Solve the steady wind alone, and draw it");
  command->add_option("SCENARIO", options->scenario, "A scenario file (.toml)")->required();
  command->add_option("--probes", options->probes,
                      "A table of points: x_m, y_m, and z_m or height_m");
  add_common_options(*command, options->common);
  command->callback([options] { run_wind(*options); });
}

}  // namespace nivis::app
