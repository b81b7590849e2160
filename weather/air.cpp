#include "weather/air.hpp"

#include <algorithm>
#include <cmath>

#include "core/humidity.hpp"

namespace nivis::weather {
namespace {

// One Newton step on the psychrometer's equation, e = e_sat(Tw) - gamma (T - Tw), from 0 C:
// exact there, which is where the phase is decided.
float wet_bulb_C(const Air& air) {
  constexpr float saturation_Pa = 611.2F;
  constexpr float saturation_slope_Pa_K = 44.4F;
  const auto gamma_Pa_K = static_cast<float>(air_heat_capacity_J_kgK * air.pressure_Pa /
                                             (0.622 * vaporisation_heat_J_kg));
  const float temperature_C = air.temperature_K - static_cast<float>(melting_point_K);
  return (air.vapour_pressure_Pa - saturation_Pa + gamma_Pa_K * temperature_C) /
         (saturation_slope_Pa_K + gamma_Pa_K);
}

// The record's own share of snow, moved towards all snow or all rain as far as the rule moves.
float shifted_share(float recorded, float rule_there, float rule_here) {
  if (rule_here > rule_there) {
    return math::lerp(recorded, 1.0F, (rule_here - rule_there) / (1 - rule_there));
  }
  return rule_here < rule_there ? recorded * rule_here / rule_there : recorded;
}

}  // namespace

// ISO 2533.
float standard_pressure_Pa(double elevation_m) {
  return static_cast<float>(101'325 * std::pow(1 - 2.25577e-5 * elevation_m, 5.25588));
}

double standard_elevation_m(double pressure_Pa) {
  return (1 - std::pow(pressure_Pa / 101'325, 1 / 5.25588)) / 2.25577e-5;
}

float snow_share(const Air& air, const Params& params) {
  const double excess_K = wet_bulb_C(air) - params.snow_threshold_C;
  return static_cast<float>(std::clamp(0.5 - excess_K / params.mixed_phase_range_K, 0.0, 1.0));
}

void correct_undercatch(Air& air, float wind_speed_m_s, const Params& params) {
  constexpr float strongest_fitted_wind_m_s = 7;
  const double wind_catch =
      std::exp(-params.snow_undercatch_s_m * std::min(wind_speed_m_s, strongest_fitted_wind_m_s));
  air.rainfall_kg_m2s /= static_cast<float>(1 - params.rain_undercatch);
  air.snowfall_kg_m2s /= static_cast<float>((1 - params.snow_undercatch) * wind_catch);
}

Air lifted(const Air& air, float rise_m, const Params& params) {
  if (rise_m == 0) return air;
  const float rise_km = rise_m / 1000;
  Air here = air;
  here.temperature_K += static_cast<float>(params.temperature_gradient_K_km) * rise_km;

  const float humidity = air.vapour_pressure_Pa / saturation_over_water_Pa(air.temperature_K) +
                         static_cast<float>(params.humidity_gradient_pct_km / 100) * rise_km;
  here.vapour_pressure_Pa =
      std::clamp(humidity, 0.0F, 1.0F) * saturation_over_water_Pa(here.temperature_K);

  const double scale_height_m = params.pressure_scale_height_m.value_or(
      dry_air_gas_constant_J_kgK * 0.5 * (air.temperature_K + here.temperature_K) / gravity_m_s2);
  here.pressure_Pa *= math::exp(-rise_m / static_cast<float>(scale_height_m));

  // The sky keeps its emissivity.
  here.longwave_W_m2 *= math::square(math::square(here.temperature_K / air.temperature_K));

  if (const float fall_kg_m2s = air.rainfall_kg_m2s + air.snowfall_kg_m2s; fall_kg_m2s > 0) {
    const float total_kg_m2s =
        fall_kg_m2s * math::exp(static_cast<float>(params.precipitation_gradient_per_km) * rise_km);
    const float share = shifted_share(air.snowfall_kg_m2s / fall_kg_m2s, snow_share(air, params),
                                      snow_share(here, params));
    here.snowfall_kg_m2s = std::min(share, 1.0F) * total_kg_m2s;
    here.rainfall_kg_m2s = total_kg_m2s - here.snowfall_kg_m2s;
  }
  return here;
}

}  // namespace nivis::weather
