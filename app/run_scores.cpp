#include "app/run_scores.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace nivis::app {
namespace {

using io::Pair;
using io::Score;
using simulation::IceDates;
using simulation::least_snow_cover_m;

// With less, a radiometer sees the ground as well.
constexpr double least_snow_for_surface_m = 0.1;
constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

double day_of(Time time) {
  return static_cast<double>(time.time_since_epoch().count()) / seconds_per_day;
}

double scored_count(const std::vector<Pair>& pairs) {
  return static_cast<double>(std::ranges::count(pairs, true, &Pair::scored));
}

double mean_of(const std::vector<Pair>& pairs, auto&& term) {
  double sum = 0;
  for (const Pair& pair : pairs) sum += pair.scored ? std::invoke(term, pair) : 0;
  return sum / scored_count(pairs);
}

double error_of(const Pair& pair) { return pair.modelled - pair.observed; }

double rmse(const std::vector<Pair>& pairs, double model_scale) {
  return std::sqrt(mean_of(
      pairs, [&](const Pair& p) { return math::square(model_scale * p.modelled - p.observed); }));
}

Score errors(const std::string& file, const std::string& quantity, const std::vector<Pair>& pairs) {
  return {Score::Kind::series,
          file,
          quantity,
          {{"count", scored_count(pairs)},
           {"rmse", rmse(pairs, 1)},
           {"bias", mean_of(pairs, error_of)}},
          pairs};
}

const Pair* pair_at(const Comparison& file, const std::string& column, Time time) {
  const auto found = file.columns.find(column);
  if (found == file.columns.end()) return nullptr;
  const auto pair = std::ranges::lower_bound(found->second, time, {}, &Pair::time);
  return pair != found->second.end() && pair->time == time ? &*pair : nullptr;
}

// Days without snow or ice would flatter the model.
bool counts(const Comparison& file, const std::string& column, const Pair& pair) {
  if (const Pair* ice = pair_at(file, "ice_m", pair.time)) return ice->observed > 0;
  if (!file.columns.contains("snow_depth_m") || file.lake != scene::none) return true;
  const Pair* snow = pair_at(file, "snow_depth_m", pair.time);
  if (snow == nullptr) return false;
  if (column == "surface_temperature_C") return snow->observed > least_snow_for_surface_m;
  return std::max(snow->observed, snow->modelled) > least_snow_cover_m;
}

// The first time after the peak with bare ground.
double melt_out_day(std::span<const Pair> winter, double Pair::* depth_m) {
  const auto peak = std::ranges::max_element(winter, {}, depth_m);
  const auto bare = std::find_if(
      peak, winter.end(), [&](const Pair& pair) { return pair.*depth_m < least_snow_cover_m; });
  return bare == peak || bare == winter.end() ? no_value : day_of(bare->time);
}

// Dates as days from 1970-01-01. Only those that the model has too are scored.
void add_date(std::vector<Pair>& dates, double observed_day, double modelled_day) {
  if (std::isnan(observed_day)) return;
  dates.push_back({Time(Duration(std::llround(observed_day * seconds_per_day))), no_value,
                   observed_day, modelled_day, !std::isnan(modelled_day)});
}

Score date_errors(const std::string& file, const std::string& event,
                  const std::vector<Pair>& dates) {
  return {Score::Kind::dates,
          file,
          event,
          {{"count", scored_count(dates)},
           {"mae_days", mean_of(dates, [](const Pair& date) { return std::abs(error_of(date)); })},
           {"bias_days", mean_of(dates, error_of)},
           {"winters_missed", count_of(dates) - scored_count(dates)}},
          dates};
}

void score_melt_out(const Comparison& file, const scene::Place& place, std::vector<Score>& scores) {
  const auto depths = file.columns.find("snow_depth_m");
  if (depths == file.columns.end()) return;
  std::map<int, std::vector<Pair>> winters;
  for (const Pair& pair : depths->second) {
    winters[simulation::winter_of(pair.time, place)].push_back(pair);
  }
  std::vector<Pair> dates;
  for (const auto& [year, winter] : winters) {
    add_date(dates, melt_out_day(winter, &Pair::observed), melt_out_day(winter, &Pair::modelled));
  }
  if (!dates.empty()) scores.push_back(date_errors(file.name, "melt_out", dates));
}

void score_ice_dates(const Comparison& file, const std::vector<IceDates>& modelled,
                     const scene::Place& place, std::vector<Score>& scores) {
  const auto score_event = [&](const std::string& event, auto observed, auto spell_day) {
    std::vector<Pair> dates;
    for (const io::ObservedWinter& winter : file.winters) {
      const std::optional<Time> time = winter.*observed;
      if (!time || *time < file.start || *time > file.reached) continue;
      const auto same = std::ranges::find_if(modelled, [&](const IceDates& model) {
        return model.lake == file.lake && model.winter == simulation::winter_of(*time, place);
      });
      add_date(dates, day_of(*time), same == modelled.end() ? no_value : same->spell.*spell_day);
    }
    if (!dates.empty()) scores.push_back(date_errors(file.name, event, dates));
  };
  score_event("ice_on", &io::ObservedWinter::ice_on, &simulation::LongestSpell::first_day);
  score_event("ice_off", &io::ObservedWinter::ice_off, &simulation::LongestSpell::day_after);
}

// By the ice dates observed on the same lake, in any file.
void score_under_ice(const Comparison& file, const std::vector<Comparison>& all,
                     std::vector<Score>& scores) {
  const auto temperatures = file.columns.find("temperature_C");
  if (temperatures == file.columns.end()) return;
  std::vector<Pair> under_ice;
  for (const Comparison& other : all) {
    for (const auto& [ice_on, ice_off] : other.winters) {
      if (other.lake != file.lake || !ice_on || !ice_off) continue;
      for (const Pair& pair : temperatures->second) {
        if (pair.time >= *ice_on && pair.time < *ice_off) under_ice.push_back(pair);
      }
    }
  }
  if (under_ice.empty()) return;
  scores.push_back(errors(file.name, "temperature_under_ice_C", under_ice));
}

// One gauge cannot fix how much snow fell, so the pattern is also scored at the observed mean.
Score score_map(const Comparison& file) {
  const std::vector<Pair>& cells = file.map;
  const double observed_m = mean_of(cells, &Pair::observed);
  const double modelled_m = mean_of(cells, &Pair::modelled);
  const auto observed = [&](const Pair& cell) { return cell.observed - observed_m; };
  const auto modelled = [&](const Pair& cell) { return cell.modelled - modelled_m; };
  const auto covariance = [&](auto a, auto b) {
    return mean_of(cells, [&](const Pair& cell) { return a(cell) * b(cell); });
  };
  Score score = errors(file.name, "snow_depth_map_m", cells);
  score.kind = Score::Kind::map;
  score.measures.emplace_back(
      "r", covariance(observed, modelled) /
               std::sqrt(covariance(observed, observed) * covariance(modelled, modelled)));
  score.measures.emplace_back("scaled_rmse", rmse(cells, observed_m / modelled_m));
  return score;
}

}  // namespace

std::vector<Score> score(const std::vector<Comparison>& comparisons,
                         const std::vector<IceDates>& ice_dates, const scene::Place& place) {
  std::vector<Score> scores;
  for (const Comparison& file : comparisons) {
    for (auto [column, pairs] : file.columns) {
      for (Pair& pair : pairs) pair.scored = counts(file, column, pair);
      scores.push_back(errors(file.name, column, pairs));
    }
    score_melt_out(file, place, scores);
    score_ice_dates(file, ice_dates, place, scores);
    score_under_ice(file, comparisons, scores);
    if (!file.map.empty()) scores.push_back(score_map(file));
  }
  return scores;
}

std::vector<std::string> score_names(const std::vector<io::Observations>& files) {
  std::vector<std::string> names;
  for (const io::Observations& file : files) {
    const auto add = [&](const std::string& quantity, std::initializer_list<const char*> measures) {
      for (const char* measure : measures)
        names.push_back(fmt::format("{}.{}.{}", file.name, quantity, measure));
    };
    std::set<std::string> columns;
    for (const io::Measurement& measurement : file.measurements)
      columns.insert(measurement.quantity);
    if (columns.contains("temperature_C")) columns.insert("temperature_under_ice_C");
    for (const std::string& column : columns) add(column, {"rmse", "bias"});
    if (columns.contains("snow_depth_m")) add("melt_out", {"mae_days", "bias_days"});
    for (const char* event : {"ice_on", "ice_off"}) {
      if (!file.winters.empty()) add(event, {"mae_days", "bias_days"});
    }
    if (file.map) add("snow_depth_map_m", {"rmse", "bias", "r", "scaled_rmse"});
  }
  return names;
}

}  // namespace nivis::app
