#include "app/sweep_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "app/run_identity.hpp"
#include "app/run_scores.hpp"
#include "core/error.hpp"
#include "core/hash.hpp"
#include "io/writers/checkpoint.hpp"

namespace nivis::app {
namespace {

[[noreturn]] void refuse_resume(const std::string& change) {
  throw InputError(
      fmt::format("cannot resume, since the sweep has changed:\n  {}\n"
                  "Undo that, or start again with --overwrite or another --output.",
                  change));
}

// Each member's settings, ended by a zero.
void archive_members(Archive& archive, const io::SweepPlan& plan,
                     const std::function<bool(int)>& must_stay) {
  std::vector<char> text;
  for (int member = 0; member < plan.size(); ++member) {
    std::ranges::copy(plan.describe(member) + '\0', std::back_inserter(text));
  }
  archive.keep("sweep/members", text);
  for (int member = 0, at = 0; at < count_of(text); ++member) {
    const std::string then = &text[at];
    at += count_of(then) + 1;
    const bool is_gone = member >= plan.size();
    if ((!is_gone && then == plan.describe(member)) || !must_stay(member)) continue;
    if (is_gone) refuse_resume(fmt::format("member {} ({}) is gone", member + 1, then));
    refuse_resume(
        fmt::format("member {} had {} and now has {}", member + 1, then, plan.describe(member)));
  }
}

// A run may be extended, and its measurements corrected. A sweep's finished members would then no
// longer compare with the others.
void archive_scenario(Archive& archive, const io::Scenario& scenario) {
  Time end = scenario.end;
  archive.keep("sweep/end", end);
  if (end != scenario.end) {
    refuse_resume(
        fmt::format("time.end was {} and is now {}", to_iso8601(end), to_iso8601(scenario.end)));
  }
  Identity identity(scenario);
  for (Time time = scenario.start; time < end && !archive.restoring(); time += scenario.step) {
    identity.add_weather(scenario.forcing.over(time, scenario.step));
  }
  identity.archive(archive);

  Hash measured;
  for (const io::Observations& file : scenario.observations) {
    for (const io::Measurement& measurement : file.measurements)
      measured.add(std::array{measurement.value});
    for (const auto& [ice_on, ice_off] : file.winters) {
      measured.add(std::array{ice_on.value_or(Time()), ice_off.value_or(Time())});
    }
    if (file.map) measured.add(file.map->depth_m);
  }
  std::uint64_t stored = measured.value();
  archive.keep("sweep/measured", stored);
  if (stored != measured.value()) refuse_resume("the observations have other values");
}

void archive_identity(Archive& archive, const io::SweepFolder& folder, const io::SweepPlan& plan,
                      const Example& example) {
  int member = example.member;
  archive.keep("sweep/example", member);
  archive_members(archive, plan,
                  [&](int other) { return other == member || folder.has_started(other); });
  if (member == example.member) return archive_scenario(archive, example.scenario);
  archive_scenario(archive, io::load_scenario(plan.scenario(), plan.run_overrides(member)));
}

}  // namespace

Example load_example(const io::SweepPlan& plan, io::LastWeather& weather) {
  std::string first_error;
  // Ever wider steps, so that a misspelt key is soon reported in a sweep of any size.
  for (int member = 0; member < plan.size(); member += 1 + member / 32) {
    try {
      return {member, io::load_scenario(plan.scenario(), plan.run_overrides(member), &weather)};
    } catch (const InputError& error) {
      if (member == 0) first_error = error.what();
    }
  }
  throw InputError(fmt::format("{}: no member can start. The first, with {}, gives\n{}",
                               plan.file().string(), plan.describe(0), first_error));
}

std::string objective_column(const io::SweepPlan& plan, const io::Scenario& scenario) {
  const std::string& objective = plan.objective();
  if (objective.empty()) return "";
  const std::vector<std::string> names = score_names(scenario.observations);
  std::vector<std::string> matches;
  std::ranges::copy_if(names, std::back_inserter(matches), [&](const std::string& name) {
    return (".scores." + name).ends_with("." + objective);
  });
  if (matches.size() == 1) return "scores." + matches.front();
  std::string fix =
      fmt::format("Choose one of: {}.", fmt::join(matches.empty() ? names : matches, ", "));
  if (names.empty()) fix = "Add [[observations]] to the scenario, or delete the objective.";
  throw InputError(fmt::format("{}: objective \"{}\" names {}.\n{}", plan.file().string(),
                               objective, matches.empty() ? "no score" : "several scores", fix));
}

void save_sweep_identity(const io::SweepFolder& folder, const io::SweepPlan& plan,
                         const Example& example) {
  io::save_checkpoint(folder.identity(),
                      [&](Archive& archive) { archive_identity(archive, folder, plan, example); });
}

void require_same_sweep(const io::SweepFolder& folder, const io::SweepPlan& plan,
                        const Example& example) {
  io::load_checkpoint(folder.identity(),
                      [&](Archive& archive) { archive_identity(archive, folder, plan, example); });
}

}  // namespace nivis::app
