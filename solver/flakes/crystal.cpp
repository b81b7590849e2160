#include "solver/flakes/crystal.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/humidity.hpp"

namespace nivis::flakes {
namespace {

using math::square;
using std::numbers::pi;

// The library's pow would make runs depend on the processor.
double power(double base, double exponent) {
  return math::pow(static_cast<float>(base), static_cast<float>(exponent));
}

// Fits of Pruppacher and Klett (1997).
struct Air {
  Air(double temperature_K, double pressure_Pa)
      : density_kg_m3(pressure_Pa / (dry_air_gas_constant_J_kgK * temperature_K)),
        viscosity_Pa_s(1.718e-5 + 4.9e-8 * (temperature_K - melting_point_K)),
        conductivity_W_mK(0.0238 + 7.1e-5 * (temperature_K - melting_point_K)),
        vapour_diffusivity_m2_s(2.11e-5 * power(temperature_K / melting_point_K, 1.94) * 101325 /
                                pressure_Pa) {}

  double density_kg_m3;
  double viscosity_Pa_s;
  double conductivity_W_mK;
  double vapour_diffusivity_m2_s;
};

// Heymsfield and Westbrook (2010). The area ratio is the share of the circle round the particle
// that it covers.
double terminal_speed_m_s(const Air& air, double mass_kg, double size_m, double area_ratio) {
  constexpr double boundary_layer = 8;
  constexpr double inertial_drag = 0.35;
  const double best = 8 * mass_kg * gravity_m_s2 * air.density_kg_m3 /
                      (pi * square(air.viscosity_Pa_s) * std::sqrt(area_ratio));
  const double root = std::sqrt(1 + 4 * std::sqrt(best / inertial_drag) / square(boundary_layer));
  const double reynolds = square(boundary_layer * (root - 1) / 2);
  return reynolds * air.viscosity_Pa_s / (air.density_kg_m3 * size_m);
}

// d ln(length) / d ln(width) at each degree below 0 C (Chen and Lamb 1994). Their columns below
// -20 C are left out, since Takahashi et al. (1991) found compact crystals there.
double growth_ratio(double temperature_K) {
  constexpr std::array ratios{1.00, 0.91, 0.82, 0.69, 0.60, 1.60, 2.32, 2.09, 1.62, 1.16, 0.86,
                              0.62, 0.45, 0.35, 0.29, 0.27, 0.29, 0.33, 0.42, 0.57, 0.80, 1.00};
  const double cold_K = std::clamp(melting_point_K - temperature_K, 0.0, ratios.size() - 1.0);
  const std::size_t below = std::min(static_cast<std::size_t>(cold_K), ratios.size() - 2);
  return math::lerp(ratios[below], ratios[below + 1], cold_K - static_cast<double>(below));
}

// Mason's equation: dm/dt = 4 pi C f s / (heat term + vapour term). This is all but C f.
double uptake_kg_ms(const Cloud& cloud, const Air& air) {
  const double energy_J_kg = vapour_gas_constant_J_kgK * cloud.temperature_K;
  const double heat = (sublimation_heat_J_kg / energy_J_kg - 1) * sublimation_heat_J_kg /
                      (air.conductivity_W_mK * cloud.temperature_K);
  const double vapour =
      energy_J_kg / (air.vapour_diffusivity_m2_s *
                     saturation_over_ice_Pa(static_cast<float>(cloud.temperature_K)));
  return 4 * pi * cloud.supersaturation / (heat + vapour);
}

// C of a spheroid, by a fit that is within 6 % of the exact one from a disc to a needle 100 times
// as long as wide.
double capacitance_m(const Crystal& crystal) {
  const double aspect = crystal.length_m / crystal.width_m;
  const double shape = aspect < 1
                           ? 0.6369427 + 0.363057 * power(aspect, 0.95)
                           : 0.5714285 * power(aspect, 0.75) + 0.4285714 * power(aspect, -0.18);
  return 0.5 * crystal.width_m * shape;
}

// f of Hall and Pruppacher (1976), on the sphere of the same capacitance.
double ventilation(const Air& air, double diameter_m, double speed_m_s) {
  const double kinematic_m2_s = air.viscosity_Pa_s / air.density_kg_m3;
  const double x = power(kinematic_m2_s / air.vapour_diffusivity_m2_s, 1.0 / 3) *
                   std::sqrt(speed_m_s * diameter_m / kinematic_m2_s);
  return x < 1 ? 1 + 0.14 * x * x : 0.86 + 0.28 * x;
}

double volume_m3(const Crystal& crystal) {
  return pi / 6 * square(crystal.width_m) * crystal.length_m;
}

// Plates fall flat, and air passes between their branches. Columns lie on their side.
double area_ratio(const Crystal& crystal) {
  if (crystal.length_m > crystal.width_m) return crystal.width_m / crystal.length_m;
  return power(crystal.mass_kg / (ice_density_kg_m3 * volume_m3(crystal)), 2.0 / 3);
}

// Past 0.2 mm, plates branch and columns hollow, so new ice fills only part of its space.
void add_ice(Crystal& crystal, double mass_kg, double ratio) {
  constexpr double branching_m = 2e-4;
  const double branched = std::clamp(crystal.size_m() / branching_m - 0.5, 0.0, 1.0);
  const double filled = math::lerp(1.0, std::min(ratio, 1 / ratio), branched);
  const double swelling = 1 + mass_kg / (filled * ice_density_kg_m3 * volume_m3(crystal));
  crystal.width_m *= power(swelling, 1 / (ratio + 2));
  crystal.length_m *= power(swelling, ratio / (ratio + 2));
  crystal.mass_kg += mass_kg;
}

// Aggregates have m = 0.0185 D^1.9 and v = 11.72 D^0.41 in SI units (Locatelli and Hobbs 1974).
constexpr double mass_factor = 0.0185;
constexpr double mass_exponent = 1.9;
constexpr double speed_factor = 11.72;

// Their sizes follow N0 exp(-L D), with fewer and larger ones in warm air, where crystals stick
// (Houze et al. 1979; N0 of Wilson and Ballard 1999). The snowfall, the integral of m v N, fixes L.
// Returns the mass at the mean size of what falls.
double aggregate_mass_kg(const Weather& weather) {
  if (weather.snowfall_kg_m2s <= 0) return 0;
  constexpr double order = 1 + mass_exponent + fall_speed_exponent;
  constexpr double gamma_of_order = 2.712;
  const double cold_K = std::max(melting_point_K - weather.temperature_K, 0.0);
  const double intercept_per_m4 = 2e6 * math::exp(static_cast<float>(0.1222 * cold_K));
  const double size_m = order * power(weather.snowfall_kg_m2s / (intercept_per_m4 * mass_factor *
                                                                 speed_factor * gamma_of_order),
                                      1 / order);
  return mass_factor * power(size_m, mass_exponent);
}

}  // namespace

double water_saturation(double temperature_K) {
  const auto air_K = static_cast<float>(temperature_K);
  return saturation_over_water_Pa(air_K) / saturation_over_ice_Pa(air_K) - 1;
}

std::string_view name_of(Habit habit) {
  constexpr std::array names{"compact crystal", "plate", "dendrite", "column", "needle"};
  return names[static_cast<std::size_t>(habit)];
}

Habit Crystal::habit() const {
  const double aspect = length_m / width_m;
  if (aspect > 8) return Habit::needle;
  if (aspect > 2) return Habit::column;
  if (aspect > 0.5) return Habit::compact;
  return aspect > 0.025 ? Habit::plate : Habit::dendrite;
}

// Steps lengthen with time, and advance m^(2/3), which is exact for a sphere at rest.
Crystal grow_crystal(const Cloud& cloud, double time_s) {
  constexpr int steps = 64;
  constexpr double seed_m = 8e-6;  // a frozen droplet
  const Air air(cloud.temperature_K, cloud.pressure_Pa);
  const double ratio = growth_ratio(cloud.temperature_K);
  const double uptake = uptake_kg_ms(cloud, air);

  Crystal crystal{.width_m = seed_m, .length_m = seed_m};
  crystal.mass_kg = ice_density_kg_m3 * volume_m3(crystal);
  const auto age_s = [&](double step) { return time_s * step / steps * square(step / steps); };
  for (int step = 0; step < steps; ++step) {
    const double reach_m = capacitance_m(crystal);
    const double rate_kg_s =
        uptake * reach_m * ventilation(air, 2 * reach_m, crystal.fall_speed_m_s);
    const double gain = 1 + 2.0 / 3 * rate_kg_s * (age_s(step + 1) - age_s(step)) / crystal.mass_kg;
    add_ice(crystal, crystal.mass_kg * (gain * std::sqrt(gain) - 1), ratio);
    crystal.fall_speed_m_s =
        terminal_speed_m_s(air, crystal.mass_kg, crystal.size_m(), area_ratio(crystal));
  }
  return crystal;
}

Flake typical_flake(const Params& params, const Weather& weather) {
  constexpr double wet_above_K = melting_point_K - 1;  // Moeslund et al. (2005)
  constexpr double aggregate_area_ratio = 0.33;        // Mitchell (1996), at 3 mm
  const double cloud_K = params.cloud_temperature_C ? melting_point_K + *params.cloud_temperature_C
                                                    : std::min(weather.temperature_K, wet_above_K);
  const Crystal crystal = grow_crystal(
      {cloud_K, weather.pressure_Pa, params.supersaturation.value_or(water_saturation(cloud_K))},
      params.formation_time_s);

  // One crystal and what it has gathered: in the lightest snowfall, the crystal alone.
  Flake flake{.crystal = crystal,
              .mass_kg = crystal.mass_kg + aggregate_mass_kg(weather),
              .wet = weather.temperature_K > wet_above_K};
  const double alone = crystal.mass_kg / flake.mass_kg;
  const double loose_m = power(flake.mass_kg / mass_factor, 1 / mass_exponent);
  flake.size_m = std::max(crystal.size_m(), math::lerp(loose_m, crystal.size_m(), alone));
  flake.fall_speed_m_s = terminal_speed_m_s(
      Air(weather.temperature_K, weather.pressure_Pa), flake.mass_kg, flake.size_m,
      math::lerp(aggregate_area_ratio, area_ratio(crystal), alone));
  return flake;
}

}  // namespace nivis::flakes
