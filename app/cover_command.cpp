#include <fmt/format.h>
#include <malloc.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <chrono>
#include <memory>

#include "app/commands.hpp"
#include "app/number_range.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "io/readers/mesh_reader.hpp"
#include "io/render/preview.hpp"
#include "io/writers/mesh_writer.hpp"
#include "solver/cover/dusting.hpp"
#include "solver/cover/mesh_cover.hpp"

namespace nivis::app {
namespace {

namespace fs = std::filesystem;

struct CoverOptions {
  fs::path mesh;
  fs::path output;
  fs::path dusting;
  fs::path preview;
  double depth_m = 0;
  double wetness = 0;
  std::optional<int> resolution;
  int frames = 1;
  std::string up;
  std::optional<double> scale;
  bool json = false;
  cover::Params params;
};

// Back to the input's own axes, units and position.
io::MeshPlacement placement_of(const io::MeshFile& file) {
  io::MeshPlacement placement;
  const std::array<Vec3, 3> units{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  for (std::size_t row = 0; row < 3; ++row) {
    const Vec3 axis = io::to_z_up(units[row], file.up);
    auto& to = placement.axes[row];
    to = {axis.x / file.metres_per_unit, axis.y / file.metres_per_unit,
          axis.z / file.metres_per_unit};
    placement.offset[row] = to[0] * file.origin_m[0] + to[1] * file.origin_m[1];
  }
  return placement;
}

fs::path frame_file(const CoverOptions& options, int frame) {
  if (options.frames == 1) return options.output;
  return fs::path(options.output)
      .replace_filename(fmt::format("{}_{:04}{}", options.output.stem().string(), frame,
                                    options.output.extension().string()));
}

// Only a PLY or glTF file can carry the dusting's weights.
void check_formats(const CoverOptions& options) {
  io::mesh_format(options.output);
  if (!options.dusting.empty()) {
    const std::string format = io::mesh_format(options.dusting);
    if (format == ".obj" || format == ".vdb") {
      throw InputError(options.dusting.string() +
                       " cannot hold the dusting's weights. End the name in .ply, .gltf or .glb.");
    }
  }
  if (!options.preview.empty() && CLI::detail::to_lower(options.preview.extension()) != ".png") {
    throw InputError(options.preview.string() + ": the preview is a PNG. End the name in .png.");
  }
}

void prepare_output(const fs::path& file, const fs::path& input) {
  std::error_code error;
  if (fs::equivalent(file, input, error)) {
    throw InputError(file.string() + " is the input mesh. Give the output another name.");
  }
  if (fs::is_directory(file, error)) {
    throw InputError(file.string() + " is a folder. Give the output another name.");
  }
  const fs::path folder = fs::absolute(file).parent_path();
  fs::create_directories(folder, error);
  if (error) throw InputError(file.string() + ": cannot make its folder: " + error.message());
  if (access((fs::exists(file, error) ? file : folder).c_str(), W_OK) != 0) {
    throw InputError(file.string() + " cannot be written. Choose another place.");
  }
}

void prepare_outputs(const CoverOptions& options) {
  for (int frame = 1; frame <= options.frames; ++frame) {
    const fs::path file = frame_file(options, frame);
    prepare_output(file, options.mesh);
    if (!options.dusting.empty() && fs::weakly_canonical(fs::absolute(options.dusting)) ==
                                        fs::weakly_canonical(fs::absolute(file))) {
      throw InputError(file.string() + " is named twice. Give --dusting another name.");
    }
  }
  for (const fs::path& file : {options.dusting, options.preview}) {
    if (!file.empty()) prepare_output(file, options.mesh);
  }
}

io::MeshFile read_input(const CoverOptions& options) {
  io::MeshOptions given{.up = {}, .metres_per_unit = options.scale};
  if (!options.up.empty()) given.up = options.up == "y" ? io::UpAxis::y : io::UpAxis::z;
  io::MeshFile file = io::read_mesh(options.mesh, given);
  const auto [low, high] = scene::bounds_of(file.mesh);
  const Vec3 size_m = high - low;
  note(fmt::format("{}: {:.4g} x {:.4g} x {:.4g} m with {} up (--scale and --up change these)",
                   options.mesh.string(), size_m.x, size_m.y, size_m.z,
                   file.up == io::UpAxis::y ? 'y' : 'z'));
  if (std::min(size_m.x, size_m.y) <= 0) {
    throw InputError(options.mesh.string() + " has no area seen from above. Check --up.");
  }
  if (options.depth_m > length(size_m)) warn("the snow is deeper than the mesh is large");
  return file;
}

void run_cover(const CoverOptions& options) {
  using Clock = std::chrono::steady_clock;
  // Each step frees large fields that the next can reuse; fresh pages cost more than the work.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  check_formats(options);
  const io::MeshFile file = read_input(options);
  prepare_outputs(options);
  const io::MeshPlacement placement = placement_of(file);

  Clock::time_point start = Clock::now();
  const cover::MeshCover cover(file.mesh, options.params, options.depth_m,
                               options.resolution.value_or(cover::default_resolution(
                                   file.mesh, options.params, options.depth_m)));
  std::chrono::duration<double> spent{};
  cover::FallenSnow fallen;
  for (int frame = 1; frame <= options.frames; ++frame) {
    fallen = cover.cover(options.depth_m * frame / options.frames, options.wetness);
    spent += Clock::now() - start;
    io::write_mesh(frame_file(options, frame), fallen.snow, placement);
    start = Clock::now();
  }
  const double cover_m3 = cover::volume_m3(fallen.snow.mesh);
  const std::size_t triangles = fallen.snow.mesh.triangles.size();
  if (triangles == 0) warn("no face is level enough to hold snow");
  const double cell_m = cover.grid().cell_m;
  if (io::mesh_format(options.output) == ".vdb" && options.depth_m < cell_m) {
    warn(
        fmt::format("a level set has holes in snow thinner than its voxels of about {:.2g} m. "
                    "Raise --resolution, or write a mesh.",
                    cell_m));
  }
  if (!options.dusting.empty()) {
    io::write_mesh(options.dusting, cover::dusting(file.mesh, options.params), placement);
  }
  if (!options.preview.empty()) {
    io::write_preview(options.preview, {file.mesh, {}, {{"wood"}}},
                      {std::move(fallen.snow), {}, {}}, {.view = {}, .plinth = false});
  }
  fmt::print(
      fmt::runtime(options.json ? "{{\"fallen_m3\": {}, \"cover_m3\": {}, \"seconds\": {}, "
                                  "\"cells\": [{}, {}], \"triangles\": {}}}\n"
                                : "{:.5g} m3 fell and {:.5g} m3 lies; {:.3f} s for {} x {} cells "
                                  "and {} triangles\n"),
      fallen.fallen_m3, cover_m3, spent.count(), cover.grid().nx, cover.grid().ny, triangles);
}

}  // namespace

void add_cover_command(CLI::App& program) {
  const auto options = std::make_shared<CoverOptions>();
  CLI::App& command = *program.add_subcommand("cover", "Lay an even snowfall on a mesh");
  command.add_option("MESH", options->mesh, "OBJ, STL, PLY, glTF or FBX")->required();
  command.add_option("--depth-m", options->depth_m, "Depth of snow on open, level ground")
      ->required()
      ->check(within(1e-6, 1000));
  command.add_option("--output", options->output, "A .ply, .obj, .gltf, .glb or .vdb file")
      ->required();
  command.add_option("--resolution", options->resolution, "Cells along the longer side")
      ->check(CLI::Range(4, 8192));
  command.add_option("--wetness", options->wetness, "Liquid share of the snow's mass")
      ->check(within(0, 1));
  command.add_option("--frames", options->frames, "Write the cover growing, in numbered files")
      ->check(CLI::Range(1, 9999));
  command.add_option("--dusting", options->dusting, "Also write a coat for the steep faces");
  command.add_option("--preview", options->preview, "Also write a PNG picture");
  command.add_option("--up", options->up, "The file's upward axis")
      ->transform(CLI::IsMember({"y", "z"}, CLI::ignore_case));
  command.add_option("--scale", options->scale, "Metres in one of the file's units")
      ->check(within(1e-9, 1e6));
  command.add_flag("--json", options->json, "Print the result as JSON");
  add_threads_option(command);
  options->params.visit([&](auto& value, const Param& param) {
    // The two cell sizes are a run's; here --resolution sets the detail.
    if (param.key.ends_with("_cell_m")) return;
    std::string name = "--" + std::string(param.key);
    std::ranges::replace(name, '_', '-');
    command.add_option(name, value, std::string(param.meaning))
        ->check(within(param.range.least, param.range.most));
  });
  command.callback([options] { run_cover(*options); });
}

}  // namespace nivis::app
