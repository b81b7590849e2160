#include "io/scenario/ground.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>

#include "io/readers/file_kind.hpp"
#include "io/readers/outline.hpp"
#include "io/readers/text.hpp"
#include "io/scenario/materials.hpp"
#include "io/scenario/memory.hpp"

namespace nivis::io {
namespace {

Field<std::uint8_t> cells_in_mask(const std::filesystem::path& file, const MapGrid& map) {
  if (kind_of(file) == FileKind::outline) return cells_inside(read_outline(file), map);
  const Field<float> values = Raster(file, {}).sampled(map, Sampling::classes);
  Field<std::uint8_t> inside(values.size());
  std::ranges::transform(values, inside.begin(), [](float value) { return value > 0; });
  return inside;
}

void read_mask(const Section& terrain, scene::Layout& layout) {
  const auto file = terrain.path("mask");
  if (!file) return;
  const auto inside =
      terrain.blaming("mask", [&] { return cells_in_mask(*file, map_grid_of(layout)); });
  for (std::size_t c = 0; c < inside.size(); ++c) layout.counted[c] &= inside[c];
  if (std::ranges::count(layout.counted, 1) == 0) {
    terrain.fail("mask",
                 "covers none of the terrain. Check that both have the right coordinate system.");
  }
}

void read_land_cover(const Section& terrain, const Section& materials, scene::Layout& layout) {
  const auto file = terrain.path("land_cover");
  if (!file) return;
  const Section classes = terrain.table("classes");
  std::map<float, Index> material_of;
  for (const std::string& key : classes.keys()) {
    if (!parse_number(key))
      classes.fail(key, "must be a number of the raster, as in 10 = \"grass\".");
    material_of[static_cast<float>(*parse_number(key))] =
        read_material(classes, key, materials, layout);
  }
  const auto cover = terrain.blaming("land_cover", [&] {
    return Raster(*file, {}).sampled(map_grid_of(layout), Sampling::classes);
  });
  std::size_t unknown = 0;
  for (std::size_t c = 0; c < cover.size(); ++c) {
    if (std::isnan(cover[c])) {
      ++unknown;
    } else if (material_of.contains(cover[c])) {
      layout.material[c] = material_of[cover[c]];
    } else {
      terrain.fail("land_cover", fmt::format("has the class {0}, which has no material. Add under "
                                             "[terrain.classes]: {0} = \"grass\", or another.",
                                             cover[c]));
    }
  }
  if (unknown == cover.size())
    terrain.fail("land_cover", "covers none of the terrain. Check its coordinate system.");
  if (unknown > 0)
    terrain.assume(fmt::format("{} cells have no land cover, and take terrain.material.", unknown));
}

}  // namespace

std::optional<std::string> read_crs(const Section& section) {
  const auto text = section.text("crs");
  if (!text) return {};
  auto crs = parse_crs(*text);
  if (!crs)
    section.fail(
        "crs",
        fmt::format("= \"{}\" is not a known coordinate system. Write it like \"EPSG:2056\".",
                    *text));
  return crs;
}

PlanGrid grid_over(const MapBox& box, const Section& root, double default_cell_m) {
  const Section table = root.table("grid");
  const double cell_m = table.number("cell_m", {1e-4, 1e5}, default_cell_m);
  constexpr double widest_m = 1e7;
  if (const double side_m = std::max(box.width(), box.height()); side_m > widest_m) {
    root.fail("terrain", fmt::format("is {:.3g} km across, over the limit of {:.0f} km. If a file "
                                     "is not in metres, give its scale.",
                                     side_m / 1e3, widest_m / 1e3));
  }
  const double nx = std::max(1.0, std::round(box.width() / cell_m));
  const double ny = std::max(1.0, std::round(box.height() / cell_m));
  constexpr double least_bytes_per_column = 1000;
  const double fitting_cell_m = cell_m * std::sqrt(nx * ny * 4000 / available_memory_bytes());
  require_memory(
      nx * ny * least_bytes_per_column,
      fmt::format("{:.0f} x {:.0f} cells of {} m over {:.6g} x {:.6g} m", nx, ny, cell_m,
                  box.width(), box.height()),
      table, "cell_m",
      fmt::format("Raise it to about {:.2g}, or take a smaller area.{}", fitting_cell_m,
                  root.has("object")
                      ? " If a mesh is not in metres, give its scale (0.001 for millimetres)."
                      : ""));
  constexpr double most_columns = 2e8;
  if (nx * ny > most_columns)
    table.fail("cell_m",
               fmt::format("gives over the limit of {:.0f} cells. Raise it.", most_columns));
  const auto [x_m, y_m] = box.centre();
  return {static_cast<Index>(nx), static_cast<Index>(ny), cell_m, x_m - 0.5 * nx * cell_m,
          y_m - 0.5 * ny * cell_m};
}

Ground level_ground(GroundKind kind, const MapGrid& map, MapPoint origin_m, double z_m) {
  PlanGrid grid = map.grid;
  grid.west_m -= origin_m[0];
  grid.south_m -= origin_m[1];
  Ground ground{
      kind, scene::bare_layout({grid, Field<float>(grid.columns(), static_cast<float>(z_m))}), z_m};
  scene::Place& place = ground.layout.place;
  place.origin_x_m = origin_m[0];
  place.origin_y_m = origin_m[1];
  place.crs_wkt = map.crs;
  place.grid_north_deg = grid_north_deg(map.crs, origin_m);
  return ground;
}

void read_mask_and_cover(const Section& terrain, const Section& materials, scene::Layout& layout) {
  const Index material =
      read_material(terrain, "material", materials, layout, layout.materials[0].name);
  std::ranges::fill(layout.material, material);
  read_land_cover(terrain, materials, layout);
  read_mask(terrain, layout);
}

MapGrid map_grid_of(const scene::Layout& layout) {
  MapGrid map{layout.terrain.grid, layout.place.crs_wkt};
  map.grid.west_m += layout.place.origin_x_m;
  map.grid.south_m += layout.place.origin_y_m;
  return map;
}

double round_length(double length_m) {
  const double power = std::floor(std::log10(length_m));
  const auto scaled = [&](double step) {
    return power < 0 ? step / std::pow(10, -power) : step * std::pow(10, power);
  };
  return std::ranges::min(
      {scaled(1), scaled(2), scaled(2.5), scaled(5), scaled(10)}, {},
      [&](double candidate) { return std::abs(std::log(candidate / length_m)); });
}

std::optional<MapPoint> read_position(const Section& section, const scene::Layout& layout) {
  const scene::Place& place = layout.place;
  section.allow_one_of({"position_m", "latitude"});
  auto position = section.tuple<2>("position_m", any_coordinate);
  if (section.has("latitude") || section.has("longitude")) {
    const auto latitude = section.number("latitude", {-90, 90});
    const auto longitude = section.number("longitude", {-180, 360});
    if (!latitude || !longitude)
      section.fail(latitude ? "longitude" : "latitude", "is missing. Give both.");
    if (place.crs_wkt.empty()) {
      section.fail(
          "latitude",
          "needs a terrain with a coordinate system. Add terrain.crs, or give position_m.");
    }
    position = section.blaming("latitude", [&] {
      return reprojected(MapPoint{*longitude, *latitude}, longitude_latitude_crs(), place.crs_wkt);
    });
  }
  if (!position) return {};
  return MapPoint{(*position)[0] - place.origin_x_m, (*position)[1] - place.origin_y_m};
}

void require_inside(const Section& section, MapPoint position_m, const scene::Layout& layout) {
  if (layout.terrain.grid.contains(position_m[0], position_m[1])) return;
  const PlanGrid map = map_grid_of(layout).grid;
  section.fail(
      section.has("latitude") ? "latitude" : "position_m",
      fmt::format("puts it at {:.10g}, {:.10g}, outside the ground. Give a position with x from "
                  "{:.10g} to {:.10g} and y from {:.10g} to {:.10g}.",
                  position_m[0] + layout.place.origin_x_m, position_m[1] + layout.place.origin_y_m,
                  map.west_m, map.east_m(), map.south_m, map.north_m()));
}

std::string read_name(const Section& entry, const std::string& fallback, Keys& taken) {
  const auto is_taken = [&](const std::string& name) {
    return std::ranges::find(taken, name) != taken.end();
  };
  std::string name = entry.text(
      "name", is_taken(fallback) ? fmt::format("{}_{}", fallback, taken.size() + 1) : fallback);
  constexpr std::size_t longest_name = 200;
  if (name.empty() || name.size() > longest_name ||
      std::ranges::any_of(name, [](unsigned char c) { return c < ' '; })) {
    entry.fail("name", "must be one short line of text.");
  }
  if (is_taken(name)) entry.fail("name", fmt::format("= \"{}\" is used twice. Rename one.", name));
  taken.push_back(name);
  return name;
}

}  // namespace nivis::io
