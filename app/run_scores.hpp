// Scores against observations. Bias is model minus measurement, so a positive date is late.
// docs/outputs.md defines each.
#pragma once
#include "app/run_observer.hpp"
#include "solver/simulation/season.hpp"

namespace nivis::app {

std::vector<io::Score> score(const std::vector<Comparison>& comparisons,
                             const std::vector<simulation::IceDates>& ice_dates,
                             const scene::Place& place);

// "FILE.QUANTITY.MEASURE" of every error that these observations can give.
std::vector<std::string> score_names(const std::vector<io::Observations>& files);

}  // namespace nivis::app
