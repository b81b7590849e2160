#include "io/writers/tables.hpp"

#include <fmt/format.h>

#include <cmath>

#include "io/writers/files.hpp"

namespace nivis::io {
namespace {

std::string csv_line(const std::vector<Cell>& cells) {
  std::vector<std::string> texts;
  for (const Cell& cell : cells) {
    if (const auto* number = std::get_if<double>(&cell)) {
      texts.push_back(std::isfinite(*number) ? fmt::format("{:.10g}", *number) : "");
    } else {
      texts.push_back(csv_cell(std::get<std::string>(cell)));
    }
  }
  return fmt::format("{}\n", fmt::join(texts, ","));
}

}  // namespace

double to_4_decimals(double value) { return std::round(value * 1e4) / 1e4; }

std::string csv_cell(std::string_view text) {
  // Spreadsheets compute a cell that starts with one of these, unless an apostrophe leads.
  const bool formula = text.find_first_of("=+-@\t\r") == 0;
  std::string cell = formula ? "'" : "";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return text.find_first_of("\",;\t\r\n") == std::string_view::npos ? cell : '"' + cell + '"';
}

void write_csv(const std::filesystem::path& file, const ResultTable& table) {
  std::string text = csv_line({table.header.begin(), table.header.end()});
  for (const std::vector<Cell>& row : table.rows) text += csv_line(row);
  write_text(file, text);
}

std::string date_text(double day) {
  if (std::isnan(day)) return "";
  const std::string time = to_iso8601(Time(std::chrono::days(std::lround(day))));
  return time.substr(0, time.find('T'));
}

ResultTable frames_table(const std::vector<Time>& times) {
  ResultTable table{{"frame", "time"}, {}};
  for (Index n = 0; n < count_of(times); ++n) table.rows.push_back({n + 1.0, to_iso8601(times[n])});
  return table;
}

ResultTable ice_dates_table(const scene::Scene& scene,
                            const std::vector<simulation::IceDates>& dates) {
  ResultTable table{{"lake", "winter", "ice_on", "ice_off", "days_frozen", "thickest_ice_m"}, {}};
  for (const auto& [lake, winter, spell, thickest_m] : dates) {
    table.rows.push_back({scene.layout.lakes[lake].name,
                          simulation::winter_name(winter, scene.layout.place),
                          date_text(spell.first_day), date_text(spell.day_after),
                          spell.length_days + 1, to_4_decimals(thickest_m)});
  }
  return table;
}

ResultTable loads_table(const scene::Scene& scene, const simulation::RoofLoads& loads) {
  ResultTable table{
      {"object", "roof", "area_m2", "mean_kPa", "total_kN", "mean_time", "peak_kPa", "peak_time",
       "peak_x_m", "peak_y_m", "peak_z_m", "ground_kPa", "mean_to_ground", "peak_to_ground"},
      {}};
  const scene::Place& place = scene.layout.place;
  const double ground_kPa = loads.ground_kPa();
  std::vector<double> roofs_of_object(scene.layout.objects.size());
  for (std::size_t n = 0; n < loads.roofs().size(); ++n) {
    const simulation::Roof& roof = loads.roofs()[n];
    const simulation::RoofLoad& load = loads.loads()[n];
    const double area_m2 = count_of(roof.sites) * scene.grid().cell_area_m2();
    const Vec3 peak_m = scene.surfaces.position_m[load.peak_site];
    std::vector<Cell> row{scene.layout.objects[roof.object].name,
                          ++roofs_of_object[roof.object],
                          area_m2,
                          load.mean_kPa,
                          load.mean_kPa * area_m2,
                          to_iso8601(load.mean_time),
                          load.peak_kPa,
                          to_iso8601(load.peak_time),
                          place.origin_x_m + peak_m.x,
                          place.origin_y_m + peak_m.y,
                          double{peak_m.z},
                          ground_kPa,
                          load.mean_kPa / ground_kPa,
                          load.peak_kPa / ground_kPa};
    for (Cell& cell : row) {
      if (auto* number = std::get_if<double>(&cell)) *number = to_4_decimals(*number);
    }
    table.rows.push_back(std::move(row));
  }
  return table;
}

}  // namespace nivis::io
