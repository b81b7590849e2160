// Runs a scenario up to a moment, and then its falling flakes frame by frame.
#pragma once
#include "app/commands.hpp"

namespace nivis::app {

struct FlakeOptions {
  CommonOptions common;
  std::filesystem::path scenario;
  std::string at;
  int frames = 48;
  double frames_per_s = 24;
  double parcels = 1e5;
  std::vector<double> centre_m;
  std::vector<double> size_m;
  std::vector<double> bands;  // four numbers for each
  std::vector<std::string> formats{"ply", "vtp", "webp"};
};

void film_flakes(const FlakeOptions& options);

}  // namespace nivis::app
