// A whole sweep: from its file to a table of members.
#pragma once
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/writers/run_folder.hpp"

namespace nivis::app {

struct SweepRequest {
  std::filesystem::path file;
  std::vector<std::string> overrides;
  std::filesystem::path folder;
  io::Earlier earlier = io::Earlier::refuse;
  std::optional<int> cores;  // of this rank; unset, all if it is alone, and else one
};

// Throws InputError before any member starts. If members fail or the sweep is interrupted, it
// writes its results and then throws something else.
void run_sweep(const SweepRequest& request);

}  // namespace nivis::app
