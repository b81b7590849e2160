// A whole run: from a scenario file to a folder of results.
#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "core/memo.hpp"
#include "io/scenario/scenario.hpp"
#include "io/writers/run_folder.hpp"

namespace nivis::app {

struct RunRequest {
  std::filesystem::path scenario;
  std::vector<std::string> overrides;
  std::filesystem::path folder;
  io::Earlier earlier = io::Earlier::refuse;
  // What the members of a sweep share.
  Memo shared_work{};
  io::LastWeather* last_weather = nullptr;
};

// Throws InputError before anything in the folder is changed. A run that is interrupted, fails or
// does not close its budgets throws something else, and keeps what it has written.
void run_scenario(const RunRequest& request);

}  // namespace nivis::app
