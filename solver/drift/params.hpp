#pragma once
#include <optional>

#include "core/param.hpp"

namespace nivis::drift {

struct Params {
  std::optional<double> flake_fall_speed_m_s{};
  double grain_fall_speed_m_s = 0.7;
  std::optional<double> threshold_m_s{};
  double gustiness = 0.15;
  double erosion_length_m = 20;
  double deposition_length_m = 2;
  double upwind_fetch_m = 300;
  double crest_gain = 2;
  double windward_gain = 1;
  bool sublimation = true;

  void visit(auto&& each) {
    each(flake_fall_speed_m_s, Param("flake_fall_speed_m_s", "m s-1", {0.1, 3},
                                     "Fixed fall speed of snowflakes; unset, it follows from the "
                                     "crystals that grow in the weather of each step",
                                     ""));
    each(grain_fall_speed_m_s,
         Param("grain_fall_speed_m_s", "m s-1", {0.05, 2},
               "Fall speed of grains that the wind has lifted",
               "Fitted to the total flux of Tabler (2003); other models use 0.3 to 0.5"));
    each(threshold_m_s,
         Param("threshold_m_s", "m s-1", {0.05, 2},
               "Fixed friction velocity at which dry snow starts to move; unset, it follows the "
               "snow's temperature, age and density",
               "Li and Pomeroy (1997); Liston et al. (2007)"));
    each(gustiness, Param("gustiness", "", {0, 0.5},
                          "Standard deviation of the friction velocity over its mean",
                          "Turbulence intensity at 10 m over snow, 2.4 u*/U, and slower swings"));
    each(erosion_length_m,
         Param("erosion_length_m", "m", {0.1, 1000},
               "Fetch over which the drift near the surface gains 63 % of what it lacks",
               "Kobayashi (1972): 90 % within 30 to 60 m"));
    each(deposition_length_m,
         Param("deposition_length_m", "m", {0.01, 100},
               "Distance over which it drops 63 % of what the wind can no longer carry, at a "
               "friction velocity of 0.25 m/s; it grows with the square of that",
               "The flight of a grain from 0.2 m up; the growth was chosen with Tabler's fence "
               "drifts in view"));
    each(upwind_fetch_m,
         Param("upwind_fetch_m", "m", {0, 1e9},
               "Length of snowfield beyond the scene that feeds it; 0 lets no drift in",
               "Takeuchi (1980): transport saturates in about 300 m"));
    each(crest_gain,
         Param("crest_gain", "", {0, 10},
               "Relative gain in friction velocity on relief too small for the wind's grid, per "
               "unit of its height times its wavenumber",
               "Half of the gain in stress, about 4 (Fourriere et al. 2010)"));
    each(windward_gain,
         Param("windward_gain", "", {0, 10}, "The same per unit of its slope along the wind",
               "Half of the gain in stress, about 2 (Fourriere et al. 2010)"));
    each(sublimation, Param("sublimation", "", {0, 1}, "Let suspended snow sublimate",
                            "Thorpe and Mason (1966)"));
  }
};

struct AvalancheParams {
  double critical_slope_deg = 40;
  double release_slope_deg = 30;
  double bare_slope_deg = 60;
  double run_out_slope_deg = 30;
  double ground_holding_m = 2;
  double edge_holding_m = 1;
  double debris_density_kg_m3 = 300;

  void visit(auto&& each) {
    each(critical_slope_deg,
         Param("critical_slope_deg", "degree", {10, 85}, "Steepest slope of the snow's surface",
               "Angle of repose of loose snow, 37 to 53 degrees by grain size"));
    each(
        release_slope_deg,
        Param("release_slope_deg", "degree", {0, 90}, "Slope from which new snow begins to run off",
              "McClung and Schaerer (2006); EN 1991-1-3 has the same for roofs"));
    each(run_out_slope_deg,
         Param("run_out_slope_deg", "degree", {5, 90},
               "Slope on which half of the running snow stops; 5 degrees less stops all",
               "Small slides stop at their angle of friction (McClung and Schaerer 2006)"));
    each(bare_slope_deg,
         Param("bare_slope_deg", "degree", {10, 90}, "Slope from which all new snow runs off",
               "Bloschl et al. (1991); EN 1991-1-3 has the same for roofs"));
    each(ground_holding_m,
         Param("ground_holding_m", "m", {0, 20},
               "Depth that ledges hold on ground at the critical slope, and less on steeper; at "
               "most a quarter of a cell, since larger ledges are resolved",
               "Bernhardt and Schulz (2010), as set in the Canadian Hydrological Model"));
    each(edge_holding_m,
         Param("edge_holding_m", "m", {0, 20},
               "Depth to which cohesion lets snow stand at the open edge of an object",
               "Assumed; a smaller value would understate roof loads"));
    each(debris_density_kg_m3,
         Param("debris_density_kg_m3", "kg m-3", {20, 700},
               "Sliding packs lighter snow to this density", "McClung and Schaerer (2006)"));
  }
};

}  // namespace nivis::drift
