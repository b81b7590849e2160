#include "app/run_results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/run_progress.hpp"
#include "io/writers/tables.hpp"

namespace nivis::app {
namespace {

// Of dates and maps only the scores are given.
io::ResultTable pairs_table(const std::vector<io::Score>& scores) {
  io::ResultTable table{
      {"observations", "quantity", "time", "depth_m", "observed", "modelled", "scored"}, {}};
  for (const io::Score& score : scores) {
    if (score.kind != io::Score::Kind::series) continue;
    for (const io::Pair& pair : score.pairs) {
      table.rows.push_back({score.observations, score.quantity, to_iso8601(pair.time), pair.depth_m,
                            pair.observed, pair.modelled, pair.scored ? 1.0 : 0.0});
    }
  }
  return table;
}

void print_snow(const simulation::Seasons& seasons) {
  double sum_mm = 0;
  double most_mm = 0;
  double count = 0;
  for (const float peak_mm : seasons.maps.front().values) {
    if (std::isnan(peak_mm)) continue;
    sum_mm += peak_mm;
    most_mm = std::max<double>(most_mm, peak_mm);
    ++count;
  }
  fmt::print("  snow      each site's peak SWE: {:.1f} mm on average, {:.1f} mm at most\n",
             sum_mm / count, most_mm);
}

void print_ice(const scene::Scene& scene, const std::vector<simulation::IceDates>& all_dates) {
  for (const auto& [lake, winter, spell, thickest_m] : all_dates) {
    std::string text = "never over half frozen at noon";
    if (!std::isnan(spell.first_day)) {
      text = fmt::format(
          "frozen from {} to {}, up to {:.2f} m thick", io::date_text(spell.first_day),
          std::isnan(spell.day_after) ? "the end" : io::date_text(spell.day_after), thickest_m);
    }
    fmt::print("  ice       {}, {}: {}\n", scene.layout.lakes[lake].name,
               simulation::winter_name(winter, scene.layout.place), text);
  }
}

void print_worst_load(const scene::Scene& scene, const simulation::RoofLoads& loads) {
  if (loads.roofs().empty()) return;
  const auto worst = std::ranges::max_element(loads.loads(), {}, &simulation::RoofLoad::peak_kPa);
  const Index object = loads.roofs()[worst - loads.loads().begin()].object;
  fmt::print("  load      {:.2f} kPa at most, on {}; {:.2f} kPa on open ground\n", worst->peak_kPa,
             scene.layout.objects[object].name, loads.ground_kPa());
}

void print_score(const io::Score& score) {
  std::vector<std::string> measures;
  for (const auto& [name, value] : score.measures) {
    if (std::isnan(value)) continue;
    measures.push_back(name == "count" ? fmt::format("{} {:.0f}", name, value)
                                       : fmt::format("{} {:.3g}", name, value));
  }
  fmt::print("  score     {}, {}: {}\n", score.observations, score.quantity,
             fmt::join(measures, ", "));
}

}  // namespace

void write_tables(const io::RunFolder& folder, const scene::Scene& scene, const Record& record) {
  const auto write = [&](std::string_view name, const io::ResultTable& table) {
    if (!table.rows.empty()) io::write_csv(folder / name, table);
  };
  write("ice_dates.csv", io::ice_dates_table(scene, record.season.ice_dates()));
  write("loads.csv", io::loads_table(scene, record.loads));
  write("scores.csv", pairs_table(record.scores()));
}

void print_results(const io::RunFolder& folder, const scene::Scene& scene, const Record& record,
                   const io::Summary& summary) {
  fmt::print("{}: {} to {}, {} steps on {} site{} in {}\n", summary.scenario,
             to_iso8601(summary.start), to_iso8601(summary.reached), summary.steps, summary.sites,
             summary.sites == 1 ? "" : "s", duration_text(summary.seconds.front().seconds));
  print_snow(record.season.seasons());
  print_ice(scene, record.season.ice_dates());
  print_worst_load(scene, record.loads);
  for (const io::Score& score : summary.scores) print_score(score);
  fmt::print("  budgets   water closes to {:.1g}, energy to {:.1g}\n", summary.budget_errors.water,
             summary.budget_errors.energy);
  const bool has_report = std::filesystem::exists(folder / "report.html");
  fmt::print("  results   {}{}\n", folder.path().string(),
             has_report ? " (open report.html first)" : "");
}

}  // namespace nivis::app
