#include "app/run_frames.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/report/report.hpp"
#include "io/writers/files.hpp"
#include "io/writers/geotiff.hpp"
#include "io/writers/mesh_writer.hpp"
#include "io/writers/tables.hpp"
#include "io/writers/vdb.hpp"
#include "solver/grid/threads.hpp"

namespace nivis::app {
namespace {

using simulation::Frame;
using simulation::site_fields;

void check_finite(const scene::Scene& scene, const Frame& frame) {
  for (std::size_t f = 0; f < frame.sites.size(); ++f) {
    const Field<float>& values = frame.sites[f];
    const auto bad = std::ranges::find_if(values, [](float x) { return !std::isfinite(x); });
    if (bad == values.end()) continue;
    const Vec3 at_m = scene.surfaces.position_m[bad - values.begin()];
    throw std::runtime_error(
        fmt::format("{} is not finite at ({:.2f}, {:.2f}, {:.2f}) at {}",
                    site_fields()[f].quantity.name, at_m.x + scene.layout.place.origin_x_m,
                    at_m.y + scene.layout.place.origin_y_m, at_m.z, to_iso8601(frame.time)));
  }
}

}  // namespace

bool wants_format(const io::Scenario& scenario, std::string_view format) {
  return std::ranges::count(scenario.output.formats, format) > 0;
}

simulation::Selection selection_for(const io::Scenario& scenario, const scene::Layout& layout) {
  auto selection =
      simulation::select_fields(layout, scenario.output.fields, scenario.output.voxel_m);
  if (!wants_format(scenario, "hdf5") && !wants_format(scenario, "vdb")) selection.volumes.clear();
  return selection;
}

FrameWriter::FrameWriter(const io::Scenario& scenario, const scene::Scene& scene,
                         const io::RunFolder& folder)
    : scenario_(scenario),
      scene_(scene),
      folder_(folder),
      selection_(selection_for(scenario, scene.layout)),
      maps_alone_{selection_.maps, {}, {}, {}},
      layout_{scenario.name, scenario.start, scene,
              wants_format(scenario, "hdf5") ? selection_ : maps_alone_},
      pictures_(scenario, scene, folder) {}

void FrameWriter::write(const simulation::Simulation& simulation) {
  Frame frame = take_frame(simulation, selection_);
  check_finite(scene_, frame);
  wait();
  latest_ = std::move(frame);
  if (thread_count() == 1) return write_files(latest_);
  writing_ = std::async(std::launch::async, [this] { write_files(latest_); });
}

void FrameWriter::wait() {
  if (writing_.valid()) writing_.get();
}

bool FrameWriter::stores_fields() const {
  return wants_format(scenario_, "hdf5") ||
         (wants_format(scenario_, "report") && scene_.column_count() > 1);
}

void FrameWriter::write_files(const Frame& frame) {
  const int number = count_of(times_) + 1;
  if (stores_fields()) io::write_fields_frame(folder_.part(number), layout_, frame);
  if (wants_format(scenario_, "vdb") && !selection_.volumes.empty()) {
    io::write_vdb(folder_ / "vdb" / io::numbered("frame", number, "vdb"), scene_.layout.place,
                  selection_, frame);
  }
  if (wants_format(scenario_, "geotiff")) write_rasters(frame, number);
  if (wants_format(scenario_, "mesh") || wants_format(scenario_, "animation")) {
    const cover::Meshes meshes = meshes_of(cover(), frame.sites);
    if (wants_format(scenario_, "mesh")) write_meshes(frame, meshes, number);
    if (wants_format(scenario_, "animation")) {
      pictures_.write_animation_frame(cover().bare_scene(), meshes, frame.time, number);
    }
  }
  if (wants_format(scenario_, "png")) pictures_.consider(frame);
  times_.push_back(frame.time);
  // Rewriting a list that grows for every frame would cost their number squared.
  constexpr int listed_at_once = 1000;
  if (number <= listed_at_once) io::write_csv(folder_ / "frames.csv", io::frames_table(times_));
}

void FrameWriter::write_rasters(const Frame& frame, int number) const {
  for (const Index f : selection_.rasters) {
    const simulation::SiteField& field = site_fields()[f];
    const simulation::Quantity& quantity = field.quantity;
    io::write_geotiff(folder_ / "raster" / io::numbered(quantity.stem, number, "tif"),
                      scene_.grid(), scene_.layout.place,
                      {std::string(quantity.unit),
                       {fmt::format("{} at {}", quantity.name, to_iso8601(frame.time))},
                       map_of(scene_, field.extent, frame.sites[f])});
  }
}

const cover::Cover& FrameWriter::cover() {
  if (!cover_) cover_.emplace(scene_, scenario_.cover);
  return *cover_;
}

void FrameWriter::write_meshes(const Frame& frame, const cover::Meshes& meshes, int number) {
  const scene::Place& place = scene_.layout.place;
  const auto save = [&](const std::string& name, const cover::Surface& surface) {
    io::write_whole(folder_ / "mesh" / name, [&](const std::filesystem::path& unfinished) {
      io::write_mesh(unfinished, surface, {.offset = {place.origin_x_m, place.origin_y_m, 0}});
    });
  };
  if (number == 1) save("scene.ply", cover().bare_scene());
  save(io::numbered("snow", number, "ply"), meshes.snow);
  const cover::Surface dusting = cover().dusting(frame.on_sites("snow_depth_m"));
  if (!dusting.empty()) save(io::numbered("dusting", number, "ply"), dusting);
  if (scene_.layout.lakes.empty()) return;
  save(io::numbered("ice", number, "ply"), meshes.ice);
  save(io::numbered("water", number, "ply"), meshes.water);
}

void FrameWriter::write_preview() {
  if (wants_format(scenario_, "png") && !times_.empty()) pictures_.write_previews(cover());
  if (wants_format(scenario_, "animation")) pictures_.join_animation(count_of(times_));
}

void FrameWriter::join(const simulation::Seasons& seasons) {
  wait();
  io::write_csv(folder_ / "frames.csv", io::frames_table(times_));
  if (stores_fields() && !times_.empty()) {
    std::vector<io::FramePart> parts;
    parts.reserve(times_.size());
    for (const Time time : times_) parts.push_back({time, folder_.part(count_of(parts) + 1)});
    const bool in_full = wants_format(scenario_, "hdf5");
    io::join_fields(folder_ / (in_full ? "fields.h5" : io::report_maps_name), layout_, parts,
                    seasons);
    if (in_full) io::write_xdmf(folder_ / "fields.xmf2", layout_, times_);
    folder_.remove_parts();
  }
  if (!wants_format(scenario_, "geotiff")) return;
  for (const simulation::SeasonMap& map : seasons.maps) {
    io::RasterBands bands{seasons.unit_of(map), {}, map.values};
    for (const int winter : seasons.winters) {
      bands.descriptions.push_back(fmt::format(
          "{} in {}", map.quantity.name, simulation::winter_name(winter, scene_.layout.place)));
    }
    io::write_geotiff(folder_ / fmt::format("raster/{}.tif", map.quantity.stem), scene_.grid(),
                      scene_.layout.place, bands);
  }
}

void FrameWriter::archive(Archive& archive) {
  archive.keep("frames/times", times_);
  pictures_.archive(archive);
}

}  // namespace nivis::app
