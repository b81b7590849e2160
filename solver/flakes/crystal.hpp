// What grows in the cloud, and how fast it falls. A crystal is a spheroid that gains mass by
// diffusion of vapour and shares it between its two axes (Chen and Lamb 1994). Crystals then gather
// into flakes. Not here: riming, and melting on the way down.
#pragma once
#include <cstdint>
#include <string_view>

#include "solver/flakes/params.hpp"

namespace nivis::flakes {

struct Cloud {
  double temperature_K = 0;
  double pressure_Pa = 0;
  double supersaturation = 0;  // over ice
};

// The supersaturation over ice of air that is saturated over water.
double water_saturation(double temperature_K);

enum class Habit : std::uint8_t { compact, plate, dendrite, column, needle };
std::string_view name_of(Habit habit);

struct Crystal {
  double mass_kg = 0;
  double width_m = 0;   // across the hexagon
  double length_m = 0;  // along its axis
  double fall_speed_m_s = 0;

  [[nodiscard]] double size_m() const { return width_m > length_m ? width_m : length_m; }
  [[nodiscard]] Habit habit() const;
};

Crystal grow_crystal(const Cloud& cloud, double time_s);

// The flake that is typical of a snowfall's mass.
struct Flake {
  Crystal crystal;  // of which it is made
  double mass_kg = 0;
  double size_m = 0;
  double fall_speed_m_s = 0;
  bool wet = false;
};

// Of the air that the snow falls through.
struct Weather {
  double temperature_K = 0;
  double pressure_Pa = 0;
  double snowfall_kg_m2s = 0;
};

Flake typical_flake(const Params& params, const Weather& weather);

// Among aggregates, fall speed rises with size to this power (Locatelli and Hobbs 1974).
inline constexpr double fall_speed_exponent = 0.41;

}  // namespace nivis::flakes
