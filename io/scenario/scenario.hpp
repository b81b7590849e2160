// A scenario file, read and checked, with the files that it names.
#pragma once
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/scenario/observations.hpp"
#include "solver/cover/params.hpp"
#include "solver/cover/view.hpp"
#include "solver/scene/layout.hpp"
#include "solver/simulation/params.hpp"
#include "weather/forcing.hpp"

namespace nivis::io {

class LastWeather;

struct Probe {
  std::string name;
  double x_m = 0;  // in scene coordinates
  double y_m = 0;
  std::optional<double> z_m;  // the site nearest this height; else the top one
  std::vector<double> depths_m;
};

struct CatalystOptions {
  std::filesystem::path script;  // absolute, or the file name of a pipeline that comes with nivis
  std::vector<Time> times;       // at which it runs
  std::string live;              // host:port of a ParaView that may watch, or empty
};

struct OutputOptions {
  std::vector<Time> frame_times;  // rising, each at the end of a step
  std::vector<std::string> formats;
  std::vector<std::string> fields;  // empty: all
  std::optional<double> voxel_m;    // of the VDB grids
  double checkpoint_every_s = 300;  // of wall-clock time
  std::optional<CatalystOptions> catalyst;
};

struct Scenario {
  std::string name;  // of its file, without the ending
  Time start;
  Time end;
  Duration step{};
  scene::Layout layout;
  weather::Forcing forcing;
  simulation::Params params;
  cover::Params cover;
  cover::View view;
  std::vector<Probe> probes;
  std::vector<Observations> observations;
  OutputOptions output;
  double memory_bytes = 0;               // that the run will need, about
  std::vector<std::string> assumptions;  // what was filled in, derived or ignored
  std::string resolved_toml;             // with every default filled in and every path absolute
};

// Throws InputError. Overrides are "table.key=value". The assumptions go to standard error too.
Scenario load_scenario(const std::filesystem::path& file, const std::vector<std::string>& overrides,
                       LastWeather* last_weather = nullptr);

// What the steady wind alone needs.
struct WindScenario {
  std::string name;
  scene::Layout layout;
  wind::Params params;
  double direction_deg = 0;         // where it comes from, clockwise from true north
  std::optional<double> speed_m_s;  // at the station; unset only where there is an inflow
  weather::Station station;         // its position and wind height
};

// Needs no time, site or other weather. Of a whole scenario it takes the prevailing wind.
WindScenario load_wind_scenario(const std::filesystem::path& file,
                                const std::vector<std::string>& overrides);

}  // namespace nivis::io
