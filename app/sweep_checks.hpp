// What is checked of a sweep before its first member starts. Each throws InputError.
#pragma once
#include "io/scenario/scenario.hpp"
#include "io/sweep/plan.hpp"
#include "io/sweep/sweep_folder.hpp"

namespace nivis::app {

// One member's scenario, which stands for all in the checks.
struct Example {
  int member;
  io::Scenario scenario;
};

// A value that only some members have fails only those, so this throws if none can be loaded.
Example load_example(const io::SweepPlan& plan, io::LastWeather& weather);

// The column of members.csv that the plan's objective names, or empty if it has none.
std::string objective_column(const io::SweepPlan& plan, const io::Scenario& scenario);

void save_sweep_identity(const io::SweepFolder& folder, const io::SweepPlan& plan,
                         const Example& example);
// A resumed sweep may have more members, another objective, and other settings for members that
// have not started. Any other change is named.
void require_same_sweep(const io::SweepFolder& folder, const io::SweepPlan& plan,
                        const Example& example);

}  // namespace nivis::app
