#include "io/writers/flake_files.hpp"

#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <numeric>
#include <regex>

#include "core/error.hpp"
#include "io/writers/base64.hpp"
#include "io/writers/files.hpp"
#include "solver/flakes/shapes.hpp"
#include "solver/grid/loops.hpp"

namespace nivis::io {
namespace {

namespace fs = std::filesystem;

static_assert(std::endian::native == std::endian::little &&
              sizeof(FlakePoint) == 14 * sizeof(float));

template <class T>
void append_bytes(std::string& bytes, std::span<const T> values) {
  bytes.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
}

// In base64, led by its length. Raw arrays after the text would be smaller, but ParaView 5.11
// cannot read those with a current Expat.
template <class T>
std::string vtk_array(std::string_view name, std::string_view type, const std::vector<T>& values) {
  constexpr std::size_t component_bytes = 4;
  std::string bytes;
  append_bytes<std::uint64_t>(bytes, std::array<std::uint64_t, 1>{values.size() * sizeof(T)});
  append_bytes<T>(bytes, values);
  return fmt::format(
      R"(<DataArray Name="{}" type="{}" NumberOfComponents="{}" format="binary">{}</DataArray>)"
      "\n",
      name, type, sizeof(T) / component_bytes, base64(bytes));
}

std::array<float, 3> as_array(Vec3 vector) { return {vector.x, vector.y, vector.z}; }

}  // namespace

std::vector<FlakePoint> points_of(const flakes::Flakes& snow, const flakes::Flake& flake,
                                  std::uint32_t seed) {
  const std::vector<flakes::Parcel> parcels = snow.parcels();
  const auto flakes_in_whole = static_cast<float>(snow.parcel_kg() / flake.mass_kg);
  std::vector<FlakePoint> points(parcels.size());
  for_each_range(count_of(parcels), loop_block, [&](Index begin, Index end) {
    for (Index n = begin; n < end; ++n) {
      const flakes::Parcel& parcel = parcels[n];
      points[n] = {parcel.position_m,
                   parcel.velocity_m_s,
                   flakes::tumble(parcel.id, static_cast<float>(snow.time_s()), seed),
                   parcel.size_m,
                   parcel.share * flakes_in_whole,
                   static_cast<std::int32_t>(parcel.id % flakes::shape_count),
                   static_cast<std::int32_t>(parcel.id)};
    }
  });
  return points;
}

void write_points_ply(const fs::path& file, std::span<const FlakePoint> points) {
  std::string bytes =
      fmt::format("ply\nformat binary_little_endian 1.0\nelement vertex {}\n", points.size());
  for (const char* name : {"x", "y", "z", "vx", "vy", "vz", "orient_x", "orient_y", "orient_z",
                           "orient_w", "size_m", "flakes"}) {
    bytes += fmt::format("property float {}\n", name);
  }
  bytes += "property int shape\nproperty int id\nend_header\n";
  append_bytes(bytes, points);
  write_text(file, bytes);
}

void write_points_vtp(const fs::path& file, std::span<const FlakePoint> points) {
  const auto add = [&](std::string_view name, std::string_view type, auto of) {
    std::vector<std::decay_t<std::invoke_result_t<decltype(of), const FlakePoint&>>> values;
    values.reserve(points.size());
    for (const FlakePoint& point : points) values.push_back(std::invoke(of, point));
    return vtk_array(name, type, values);
  };
  std::string text = fmt::format(
      R"(<VTKFile type="PolyData" version="1.0" byte_order="LittleEndian" header_type="UInt64">)"
      "\n<PolyData><Piece NumberOfPoints=\"{}\" NumberOfVerts=\"1\">\n<Points>\n",
      points.size());
  text += add("position_m", "Float32", &FlakePoint::position_m);
  text += "</Points>\n<PointData>\n";
  text += add("velocity_m_s", "Float32", &FlakePoint::velocity_m_s);
  text +=
      add("orientation", "Float32", [](const FlakePoint& point) {  // VTK puts the real part first
        const auto [imaginary, real] = point.orientation;
        return std::array{real, imaginary.x, imaginary.y, imaginary.z};
      });
  text += add("size_m", "Float32", &FlakePoint::size_m);
  text += add("flakes", "Float32", &FlakePoint::flakes);
  text += add("shape", "Int32", &FlakePoint::shape);
  text += add("id", "Int32", &FlakePoint::id);

  // ParaView draws only points that belong to a cell.
  std::vector<std::int32_t> all(points.size());
  std::iota(all.begin(), all.end(), 0);
  text += "</PointData>\n<Verts>\n" + vtk_array("connectivity", "Int32", all);
  text += vtk_array("offsets", "Int32", std::vector{count_of(all)});
  text += "</Verts>\n</Piece></PolyData>\n</VTKFile>\n";
  write_text(file, text);
}

void write_points_pvd(const fs::path& file, int frames, double frames_per_s) {
  std::string text = "<VTKFile type=\"Collection\" version=\"1.0\"><Collection>\n";
  for (int frame = 0; frame < frames; ++frame) {
    text += fmt::format("<DataSet timestep=\"{}\" file=\"{}\"/>\n", frame / frames_per_s,
                        numbered("points", frame + 1, "vtp"));
  }
  write_text(file, text + "</Collection></VTKFile>\n");
}

void write_landed(const fs::path& file, const scene::Scene& scene, const flakes::Flakes& snow) {
  std::string text = "x_m,y_m,z_m,landed_kg\n";
  for (Index site = 0; site < scene.site_count(); ++site) {
    if (snow.landed_kg(site) == 0) continue;
    const auto [x_m, y_m, z_m] = scene.surfaces.position_m[site];
    text += fmt::format("{},{},{},{}\n", x_m, y_m, z_m, snow.landed_kg(site));
  }
  write_text(file, text);
}

void write_flake_summary(const fs::path& file, const FlakeSummary& summary) {
  const flakes::Flake& flake = summary.flake;
  const flakes::Budget& budget = summary.budget;
  const nlohmann::ordered_json json{
      {"format_version", format_version},
      {"time", to_iso8601(summary.time)},
      {"frames", summary.frames},
      {"frames_per_s", summary.frames_per_s},
      {"origin_m", {summary.place.origin_x_m, summary.place.origin_y_m, 0.0}},
      {"box", {{"low_m", as_array(summary.box.low_m)}, {"high_m", as_array(summary.box.high_m)}}},
      {"view",
       {{"eye_m", as_array(summary.view.eye_m)},
        {"target_m", as_array(summary.view.target_m)},
        {"width_deg", summary.view.width_deg},
        {"enlargement", summary.view.enlargement}}},
      {"snowfall_mm_h", 3600 * summary.snowfall_kg_m2s},
      {"crystal",
       {{"habit", name_of(flake.crystal.habit())},
        {"mass_kg", flake.crystal.mass_kg},
        {"size_m", flake.crystal.size_m()},
        {"fall_speed_m_s", flake.crystal.fall_speed_m_s}}},
      {"flake",
       {{"wet", flake.wet},
        {"mass_kg", flake.mass_kg},
        {"size_m", flake.size_m},
        {"fall_speed_m_s", flake.fall_speed_m_s}}},
      {"budget",
       {{"released_kg", budget.released_kg},
        {"landed_kg", budget.landed_kg},
        {"airborne_kg", budget.airborne_kg},
        {"gone_kg", budget.gone_kg}}}};
  write_text(file, json.dump(2) + "\n");
}

void claim_flake_folder(const fs::path& folder) {
  const std::regex own_name(
      R"(points_\d{4,}\.(ply|vtp)|(scene|snow|ice|water|shape_\d{4})\.ply|points\.pvd|landed\.csv|)"
      R"(flakes\.json|(preview|turntable)\.webp)");
  const fs::path marker = folder / ".nivis-flakes";
  std::error_code error;
  fs::create_directories(folder, error);
  std::vector<fs::path> earlier;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    if (std::regex_match(entry.path().filename().string(), own_name)) earlier.push_back(entry);
  }
  if (!earlier.empty() && !fs::exists(marker)) {
    throw InputError(
        fmt::format("{} is not from nivis flakes, which would replace it.\n"
                    "Move it, or choose another folder with --output.",
                    earlier.front().string()));
  }
  if (!std::ofstream(marker)) {
    throw InputError(
        fmt::format("cannot write to {}.\nChoose another folder with --output.", folder.string()));
  }
  for (const fs::path& file : earlier) fs::remove(file);
}

}  // namespace nivis::io
