#include "app/flakes_film.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/flakes_shot.hpp"
#include "app/run_pictures.hpp"
#include "app/run_progress.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "io/render/animation.hpp"
#include "io/render/flake_pictures.hpp"
#include "io/scenario/memory.hpp"
#include "io/writers/files.hpp"
#include "io/writers/mesh_writer.hpp"
#include "solver/flakes/shapes.hpp"
#include "solver/simulation/flurry.hpp"

namespace nivis::app {
namespace {

namespace fs = std::filesystem;

constexpr double settling_s = 4;  // before the first frame, for wakes and shelters to form
constexpr int most_preview_frames = 240;
constexpr int preview_width_px = 960;
constexpr int preview_height_px = 540;

bool wants(const FlakeOptions& options, std::string_view format) {
  return std::ranges::count(options.formats, format) > 0;
}

std::vector<simulation::WindBand> bands_of(const std::vector<double>& numbers) {
  constexpr double fastest_m_s = 60;
  std::vector<simulation::WindBand> bands;
  bool good = numbers.size() % 4 == 0;
  for (std::size_t n = 0; good && n < numbers.size(); n += 4) {
    const simulation::WindBand band{numbers[n], numbers[n + 1], numbers[n + 2], numbers[n + 3]};
    good = band.bottom_m < band.top_m && band.speed_m_s >= 0 && band.speed_m_s <= fastest_m_s;
    bands.push_back(band);
  }
  if (good) return bands;
  throw InputError(fmt::format(
      "--band needs four numbers: a bottom and a higher top in m, a speed of 0 to {} m/s and a "
      "direction in degrees.\nFor example: --band 0.5,2.5,6,270",
      fastest_m_s));
}

void require_room(const FlakeOptions& options, const fs::path& folder) {
  // A PLY holds a point once, and a VTP holds it with its index in base64.
  const double copies = (wants(options, "ply") ? 1 : 0) + (wants(options, "vtp") ? 4.0 / 3 : 0);
  const double bytes = options.parcels * options.frames * copies * (sizeof(io::FlakePoint) + 4);
  fs::path existing = fs::absolute(folder);
  std::error_code unknown;  // in which case the space is taken as endless
  while (!fs::exists(existing, unknown) && existing.has_relative_path())
    existing = existing.parent_path();
  const auto free_bytes = static_cast<double>(fs::space(existing, unknown).available);
  if (bytes < free_bytes) return;
  throw InputError(
      fmt::format("the frames need {:.1f} GB, and {} has {:.1f}.\nAsk for fewer --frames, "
                  "--parcels or --formats.",
                  bytes / 1e9, folder.string(), free_bytes / 1e9));
}

void require_memory(const FlakeOptions& options, const io::Scenario& scenario) {
  constexpr double bytes_a_parcel = 350;  // in flight, and in the copies that are written
  const double bytes = scenario.memory_bytes + options.parcels * bytes_a_parcel;
  if (bytes < io::available_memory_bytes()) return;
  throw InputError(
      fmt::format("the run and its parcels need {:.1f} GB of memory, and there are {:.1f}.\nAsk "
                  "for fewer --parcels.",
                  bytes / 1e9, io::available_memory_bytes() / 1e9));
}

void run_until(simulation::Simulation& simulation, Time moment) {
  Progress progress(simulation.time(), moment);
  while (simulation.time() < moment) {
    simulation.step();
    progress.show(simulation.time());
  }
}

void write_surface(const fs::path& file, const cover::Surface& surface) {
  if (surface.empty()) return;
  io::write_whole(file,
                  [&](const fs::path& unfinished) { io::write_mesh(unfinished, surface, {}); });
}

void write_shapes(const FlakeOptions& options, const fs::path& folder,
                  const std::vector<scene::TriangleMesh>& shapes) {
  for (Index number = 0; number < count_of(shapes); ++number) {
    write_surface(folder / io::numbered("shape", number, "ply"), {shapes[number], {}, {}});
  }
  if (!wants(options, "webp")) return;
  io::write_whole(folder / "turntable.webp",
                  [&](const fs::path& unfinished) { io::write_turntable(unfinished, shapes[0]); });
}

// The frames, in each format that is asked for.
class Film {
 public:
  Film(const FlakeOptions& options, fs::path folder, const cover::Surface& bare_scene,
       const cover::Meshes& meshes, const io::FlakeView& view)
      : options_(options),
        folder_(std::move(folder)),
        enlargement_(view.enlargement),
        animation_(preview_width_px, preview_height_px, options.frames_per_s) {
    if (!wants(options, "webp")) return;
    preview_.emplace(
        bare_scene, meshes,
        io::camera_towards(view.eye_m, view.target_m, view.width_deg, preview_width_px),
        preview_width_px, preview_height_px);
  }

  void add(int frame, std::span<const io::FlakePoint> points) {
    const auto file = [&](const char* ending) {
      return folder_ / io::numbered("points", frame, ending);
    };
    if (wants(options_, "ply")) io::write_points_ply(file("ply"), points);
    if (wants(options_, "vtp")) io::write_points_vtp(file("vtp"), points);
    if (!preview_ || frame > most_preview_frames) return;
    constexpr float shutter_s = 1.0F / 200;
    std::vector<io::FlakePreview::Streak> streaks;
    streaks.reserve(points.size());
    for (const io::FlakePoint& point : points) {
      streaks.push_back(
          {point.position_m, shutter_s * point.velocity_m_s, enlargement_ * point.size_m});
    }
    animation_.add(preview_->picture(streaks));
  }

  void finish() {
    if (wants(options_, "vtp")) {
      io::write_points_pvd(folder_ / "points.pvd", options_.frames, options_.frames_per_s);
    }
    if (!preview_) return;
    io::write_whole(folder_ / "preview.webp",
                    [&](const fs::path& unfinished) { animation_.write(unfinished); });
  }

 private:
  const FlakeOptions& options_;
  fs::path folder_;
  float enlargement_;
  io::Animation animation_;
  std::optional<io::FlakePreview> preview_;
};

void print_summary(const io::FlakeSummary& summary, const flakes::Flakes& snow,
                   const fs::path& folder) {
  const flakes::Flake& flake = summary.flake;
  fmt::print(
      "At {}, {:.2g} mm/h falls as {} flakes of {:.1f} mm, at {:.2f} m/s. Their crystals are of "
      "{:.2g} mm; habit: {}.\nFrames: {}. Points in the last: {}. Flakes to a point: "
      "{:.0f}.\nResults are in {}\n",
      to_iso8601(summary.time), 3600 * summary.snowfall_kg_m2s, flake.wet ? "wet" : "dry",
      1e3 * flake.size_m, flake.fall_speed_m_s, 1e3 * flake.crystal.size_m(),
      name_of(flake.crystal.habit()), summary.frames, snow.parcels().size(),
      snow.parcel_kg() / flake.mass_kg, folder.string());
}

}  // namespace

void film_flakes(const FlakeOptions& options) {
  const std::vector<simulation::WindBand> bands = bands_of(options.bands);
  const io::Scenario scenario = io::load_scenario(options.scenario, options.common.overrides);
  const scene::Bounds bare_box = choose_box(scenario, options.centre_m, options.size_m);
  const Time moment = choose_moment(scenario, bare_box, options.at);
  const fs::path& output = options.common.output;
  const fs::path folder =
      (output.empty() ? fs::path("results") / scenario.name : output) / "flakes";
  require_room(options, folder);
  require_memory(options, scenario);
  io::claim_flake_folder(folder);

  simulation::Simulation simulation(scenario.layout, scenario.forcing, scenario.params,
                                    scenario.start, scenario.step);
  run_until(simulation, moment);
  const cover::Cover cover(simulation.scene(), scenario.cover);
  const cover::Meshes meshes = meshes_of(cover, take_frame(simulation, {}).sites);
  write_surface(folder / "scene.ply", cover.bare_scene());
  write_surface(folder / "snow.ply", meshes.snow);
  write_surface(folder / "ice.ply", meshes.ice);
  write_surface(folder / "water.ply", meshes.water);

  const scene::Bounds box = raised_over_snow(bare_box, simulation);
  flakes::Setting setting = simulation::flurry_in(simulation, box, bands);
  append(setting.solids, meshes.snow.mesh);
  append(setting.solids, meshes.ice.mesh);
  setting.parcels = options.parcels;
  flakes::Flakes snow(simulation.scene(), scenario.params.flakes, setting);
  snow.advance(settling_s);
  if (snow.budget().airborne_kg == 0) {
    warn(
        "no flake reaches the box, which is indoors or under cover. Move it with --centre-m, or "
        "enlarge it with --size-m.");
  }
  const auto seed = static_cast<std::uint32_t>(scenario.params.flakes.seed);
  write_shapes(options, folder, flakes::shape_library(setting.flake, seed));

  const io::FlakeView view = choose_view(scenario, simulation, box, setting.solids,
                                         snow.parcel_kg() / setting.flake.mass_kg);
  Film film(options, folder, cover.bare_scene(), meshes, view);
  for (int frame = 1; frame <= options.frames; ++frame) {
    snow.advance(1 / options.frames_per_s);
    film.add(frame, io::points_of(snow, setting.flake, seed));
  }
  film.finish();

  const io::FlakeSummary summary{
      moment, options.frames, options.frames_per_s,    scenario.layout.place, box,
      view,   setting.flake,  setting.snowfall_kg_m2s, snow.budget()};
  io::write_landed(folder / "landed.csv", simulation.scene(), snow);
  io::write_flake_summary(folder / "flakes.json", summary);
  print_summary(summary, snow, folder);
}

}  // namespace nivis::app
