#pragma once
#include <map>
#include <string>

#include "io/scenario/scenario.hpp"

namespace nivis::app {

// The bytes that a run will write in each of its formats, and as "series", if snow lies everywhere
// in every frame. Throws InputError for fields or voxels that the run would refuse.
std::map<std::string, double> estimate_output_bytes(const io::Scenario& scenario);

}  // namespace nivis::app
