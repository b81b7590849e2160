// What the wind can lift and carry over a wide, even snowfield. u* is the friction velocity.
#pragma once
#include "core/constants.hpp"
#include "core/humidity.hpp"
#include "core/math.hpp"

namespace nivis::drift {

// The u* at which loose, dry grains move: Li and Pomeroy (1997), as Marsh et al. (2020) write it.
// Warm grains stick together, and below -27 C the fit rises again.
NIVIS_KERNEL inline float loose_threshold_m_s(float air_temperature_K) {
  const float celsius =
      math::clamp(air_temperature_K - static_cast<float>(melting_point_K), -50.0F, 0.0F);
  return 0.35F + celsius / 150 + celsius * celsius / 8200;
}

// The u* that tears grains from a settled surface. Bonds grow with the logarithm of its age: the
// wind at which snow blows half of the time rises by 0.9 m/s, or an eighth, for each factor of e in
// hours (Li and Pomeroy 1997b). A crust follows Liston et al. (2007).
NIVIS_KERNEL inline float bonded_threshold_m_s(float loose_m_s, float age_days,
                                               float density_kg_m3) {
  return math::max(loose_m_s * (1 + 0.125F * math::log(1 + 24 * age_days)),
                   0.005F * math::exp(0.013F * density_kg_m3));
}

// The air between the snow and the middle of the lowest wind cell.
struct SurfaceLayer {
  float height_m;
  float roughness_m;
  float air_density_kg_m3;
  float fall_speed_m_s;
};

struct Load {
  float flux_kg_ms;           // through the layer, per metre of width
  float concentration_kg_m3;  // at its top
};

// Saltation after Pomeroy and Gray (1990), in a layer h = 0.0844 u*^1.27 deep where grains move at
// 2.8 times the threshold; above it the Rouse profile, carried by the logarithmic wind.
NIVIS_KERNEL inline Load steady_load(const SurfaceLayer& layer, float friction_m_s,
                                     float threshold_m_s) {
  const float u = math::max(friction_m_s, threshold_m_s);
  const float depth_m = 0.0844F * math::pow(u, 1.27F);
  const float saltating_kg_m3 =
      layer.air_density_kg_m3 * (1 - math::square(threshold_m_s / u)) / (3.29F * u);

  // Suspended snow thins upward as z^-R, with R = w / (k u*). A storm lifts heavier grains, which
  // keeps R above 1 and the load finite.
  const float rouse = math::max(layer.fall_speed_m_s / (static_cast<float>(von_karman) * u), 1.25F);
  // With t = ln(z / h), the suspended flux is c h u*/k times the integral of e^(a t) (b + t) dt.
  const float a = 1 - rouse;
  const float b = math::max(math::log(depth_m / layer.roughness_m), 0.0F);
  const float top = math::max(math::log(layer.height_m / depth_m), 0.0F);
  const float integral = (math::exp(a * top) * (b + top - 1 / a) - (b - 1 / a)) / a;
  // The wind's cell reaches down to the snow, and already carries this much of it.
  const float in_cell = math::exp(a * top) * (b + top);
  const float speed_m_s = 2.8F * threshold_m_s +
                          u / static_cast<float>(von_karman) * math::max(integral - in_cell, 0.0F);
  return {saltating_kg_m3 * depth_m * speed_m_s, saltating_kg_m3 * math::exp(-rouse * top)};
}

// How far grains fly before they are dropped, at the u* that they arrive with. Both their height
// and their speed grow with it; and in a thick layer they must sink through all of it.
NIVIS_KERNEL inline float flight_m(const SurfaceLayer& layer, float friction_m_s,
                                   float near_threshold_m) {
  constexpr float threshold_m_s = 0.25F;
  const float wind_m_s =
      friction_m_s / static_cast<float>(von_karman) * math::log(layer.height_m / layer.roughness_m);
  return math::max(near_threshold_m * math::square(math::max(friction_m_s / threshold_m_s, 1.0F)),
                   wind_m_s * layer.height_m / layer.fall_speed_m_s);
}

// Gusts make u* normal about its mean. Three Gauss-Hermite points, at the mean and this many
// standard deviations to each side, give the mean load.
inline constexpr float gust_deviations = 1.7320508F;

NIVIS_KERNEL inline Load gusty_load(const SurfaceLayer& layer, float friction_m_s,
                                    float threshold_m_s, float gustiness) {
  const float swing_m_s = gust_deviations * gustiness * friction_m_s;
  const Load lull = steady_load(layer, friction_m_s - swing_m_s, threshold_m_s);
  const Load mean = steady_load(layer, friction_m_s, threshold_m_s);
  const Load gust = steady_load(layer, friction_m_s + swing_m_s, threshold_m_s);
  return {(lull.flux_kg_ms + 4 * mean.flux_kg_ms + gust.flux_kg_ms) / 6,
          (lull.concentration_kg_m3 + 4 * mean.concentration_kg_m3 + gust.concentration_kg_m3) / 6};
}

// The share of its mass that a suspended grain of 0.1 mm radius loses each second: Thorpe and
// Mason (1966), with Nu = Sh = 1.79 + 0.606 sqrt(Re) for its fall. No frost grows on it.
inline float sublimation_per_s(float temperature_K, float vapour_pressure_Pa) {
  constexpr double radius_m = 1e-4;
  constexpr double nusselt = 3.5;
  constexpr double conductivity_W_mK = 0.023;
  constexpr double diffusivity_m2_s = 2.2e-5;
  const double saturation_Pa = saturation_over_ice_Pa(temperature_K);
  const double gas_J_kg = vapour_gas_constant_J_kgK * temperature_K;
  const double resistance = sublimation_heat_J_kg / (conductivity_W_mK * temperature_K) *
                                (sublimation_heat_J_kg / gas_J_kg - 1) +
                            gas_J_kg / (diffusivity_m2_s * saturation_Pa);
  const double dryness = math::max(1 - vapour_pressure_Pa / saturation_Pa, 0.0);
  return static_cast<float>(1.5 * nusselt * dryness /
                            (ice_density_kg_m3 * radius_m * radius_m * resistance));
}

}  // namespace nivis::drift
