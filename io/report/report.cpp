#include "io/report/report.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>

#include "io/report/table_json.hpp"
#include "io/writers/base64.hpp"
#include "io/writers/fields_file.hpp"
#include "io/writers/files.hpp"
#include "solver/grid/loops.hpp"

namespace nivis::io {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr std::string_view page =
#include "page.inc"
    ;

// These keep the page to a few megabytes.
constexpr Index most_pixels_across = 300;
constexpr Index most_frames = 24;
constexpr Index most_points = 4000;

Json rounded(std::vector<double> values) {
  for (double& value : values) value = to_4_decimals(value);
  return values;
}

// The columns that stand for a map's pixels, north row first.
struct Pixels {
  explicit Pixels(const PlanGrid& grid)
      : stride(blocks_in(std::max(grid.nx, grid.ny), most_pixels_across)),
        width(blocks_in(grid.nx, stride)) {
    for (Index j = grid.ny - 1; j >= 0; j -= stride) {
      for (Index i = 0; i < grid.nx; i += stride) columns.push_back(grid.column(i, j));
    }
  }

  void append(std::span<const float> map, std::vector<float>& to) const {
    for (const Index column : columns) to.push_back(map[column]);
  }

  Index stride;
  Index width;
  std::vector<Index> columns;
};

// A byte a pixel, with 255 for none. The scale leaves out the greatest values, so that one
// avalanche's cone does not wash out the rest.
Json packed_map(std::string_view meaning, std::string_view unit,
                const std::vector<std::string>& labels, const std::vector<float>& values) {
  std::vector<float> sorted;
  std::ranges::copy_if(values, std::back_inserter(sorted), [](float x) { return !std::isnan(x); });
  if (sorted.empty()) return {};
  const auto [least, greatest] = std::ranges::minmax(sorted);
  if (least == greatest) return {};  // there is nothing to see
  const auto near_top = sorted.end() - 1 - count_of(sorted) / 500;
  std::ranges::nth_element(sorted, near_top);
  const float most = *near_top > least ? *near_top : greatest;
  std::string bytes;
  for (const float value : values) {
    const float share = std::min(1.0F, (value - least) / (most - least));
    bytes += static_cast<char>(std::isnan(value) ? 255 : std::lround(254 * share));
  }
  return {{"title", meaning}, {"unit", unit}, {"labels", labels},
          {"least", least},   {"most", most}, {"bytes", base64(bytes)}};
}

void add_frame_maps(const fs::path& fields, const ReportContents& contents, const Pixels& pixels,
                    Json& maps) {
  const Index frames = count_of(contents.frame_times);
  const Index stride = blocks_in(frames, most_frames);
  for (const Index field : contents.selection.maps) {
    const simulation::Quantity& quantity = simulation::site_fields()[field].quantity;
    std::vector<std::string> labels;
    std::vector<float> values;
    for (Index frame = (frames - 1) % stride; frame < frames; frame += stride) {
      labels.push_back(to_iso8601(contents.frame_times[frame]));
      pixels.append(read_map(fields, quantity.name, frame), values);
    }
    maps.push_back(packed_map(quantity.meaning, quantity.unit, labels, values));
  }
}

Json maps_of(const fs::path& folder, const ReportContents& contents) {
  const scene::Scene& scene = contents.simulation.scene();
  const std::size_t columns = scene.column_count();
  if (columns == 1) return {};
  const Pixels pixels(scene.grid());
  Json maps = Json::array();
  for (const fs::path& file : {folder / "fields.h5", folder / report_maps_name}) {
    if (fs::exists(file)) add_frame_maps(file, contents, pixels, maps);
  }
  for (const simulation::SeasonMap& map : contents.seasons.maps) {
    std::vector<std::string> labels;
    std::vector<float> values;
    for (const int winter : contents.seasons.winters) {
      pixels.append(std::span(map.values).subspan(labels.size() * columns, columns), values);
      labels.push_back(simulation::winter_name(winter, scene.layout.place));
    }
    maps.push_back(packed_map(map.quantity.meaning, contents.seasons.unit_of(map), labels, values));
  }
  std::string shade;
  for (const Index column : pixels.columns) {
    constexpr Vec3 from_north_west{-0.5F, 0.5F, 0.707F};
    const float light = dot(scene.surfaces.normal[scene.top_site[column]], from_north_west);
    shade += static_cast<char>(std::lround(255 * std::max(0.0F, light)));
  }
  return {{"width", pixels.width},
          {"height", count_of(pixels.columns) / pixels.width},
          {"width_m", scene.grid().nx * scene.grid().cell_m},
          {"shade", base64(shade)},
          {"fields", maps}};
}

Json curves_of(const Trace& trace) {
  Json curves{{"times_s", trace.times_s()}, {"depths_m", trace.depths_m()}};
  std::size_t index = 0;
  for (const std::string& name : trace.names()) {
    curves["columns"].push_back({{"name", name}, {"values", rounded(trace.column(index++))}});
  }
  for (std::size_t n = 0; n < trace.depths_m().size(); ++n) {
    curves["water_C"].push_back(rounded(trace.column(index++)));
  }
  return curves;
}

Json pairs_of(const std::vector<Score>& scores) {
  Json all = Json::array();
  for (const Score& score : scores) {
    Json points = Json::array();
    const Index stride = blocks_in(count_of(score.pairs), most_points);
    for (Index n = 0; n < count_of(score.pairs); n += stride) {
      const Pair& pair = score.pairs[n];
      points.push_back({pair.time.time_since_epoch().count(), to_4_decimals(pair.observed),
                        to_4_decimals(pair.modelled)});
    }
    const bool scattered = score.kind == Score::Kind::map ||
                           (!score.pairs.empty() && !std::isnan(score.pairs.front().depth_m));
    all.push_back({{"title", score.observations + ": " + score.quantity},
                   {"measures", score.measures},
                   {"plot", score.kind == Score::Kind::dates ? "dates"
                            : scattered                      ? "scatter"
                                                             : "series"},
                   {"points", points}});
  }
  return all;
}

// Per horizontal area, in mm of water and MJ/m2.
Json budgets_of(const simulation::Simulation& simulation) {
  const PlanGrid& grid = simulation.scene().grid();
  const auto terms = [&](double start, const Crossing& crossed, double end, double unit) {
    const double per_area = 1 / (unit * grid.columns() * grid.cell_area_m2());
    return Json{per_area * start, per_area * (crossed.gross + crossed.net) / 2,
                per_area * (crossed.gross - crossed.net) / 2, per_area * end};
  };
  const auto& [start, crossed] = simulation.budget();
  const simulation::Stores end = simulation.stores();
  return {{"water", terms(start.water_kg, crossed.water_kg, end.water_kg, 1)},
          {"energy", terms(start.energy_J, crossed.energy_J, end.energy_J, 1e6)}};
}

std::string picture_of(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  return stream ? base64(std::string(std::istreambuf_iterator<char>(stream), {})) : "";
}

}  // namespace

void write_report(const fs::path& folder, const ReportContents& contents) {
  const Json data{{"summary", Json::parse(to_json(contents.summary))},
                  {"picture", picture_of(folder / "preview.png")},
                  {"thermal", picture_of(folder / "thermal.png")},
                  {"animation", picture_of(folder / "animation.webp")},
                  {"budgets", budgets_of(contents.simulation)},
                  {"maps", maps_of(folder, contents)},
                  {"curves", curves_of(contents.trace)},
                  {"scores", pairs_of(contents.summary.scores)},
                  {"ice_dates", json_of<Json>(contents.ice_dates)},
                  {"loads", json_of<Json>(contents.loads)},
                  {"assumptions", contents.assumptions},
                  {"scenario", contents.scenario_toml}};
  write_page(folder / "report.html", data.dump(-1, ' ', false, Json::error_handler_t::replace));
}

void write_page(const fs::path& file, std::string_view json) {
  constexpr std::string_view slot = "REPORT_DATA";
  const std::size_t at = page.find(slot);
  std::string html(page.substr(0, at));
  // With no "<" left in the data, no name can close the script that holds it.
  for (const char letter : json) {
    html += letter == '<' ? std::string_view("\\u003c") : std::string_view(&letter, 1);
  }
  write_text(file, html.append(page.substr(at + slot.size())));
}

}  // namespace nivis::io
