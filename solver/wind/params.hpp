#pragma once
#include <optional>
#include <vector>

#include "core/param.hpp"

namespace nivis::wind {

// A row of a measured profile of the approaching wind.
struct InflowRow {
  double height_m = 0;  // above the ground
  double speed_m_s = 0;
  std::optional<double> turbulent_energy_m2_s2;
};

// From its base up to the next band's, the approaching wind differs from the station's.
struct Band {
  double above_m = 0;
  double speed_factor = 1;
  double turn_deg = 0;

  void visit(auto&& each) {
    each(above_m, Param("above_m", "m", {0, 20000},
                        "Base of the band, above the mean height of the terrain's edge", ""));
    each(speed_factor,
         Param("speed_factor", "1", {0, 10}, "Multiplies the profile's speed in the band", ""));
    each(turn_deg, Param("turn_deg", "degree", {-180, 180},
                         "Added to the wind's direction in the band, clockwise", ""));
  }
};

struct Params {
  std::optional<double> cell_m;
  std::optional<double> roughness_m;
  double snow_roughness_m = 1e-3;
  int directions = 24;
  double reshape_cells = 0.25;
  double station_factor_limit = 2;
  double station_turn_limit_deg = 60;
  double tolerance = 0.01;
  double run_tolerance = 0.025;

  std::vector<InflowRow> inflow;  // by rising height; empty for the log law
  std::vector<Band> bands;        // by rising base

  void visit(auto&& each) {
    each(cell_m, Param("cell_m", "m", {1e-4, 1e4},
                       "Width of the wind's cells round objects, or over a terrain without any",
                       "Chosen from the scene"));
    each(roughness_m,
         Param("roughness_m", "m", {1e-6, 2}, "Roughness length of all ground, bare or under snow",
               "The ground's material"));
    each(snow_roughness_m,
         Param("snow_roughness_m", "m", {1e-6, 0.1},
               "Roughness length of snow, which a run's wind takes the ground to have",
               "Typical of seasonal snow, which spans 0.1 to 10 mm"));
    each(directions,
         Param("directions", "1", {4, 360},
               "Number of evenly spaced directions that a run solves the wind for", ""));
    each(reshape_cells,
         Param("reshape_cells", "1", {0.01, 100},
               "Uneven change of the snow, in cell widths, after which the wind is solved again",
               ""));
    each(
        station_factor_limit,
        Param("station_factor_limit", "1", {1, 10},
              "Most that the wind is scaled up or down to match a station inside the terrain", ""));
    each(station_turn_limit_deg,
         Param("station_turn_limit_deg", "degree", {0, 90},
               "Most that a run's approaching wind is turned to match a station inside the terrain",
               ""));
    each(tolerance,
         Param("tolerance", "1", {1e-4, 0.1},
               "Error at which a solve has settled, as a share of the approaching wind", ""));
    each(run_tolerance,
         Param("run_tolerance", "1", {1e-4, 0.1},
               "The same in a run, where rounding the direction already costs more than this", ""));
  }
};

}  // namespace nivis::wind
