#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/inspect.hpp"
#include "app/inspect_json.hpp"
#include "core/constants.hpp"
#include "io/readers/file_kind.hpp"
#include "io/readers/lake_tables.hpp"
#include "io/readers/outline.hpp"
#include "io/scenario/loose_files.hpp"
#include "io/scenario/scenario.hpp"

namespace nivis::app {
namespace {

using Overrides = std::vector<std::string>;
using weather::Quantity;

struct Totals {
  std::size_t count = 0;
  double sum = 0;
  double integral_h = 0;

  [[nodiscard]] std::optional<double> mean() const {
    return count > 0 ? std::optional(sum / static_cast<double>(count)) : std::nullopt;
  }
};

Totals totals_of(const io::WeatherRecord& record, Quantity quantity) {
  Totals totals;
  const std::vector<float>& values = record.columns[quantity].values;
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (std::isnan(values[row])) continue;
    ++totals.count;
    totals.sum += values[row];
    totals.integral_h +=
        values[row] * static_cast<double>(record.length_of(row).count()) / seconds_per_hour;
  }
  return totals;
}

std::optional<double> precipitation_mm(const io::WeatherRecord& record) {
  if (record.has(Quantity::precipitation))
    return totals_of(record, Quantity::precipitation).integral_h;
  if (!record.has(Quantity::rainfall) && !record.has(Quantity::snowfall)) return {};
  return totals_of(record, Quantity::rainfall).integral_h +
         totals_of(record, Quantity::snowfall).integral_h;
}

Json describe(const io::WeatherRecord& record) {
  std::size_t with_values = 0;
  Json last_value;
  for (std::size_t row = record.times.size(); row-- > 0;) {
    if (record.has_values(row) && with_values++ == 0) last_value = to_iso8601(record.times[row]);
  }
  Json columns = Json::object();
  Json absent = Json::array();
  for (const auto& about : weather::quantities) {
    const Totals totals = totals_of(record, about.quantity);
    if (totals.count == 0) absent.push_back(about.key);
    if (record.columns[about.quantity].name.empty()) continue;
    columns[std::string(about.key)] = {{"column", record.columns[about.quantity].name},
                                       {"missing", record.times.size() - totals.count},
                                       {"mean", rounded(totals.mean())}};
  }
  const std::array stamps{"end", "start", "instant"};
  return {{"kind", "weather"},
          {"format", record.format},
          {"rows", record.times.size()},
          {"rows_in_file", record.rows_in_file},
          {"rows_with_values", with_values},
          {"first_utc", to_iso8601(record.times.front())},
          {"last_utc", to_iso8601(record.times.back())},
          {"last_value_utc", last_value},
          {"interval", io::duration_text(record.interval)},
          {"stamp", record.stamp ? Json(stamps.at(static_cast<int>(*record.stamp))) : Json()},
          {"typical_year", record.typical_year},
          {"latitude", rounded(record.latitude_deg, 5)},
          {"longitude", rounded(record.longitude_deg, 5)},
          {"elevation_m", rounded(record.elevation_m, 1)},
          {"mean_air_temperature_C", rounded(totals_of(record, Quantity::air_temperature).mean())},
          {"mean_wind_m_s", rounded(totals_of(record, Quantity::wind_speed).mean())},
          {"total_precipitation_mm", rounded(precipitation_mm(record))},
          {"quantities", columns},
          {"absent", absent},
          {"assumptions", record.assumptions}};
}

Json describe(const io::Raster& raster, const Overrides& overrides) {
  const io::RasterValues values = raster.survey();
  const auto [longitude, latitude] = io::place_of(raster, overrides);
  const io::MapBox& box = raster.extent_m();
  Json assumptions = Json::array();
  if (raster.crs().empty())
    assumptions.push_back("It has no coordinate system; if you know it, give terrain.crs.");
  if (!raster.states_height_unit())
    assumptions.push_back("Heights are taken as metres; if not, give terrain.height_unit.");
  if (raster.crs() != raster.own_crs())
    assumptions.push_back("Its coordinates are not true metres, so it is projected.");
  return {
      {"kind", "terrain"},
      {"columns", raster.columns()},
      {"rows", raster.rows()},
      {"cell_m", rounded(raster.cell_m(), 4)},
      {"cell_east_m", rounded(raster.cell_sides_m()[0], 4)},
      {"cell_north_m", rounded(raster.cell_sides_m()[1], 4)},
      {"min_m", rounded(values.least)},
      {"max_m", rounded(values.most)},
      {"nodata_cells", values.nodata_cells},
      {"latitude", rounded(latitude, 5)},
      {"longitude", rounded(longitude, 5)},
      {"epsg", epsg_code(raster.own_crs())},
      {"extent_m", {rounded(box.west), rounded(box.south), rounded(box.east), rounded(box.north)}},
      {"grid_north_deg", rounded(io::grid_north_deg(raster.crs(), box.centre()))},
      {"assumptions", assumptions}};
}

Json describe(const io::MeshFile& file) {
  const io::EdgeCounts edges = io::count_edges(file.mesh, 1e-5 * file.metres_per_unit);
  Json assumptions = Json::array();
  if (file.up_inferred)
    assumptions.push_back("Which way is up is told from its shape; if wrongly, give object.up.");
  if (file.metres_per_unit == 1)
    assumptions.push_back("Its unit is taken as the metre; if not, give object.scale.");
  return {
      {"kind", "mesh"},
      {"triangles", file.mesh.triangles.size()},
      {"size_m", list_of(file.file_bounds.high_m - file.file_bounds.low_m, file.metres_per_unit)},
      {"up", file.up == io::UpAxis::y ? "y" : "z"},
      {"metres_per_unit", file.metres_per_unit},
      {"min_file_units", list_of(file.file_bounds.low_m)},
      {"max_file_units", list_of(file.file_bounds.high_m)},
      {"watertight", edges.open + edges.branching == 0},
      {"open_edges", edges.open},
      {"assumptions", assumptions}};
}

Json describe(const io::Outline& outline) {
  const std::string crs = io::metric_crs(outline.crs, outline.box().centre());
  double area_m2 = 0;
  std::size_t points = 0;
  for (const auto& rings : outline.polygons) {
    for (const auto& given : rings) {
      const auto ring = io::reprojected(given, outline.crs, crs);
      double twice_m2 = 0;
      for (std::size_t p = 1; p < ring.size(); ++p)
        twice_m2 += (ring[p][0] - ring[p - 1][0]) * (ring[p][1] + ring[p - 1][1]);
      area_m2 += (&given == rings.data() ? 0.5 : -0.5) * std::abs(twice_m2);
      points += ring.size();
    }
  }
  return {{"kind", "outline"},
          {"polygons", outline.polygons.size()},
          {"points", points},
          {"area_m2", rounded(area_m2, 1)},
          {"epsg", epsg_code(outline.crs)}};
}

Json describe(const io::Hypsography& curve) {
  return {{"kind", "hypsography"},
          {"rows", curve.contours.size()},
          {"area_m2", rounded(curve.contours.front().area_m2)},
          {"max_depth_m", rounded(curve.contours.back().depth_m)},
          {"mean_depth_m", rounded(curve.column_depths_m(1)[0])}};
}

Json describe(const io::Soundings& soundings) {
  return {{"kind", "soundings"},
          {"points", soundings.points.size()},
          {"min_depth_m", rounded(std::ranges::min(soundings.depths_m))},
          {"max_depth_m", rounded(std::ranges::max(soundings.depths_m))},
          {"mean_depth_m", rounded(mean_of(soundings.depths_m))}};
}

Json describe_text(const std::filesystem::path& file, const Overrides& overrides) {
  switch (io::table_kind_of(file)) {
    case io::TableKind::hypsography:
      return describe(io::read_hypsography(file));
    case io::TableKind::soundings:
      return describe(io::read_soundings(file));
    case io::TableKind::weather:
      return describe(io::load_weather({file}, overrides));
    default:
      return {{"kind", "observations"},
              {"assumptions",
               {"Name it under [[observations]], and inspect the scenario to see its values."}}};
  }
}

Json describe_file(const std::filesystem::path& file, const Overrides& overrides) {
  switch (io::kind_of(file)) {
    case io::FileKind::scenario:
      return describe_scenario(io::load_scenario(file, overrides));
    case io::FileKind::mesh:
      return describe(io::load_mesh(file, overrides));
    case io::FileKind::outline:
      return describe(io::read_outline(file));
    case io::FileKind::raster:
      return describe(io::load_raster(file, overrides), overrides);
    case io::FileKind::netcdf:
      return describe(io::load_weather({file}, overrides));
    default:
      return describe_text(file, overrides);
  }
}

std::string inline_text(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_null()) return "none";
  if (!value.is_structured()) return value.dump();
  std::string text;
  for (const auto& [key, item] : value.items()) {
    text += (text.empty() ? "" : ", ") + (value.is_object() ? key + " " : "");
    text += item.is_structured() ? "(" + inline_text(item) + ")" : inline_text(item);
  }
  return text;
}

void print_as_text(const Json& found) {
  for (const auto& [key, value] : found.items()) {
    if (value.is_structured() && value.empty()) continue;
    const bool is_long =
        key == "assumptions" || (value.is_structured() && value.front().is_structured());
    if (!is_long) {
      fmt::print("{:<26}{}\n", key, inline_text(value));
      continue;
    }
    fmt::print("{}\n", key);
    for (const auto& [name, item] : value.items()) {
      fmt::print("  {}{}\n", value.is_object() ? fmt::format("{:<24}", name) : "",
                 inline_text(item));
    }
  }
}

}  // namespace

void print_findings(const std::filesystem::path& file, const Overrides& overrides, bool as_json) {
  Json found = describe_file(file, overrides);
  if (as_json) {
    fmt::print("{}\n", found.dump(2, ' ', false, Json::error_handler_t::replace));
    return;
  }
  if (found["kind"] == "scenario") found.erase("assumptions");  // they are on standard error
  print_as_text(found);
}

}  // namespace nivis::app
