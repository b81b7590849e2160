#include "app/run_pictures.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/writers/files.hpp"
#include "solver/simulation/season.hpp"

namespace nivis::app {
namespace {

namespace fs = std::filesystem;
using simulation::site_field_index;
using simulation::site_fields;

void save(const fs::path& file, const io::Image& image) {
  io::write_whole(file, [&](const fs::path& unfinished) { io::write_png(unfinished, image); });
}

io::Image dated(io::Image image, Time time) {
  const std::string text = to_iso8601(time);
  add_label(image, fmt::format("{} {} UTC", text.substr(0, 10), text.substr(11, 5)), 0, 0);
  return image;
}

}  // namespace

cover::Meshes meshes_of(const cover::Cover& cover, const simulation::SiteValues& sites) {
  Field<float> temperature_K = sites[site_field_index("surface_temperature_C")];
  for (float& temperature : temperature_K) temperature += static_cast<float>(melting_point_K);
  return cover.meshes({sites[site_field_index("snow_depth_m")],
                       sites[site_field_index("snow_wetness")], temperature_K,
                       sites[site_field_index("ice_thickness_m")]});
}

Pictures::Pictures(const io::Scenario& scenario, const scene::Scene& scene,
                   const io::RunFolder& folder)
    : scenario_(scenario), scene_(scene), folder_(folder) {
  chosen_.sites.resize(site_fields().size());
}

// The picture tells most with much snow, and some bare ground or open water beside it.
void Pictures::consider(const simulation::Frame& frame) {
  constexpr double best_bare_share = 0.2;
  const Field<float>& depth_m = frame.on_sites("snow_depth_m");
  const double bare =
      static_cast<double>(std::ranges::count_if(
          scene_.top_site,
          [&](Index site) { return depth_m[site] < simulation::least_snow_cover_m; })) /
      scene_.column_count();
  const double merit =
      simulation::mean_over(scene_.top_site, depth_m) * (1 + std::min(bare / best_bare_share, 1.0));
  if (merit < merit_) return;
  merit_ = merit;
  chosen_ = {frame.time, frame.sites, frame.surfaces_K, {}};
}

io::PreviewSetting Pictures::setting() const {
  const scene::Place& place = scene_.layout.place;
  io::PreviewSetting setting{scenario_.view, place.origin_x_m, place.origin_y_m};
  if (place.latitude_deg < 0) setting.towards_sun.y *= -1;
  return setting;
}

void Pictures::write_previews(const cover::Cover& cover) const {
  const io::Studio studio(cover.bare_scene(), meshes_of(cover, chosen_.sites), setting());
  save(folder_ / "preview.png", studio.photograph());
  const io::SurfaceTemperatures surfaces{scene_, chosen_.surfaces_K,
                                         chosen_.on_sites("snow_depth_m")};
  save(folder_ / "thermal.png", dated(studio.thermogram(surfaces), chosen_.time));
}

fs::path Pictures::animation_frame(int number) const {
  return folder_ / "animation" / io::numbered("frame", number, "png");
}

void Pictures::write_animation_frame(const cover::Surface& bare_scene, const cover::Meshes& meshes,
                                     Time time, int number) const {
  const io::Studio studio(bare_scene, meshes, setting());
  save(animation_frame(number), dated(studio.photograph(), time));
}

void Pictures::join_animation(int frames) const {
  std::vector<fs::path> files;
  for (int number = 1; number <= frames; ++number) {
    if (fs::exists(animation_frame(number))) files.push_back(animation_frame(number));
  }
  if (files.empty()) return;
  io::write_whole(folder_ / "animation.webp",
                  [&](const fs::path& unfinished) { io::write_animation(unfinished, files); });
}

void Pictures::archive(Archive& archive) {
  archive.keep("frames/preview_merit", merit_);
  archive.keep("frames/preview_time", chosen_.time);
  archive.keep("frames/preview_surfaces_K", chosen_.surfaces_K);
  for (std::size_t f = 0; f < chosen_.sites.size(); ++f) {
    archive.keep(fmt::format("frames/preview/{}", site_fields()[f].quantity.name),
                 chosen_.sites[f]);
  }
}

}  // namespace nivis::app
