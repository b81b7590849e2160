#include "io/scenario/loose_files.hpp"

#include "io/scenario/site.hpp"
#include "io/scenario/terrain.hpp"

namespace nivis::io {
namespace {

Section told(const std::vector<std::string>& overrides) {
  Section root({}, overrides);
  root.allow({"weather", "site", "terrain", "object", "time", "grid", "lake"});
  check_terrain_keys(root.table("terrain"));
  root.table("object").allow({"up", "scale", "position_m", "latitude", "longitude", "material"});
  return root;
}

}  // namespace

WeatherRecord load_weather(const std::vector<std::filesystem::path>& files,
                           const std::vector<std::string>& overrides) {
  const Section root = told(overrides);
  const Section table = root.table("weather");
  weather::Params params;
  WeatherOptions options = read_weather_options(table, params);
  options.longitude_latitude_deg = known_place(root, {});
  WeatherRecord record = read_weather(files, options);
  for (const auto& about : weather::quantities)
    check_values(record, about.quantity, 0, record.times.size());
  return record;
}

Raster load_raster(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
  return {file, read_raster_options(told(overrides).table("terrain"))};
}

MeshFile load_mesh(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
  const Section root = told(overrides);
  return read_mesh(file, read_mesh_options(root.table(root.has("object") ? "object" : "terrain")));
}

std::array<std::optional<double>, 2> place_of(const Raster& raster,
                                              const std::vector<std::string>& overrides) {
  if (raster.crs().empty()) {
    const Section site = told(overrides).table("site");
    return {site.number("longitude", {-180, 360}), site.number("latitude", {-90, 90})};
  }
  const auto [longitude, latitude] =
      reprojected(raster.extent_m().centre(), raster.crs(), longitude_latitude_crs());
  return {longitude, latitude};
}

}  // namespace nivis::io
