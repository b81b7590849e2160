#include "io/scenario/draft.hpp"

#include <fmt/format.h>

#include <cmath>
#include <list>

#include "io/readers/file_kind.hpp"
#include "io/readers/outline.hpp"
#include "io/readers/table.hpp"
#include "io/scenario/draft_block.hpp"
#include "io/scenario/ground.hpp"
#include "io/scenario/loose_files.hpp"
#include "io/scenario/record_series.hpp"
#include "weather/air.hpp"

namespace nivis::io {
namespace {

namespace fs = std::filesystem;
using weather::Quantity;
using Block = DraftBlock;

// What `load` gives as things stand, or else with stand-ins for what the file does not say.
template <class Load, class File>
auto load_somehow(Load load, const File& file, Keys overrides, const Keys& stand_ins,
                  bool& stood_in) {
  try {
    return load(file, overrides);
  } catch (const InputError&) {
    stood_in = true;
    overrides.insert(overrides.begin(), stand_ins.begin(), stand_ins.end());
    return load(file, overrides);
  }
}

class Drafter {
 public:
  Drafter(Keys overrides, fs::path folder)
      : overrides_(std::move(overrides)), folder_(std::move(folder)) {
    for (const auto* name : {"site", "time", "terrain", "grid", "weather"})
      blocks_.push_back({name});
  }

  void add(const fs::path& file);
  Draft finish();

 private:
  Block& block(const std::string& name, bool is_entry = false);
  Block& new_entry(const std::string& name) { return blocks_.emplace_back(Block{name, true}); }
  void put_file(Block& into, const std::string& key, const fs::path& file,
                const std::string& comment) const;
  [[nodiscard]] std::string path_text(const fs::path& file) const;
  void add_raster(const fs::path& file);
  void add_mesh(const fs::path& file);
  void add_text(const fs::path& file);
  void describe_record();
  void find_elevation();
  void avoid_gaps(bool lacks_zone);
  void make_up_weather();
  void ask_for_place();
  void complete_entries();
  void write_overrides();
  [[nodiscard]] bool has(const std::string& name) const {
    return std::ranges::find(blocks_, name, &Block::name) != blocks_.end();
  }
  [[nodiscard]] bool has_scenery() { return block("terrain").has("file") || has("object"); }

  Keys overrides_;
  fs::path folder_;
  std::list<Block> blocks_;
  std::vector<fs::path> weather_files_;
  std::optional<Raster> raster_;
  std::optional<MapPoint> place_;  // longitude and latitude, where a map says them
  std::optional<WeatherRecord> record_;
};

Block& Drafter::block(const std::string& name, bool is_entry) {
  const auto found = std::ranges::find(blocks_, name, &Block::name);
  return found == blocks_.end() ? blocks_.emplace_back(Block{name, is_entry}) : *found;
}

void Drafter::put_file(Block& into, const std::string& key, const fs::path& file,
                       const std::string& comment) const {
  if (into.has(key))
    throw InputError(
        fmt::format("{}: a scenario has one {}.{}, and this is the second. Leave one out.",
                    file.string(), into.name, key));
  into.put(key, path_text(file), comment);
}

std::string Drafter::path_text(const fs::path& file) const {
  return toml_string(
      (folder_.empty() ? fs::weakly_canonical(fs::absolute(file)) : fs::proximate(file, folder_))
          .string());
}

void Drafter::add_raster(const fs::path& file) {
  Block& terrain = block("terrain");
  bool is_picture = false;
  raster_ = load_somehow(load_raster, file, overrides_, {"terrain.size_m=[1000,1000]"}, is_picture);
  put_file(terrain, "file", file,
           fmt::format("{} x {} cells", raster_->columns(), raster_->rows()));
  if (is_picture) {
    terrain.ask("size_m", "[1000, 1000]", "the ground that the picture covers");
    terrain.ask("height_range_m", "[0, 500]", "the heights of black and white");
    return;
  }
  if (!raster_->crs().empty())
    place_ = reprojected(raster_->extent_m().centre(), raster_->crs(), longitude_latitude_crs());
  if (is_in_feet(raster_->own_crs()) && !raster_->states_height_unit())
    terrain.ask("height_unit", "\"ft\"", "or \"m\"");
  constexpr double quick_columns = 100'000;
  const double quick_cell_m =
      std::sqrt(raster_->extent_m().width() * raster_->extent_m().height() / quick_columns);
  if (quick_cell_m > 1.2 * raster_->cell_m()) {
    block("grid").put(
        "cell_m", fmt::format("{}", round_length(quick_cell_m)),
        fmt::format("for a quick first run; the terrain has {:.4g}", raster_->cell_m()));
  }
}

void Drafter::add_mesh(const fs::path& file) {
  const MeshFile source = load_mesh(file, overrides_);
  const auto [low, high] = scene::bounds_of(source.mesh);
  const Vec3 size = high - low;
  const bool is_land = std::min(size.x, size.y) > 200 && size.z < 0.4F * std::min(size.x, size.y) &&
                       !block("terrain").has("file");
  Block& into = is_land ? block("terrain") : new_entry("object");
  put_file(into, "file", file, fmt::format("{:.4g} x {:.4g} x {:.4g} m", size.x, size.y, size.z));
  into.put("up", source.up == UpAxis::y ? "\"y\"" : "\"z\"",
           source.up_inferred ? "judged from its shape" : "");
  into.put("scale", fmt::format("{}", source.metres_per_unit), "metres in one unit of the file");
  if (!is_land) into.put("material", "\"concrete\"", "docs/parameters.md lists the others");
}

void Drafter::add_text(const fs::path& file) {
  switch (table_kind_of(file)) {
    case TableKind::hypsography:
      return put_file(block("lake", true), "hypsography", file, "");
    case TableKind::soundings:
      return put_file(block("lake", true), "soundings", file, "");
    case TableKind::water_profile:
      if (Table(file, "table", {"depth_m", "depth"}).find("date")) {
        put_file(new_entry("observations"), "file", file, "the run is scored against these");
      }
      return put_file(block("lake", true), "profile", file,
                      "the profile nearest the start is used");
    case TableKind::observations:
      return put_file(new_entry("observations"), "file", file, "the run is scored against these");
    case TableKind::weather:
      weather_files_.push_back(file);
  }
}

void Drafter::add(const fs::path& file) {
  switch (kind_of(file)) {
    case FileKind::scenario:
      throw InputError(file.string() + ": this is a scenario already. Run it with `nivis run`.");
    case FileKind::mesh:
      return add_mesh(file);
    case FileKind::raster:
      return add_raster(file);
    case FileKind::outline:
      if (const Outline shore = read_outline(file); !shore.crs.empty()) {
        place_ = reprojected(shore.box().centre(), shore.crs, longitude_latitude_crs());
      }
      return put_file(block("lake", true), "shoreline", file,
                      "if it outlines a basin, make it terrain.mask instead");
    case FileKind::text:
      return add_text(file);
    case FileKind::netcdf:
      weather_files_.push_back(file);
  }
}

void Drafter::describe_record() {
  Block& weather = block("weather");
  Keys paths;
  for (const fs::path& file : weather_files_) paths.push_back(path_text(file));
  weather.put("file", paths.size() == 1 ? paths[0] : fmt::format("[{}]", fmt::join(paths, ", ")));
  if (place_) {
    const auto [longitude, latitude] = *place_;
    overrides_.insert(overrides_.begin(), {fmt::format("site.longitude={:.5f}", longitude),
                                           fmt::format("site.latitude={:.5f}", latitude)});
  }
  const bool has_place = Section({}, overrides_).table("site").has("latitude");
  if (kind_of(weather_files_[0]) == FileKind::netcdf && !has_place)
    return;  // no cell can be picked yet
  bool lacks_zone = false;
  record_ =
      load_somehow(load_weather, weather_files_, overrides_, {"weather.time_zone=UTC"}, lacks_zone);
  weather.lines.front().comment =
      fmt::format("{}, {} to {}; all of it runs unless [time] has a start or an end",
                  record_->format, to_iso8601(record_->times.front()).substr(0, 10),
                  to_iso8601(record_->times.back()).substr(0, 10));
  if (lacks_zone) weather.ask("time_zone", "\"+01:00\"", "of the file's clock");
  if (!record_->stamp)
    weather.ask("stamp", "\"start\"", "or \"end\": which end of its day a row's time marks");
  const auto ask_for = [&](Quantity quantity, const std::string& example) {
    if (!record_->has(quantity))
      weather.ask(std::string(info(quantity).key), example, "the file has none");
  };
  ask_for(Quantity::air_temperature, "-5");
  ask_for(Quantity::wind_speed, "3");
  if (!record_->has(Quantity::rainfall) && !record_->has(Quantity::snowfall))
    ask_for(Quantity::precipitation, "0");
  if (has_scenery()) ask_for(Quantity::wind_direction, "270");
  weather.put("wind_height_m", "10", "check these two against the station");
  weather.put("temperature_height_m", "2");

  // A station that stands on a terrain without a coordinate system tells which one it has.
  if (raster_ && raster_->crs().empty() && record_->position_m) {
    const auto [x_m, y_m] = *record_->position_m;
    const MapBox& box = raster_->extent_m();
    if (x_m > box.west && x_m < box.east && y_m > box.south && y_m < box.north) {
      block("terrain").put("crs", toml_string(record_->position_crs),
                           "the station's, which stands on this terrain");
    }
  }
  if (!record_->elevation_m) find_elevation();
  avoid_gaps(lacks_zone);
}

void Drafter::avoid_gaps(bool lacks_zone) {
  using namespace std::chrono_literals;
  const Section told({}, overrides_);
  if (told.table("time").has("start") || told.table("time").has("end") ||
      told.table("weather").has("max_gap") || record_->typical_year || !record_->stamp)
    return;
  std::vector needed{Quantity::air_temperature, Quantity::wind_speed, Quantity::precipitation,
                     Quantity::relative_humidity, Quantity::dew_point};
  std::erase_if(needed, [&](Quantity quantity) {
    return !record_->has(quantity) || told.table("weather").has(std::string(info(quantity).key));
  });
  const auto clear = longest_clear_period(*record_, needed);
  if (!clear || clear->end - clear->start < 1h) return;
  // Until the zone is known, the times are those of the file's own clock.
  const auto text = [&](Time time) { return to_iso8601(time).substr(0, lacks_zone ? 19 : 20); };
  block("time").put("start", text(clear->start), "the record's longest stretch without a long gap");
  block("time").put("end", text(clear->start +
                                std::chrono::floor<std::chrono::hours>(clear->end - clear->start)));
}

// Nobody knows the height of a reanalysis cell by heart, but its pressure tells it.
void Drafter::find_elevation() {
  Block& into = block(block("terrain").has("file") ? "weather" : "site");
  if (!record_->has(Quantity::pressure)) return into.ask("elevation_m", "1500", "of the station");
  const double mean_Pa =
      *mean_of(*record_, Quantity::pressure, {record_->times.front(), record_->times.back()});
  into.put("elevation_m",
           fmt::format("{}", 10 * std::lround(weather::standard_elevation_m(mean_Pa) / 10)),
           "from the record's mean pressure, to 100 m or so: correct it if you know it");
}

void Drafter::make_up_weather() {
  const bool southern = place_ && (*place_)[1] < 0;
  block("time").put("start", southern ? "2025-07-15T00:00:00Z" : "2025-01-15T00:00:00Z");
  block("time").put("end", southern ? "2025-07-18T00:00:00Z" : "2025-01-18T00:00:00Z");
  Block& weather = block("weather");
  weather.put("air_temperature_C", "-6",
              "a made-up storm: change it, or give a record as file = \"...\"");
  weather.put("relative_humidity_pct", "90");
  weather.put("wind_speed_m_s", "7");
  weather.put("wind_direction_deg", "270", "where it comes from");
  weather.put("snowfall_mm_h", "[[0, 1], [47, 1], [48, 0]]",
              "[hours from the start, water equivalent]");
  weather.put("cloud_cover", "1");
  if (!block("terrain").has("file")) return;
  const auto height_m = [&] {
    const RasterValues values = raster_->survey();
    return 0.5 * (values.least + values.most);
  };
  if (raster_ && !block("terrain").has("size_m")) {
    weather.put("elevation_m", fmt::format("{:.0f}", height_m()), "where these values hold");
  } else {
    weather.ask("elevation_m", "1500", "where these values hold");
  }
}

void Drafter::ask_for_place() {
  const bool placed = place_ || block("terrain").has("crs") || (record_ && record_->latitude_deg);
  Block& site = block("site");
  if (!placed && weather_files_.empty()) {
    site.put("latitude", "47", "made up, like the weather");
    site.put("longitude", "0");
  } else if (!placed) {
    site.ask("latitude", "46.8", "degrees north");
    site.ask("longitude", "9.8", "degrees east");
  }
  if (!block("terrain").has("file") && weather_files_.empty())
    site.put("elevation_m", "0", "above the sea: change it");
}

void Drafter::complete_entries() {
  const bool on_terrain = block("terrain").has("file");
  const bool several = std::ranges::count(blocks_, "object", &Block::name) > 1;
  for (Block& entry : blocks_) {
    if (entry.name == "object" && on_terrain)
      entry.ask("position_m", "[0, 0]", "in the terrain's coordinates; or latitude and longitude");
    if (entry.name == "object" && !on_terrain && !several)
      entry.put("position_m", "[0, 0]",
                "its lowest point meets the ground, unless base_m says another");
    if (entry.name == "observations" && has("lake")) entry.put("probe", "\"deepest\"");
  }
  if (!has("lake")) return;
  Block& lake = block("lake");
  if (!lake.has("hypsography") && !lake.has("soundings"))
    lake.ask("depth_m", "10", "or a hypsography, a bathymetry or soundings");
  if (!lake.has("shoreline") && on_terrain && !lake.has("soundings"))
    lake.ask("position_m", "[0, 0]", "a point in the lake");
  if (!lake.has("shoreline") && !on_terrain && !lake.has("hypsography"))
    lake.ask("shoreline", "\"shore.geojson\"", "or area_m2");
  if (!lake.has("profile")) lake.put("temperature_C", "4", "at the start");
  Block& probe = new_entry("probe");
  probe.put("name", "\"deepest\"");
  probe.put("at", "\"deepest\"");
}

void Drafter::write_overrides() {
  const Section told({}, overrides_);
  for (const std::string& name : told.keys()) {
    const Section table = told.table(name);
    for (const std::string& key : table.keys()) block(name).put(key, table.value_as_toml(key));
  }
}

Draft Drafter::finish() {
  if (weather_files_.empty()) {
    make_up_weather();
  } else {
    describe_record();
  }
  ask_for_place();
  complete_entries();
  block("time").put("step", "\"1 h\"");
  write_overrides();

  Draft draft{
      "# Check it with `nivis inspect`, and run it with `nivis run`. docs/scenario.md has every "
      "key.\n",
      {}};
  for (const Block& part : blocks_) {
    if (part.lines.empty()) continue;
    draft.toml += part.is_entry ? "\n[[" + part.name + "]]\n" : "\n[" + part.name + "]\n";
    for (const auto& [key, value, comment, needed] : part.lines) {
      if (needed) draft.needed.push_back(part.name + "." + key);
      draft.toml +=
          needed ? fmt::format("# {} = {}  # NEEDED: {}\n", key, value, comment)
                 : fmt::format("{} = {}{}\n", key, value, comment.empty() ? "" : "  # " + comment);
    }
  }
  return draft;
}

}  // namespace

Draft draft_scenario(const std::vector<fs::path>& files, const Keys& overrides,
                     const fs::path& folder) {
  Drafter drafter(overrides, folder);
  // A mesh is the terrain only if no raster is.
  for (const bool meshes : {false, true}) {
    for (const fs::path& file : files) {
      if ((kind_of(file) == FileKind::mesh) == meshes) drafter.add(file);
    }
  }
  return drafter.finish();
}

}  // namespace nivis::io
