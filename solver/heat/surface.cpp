#include "solver/heat/surface.hpp"

#include <cmath>

#include "core/humidity.hpp"

namespace nivis::heat {
namespace {

using column::zero_celsius_K;

constexpr auto air_J_kgK = static_cast<float>(air_heat_capacity_J_kgK);
constexpr auto stefan_boltzmann = static_cast<float>(stefan_boltzmann_W_m2K4);
constexpr float vapour_to_air_mass = 0.622F;
constexpr float louis_b = 5;
// Gusts and slope flows never let the air come to rest, and cup anemometers stall below this.
constexpr float least_wind_m_s = 0.5F;

// All that the iteration leaves unchanged.
struct Air {
  Lanes<float> temperature_C;
  Lanes<float> vapour_Pa;
  Lanes<float> humidity_per_Pa;
  Lanes<float> density_kg_m3;
  Lanes<float> neutral_m_s;       // transfer coefficient times wind speed
  Lanes<float> richardson_per_K;  // of the air's excess over the surface
  Lanes<float> louis_c;
  Lanes<float> absorbed_W_m2;  // at the surface, per true area
  Lanes<float> rain_W_m2K;
};

// Bulk transfer between the logarithmic profiles of wind and temperature, with a roughness length
// for heat a tenth of that for momentum (Garratt 1992).
void set_turbulence(const StepSetting& step, const BlockSetting& setting, const Surface& surface,
                    Air& air) {
  const column::SurfaceWeather& weather = step.weather;
  const Lanes<float> wind_m_s = load(setting, weather.wind_speed_m_s);
  const float burial = weather.temperature_height_above_snow ? 0 : 1;
  const float sensor_m = weather.temperature_height_m;
  const float wind_height_m = weather.wind_height_m;
  each_lane([&](Index lane) {
    const float height_m =
        math::max(sensor_m - burial * surface.snow_depth_m[lane], 0.25F * sensor_m);
    const float roughness_m =
        math::min(surface.roughness_m[lane], 0.1F * math::min(wind_height_m, height_m));
    const float speed_m_s = math::max(wind_m_s[lane] * setting.wind_shelter[lane], least_wind_m_s);
    const float wind_log = math::log(wind_height_m / roughness_m);
    const float heat_log = math::log(10 * height_m / roughness_m);
    const auto karman_squared = static_cast<float>(von_karman * von_karman);
    air.neutral_m_s[lane] = karman_squared * speed_m_s / (wind_log * heat_log);
    // The Richardson number is taken at the thermometer, with the wind brought down to it.
    const float local_log = heat_log - 2.302585F;
    const float local_m_s = speed_m_s * local_log / wind_log;
    air.richardson_per_K[lane] =
        (1 - setting.upright[lane]) * static_cast<float>(gravity_m_s2) * height_m /
        ((air.temperature_C[lane] + zero_celsius_K) * local_m_s * local_m_s);
    air.louis_c[lane] = 3 * louis_b * louis_b * karman_squared * std::sqrt(height_m / roughness_m) /
                        (local_log * local_log);
  });
}

Air air_over(const StepSetting& step, const BlockSetting& setting, const Surface& surface,
             SurfaceFlux& flux) {
  const column::SurfaceWeather& weather = step.weather;
  const Lanes<float> temperature_K = load(setting, weather.air_temperature_K);
  const Lanes<float> pressure_Pa = load(setting, weather.pressure_Pa);
  const Lanes<float> shortwave_W_m2 = load(setting, weather.shortwave_W_m2);
  const Lanes<float> longwave_W_m2 = load(setting, weather.longwave_W_m2);
  const Lanes<float> rain_kg_m2s = load(setting, weather.rainfall_kg_m2s);
  Air air;
  air.vapour_Pa = load(setting, weather.vapour_pressure_Pa);
  each_lane([&](Index lane) {
    air.temperature_C[lane] = temperature_K[lane] - zero_celsius_K;
    air.humidity_per_Pa[lane] = vapour_to_air_mass / pressure_Pa[lane];
    air.density_kg_m3[lane] =
        pressure_Pa[lane] / (static_cast<float>(dry_air_gas_constant_J_kgK) * temperature_K[lane]);
    const float sun_W_m2 = (1 - surface.albedo[lane]) * shortwave_W_m2[lane];
    const float light_W_m2 = surface.penetrating[lane] * sun_W_m2;
    air.absorbed_W_m2[lane] =
        sun_W_m2 - light_W_m2 + surface.emissivity[lane] * longwave_W_m2[lane];
    air.rain_W_m2K[lane] = column::water_J_kgK * rain_kg_m2s[lane] / setting.area_ratio[lane];
    flux.rain_kg_m2[lane] = rain_kg_m2s[lane] * step.dt_s;
  });
  set_turbulence(step, setting, surface, air);
  return air;
}

// Louis's (1979) stability functions, and never less than the free convection that a warm surface
// or any wall drives by itself, 1.5 dT^(1/3) W/(m2 K) (McAdams 1954).
float exchange_m_s(const Air& air, Index lane, float surface_C, float upright,
                   float greatest_richardson) {
  const float excess_K = air.temperature_C[lane] - surface_C;
  const float richardson = math::min(air.richardson_per_K[lane] * excess_K, greatest_richardson);
  const float root = std::sqrt(richardson > 0 ? 1 + louis_b * richardson : -richardson);
  const float stable = 1 / (1 + 3 * louis_b * math::max(richardson, 0.0F) * root);
  const float unstable = 1 - 3 * louis_b * richardson / (1 + air.louis_c[lane] * root);
  const float forced_m_s = air.neutral_m_s[lane] * (richardson > 0 ? stable : unstable);
  const float driving_K = math::max(math::max(-excess_K, upright * excess_K), tiny);
  const float free_m_s = 1.5F / (1.2F * air_J_kgK) * math::pow(driving_K, 1.0F / 3);
  return math::max(forced_m_s, free_m_s);
}

// One step of Newton's method. The fluxes are linearised about the guess, and so agree exactly
// with the new temperature whether or not that has converged.
void improve(const StepSetting& step, const BlockSetting& setting, const Surface& surface,
             const Response& below, const Air& air, SurfaceFlux& flux) {
  const auto fixed_W_m2K = static_cast<float>(step.heat.air_convection_W_m2K.value_or(-1));
  const auto greatest_richardson = static_cast<float>(step.heat.greatest_richardson);
  const float latent_on = step.heat.latent_flux ? 1 : 0;
  const float dt_s = step.dt_s;
  each_lane([&](Index lane) {
    const float guess_C = flux.temperature_C[lane];
    const float guess_K = guess_C + zero_celsius_K;
    const float air_J_m3K = air.density_kg_m3[lane] * air_J_kgK;
    const float resolved_m_s =
        exchange_m_s(air, lane, guess_C, setting.upright[lane], greatest_richardson);
    const float air_m_s = fixed_W_m2K < 0 ? resolved_m_s : fixed_W_m2K / air_J_m3K;

    const bool icy = surface.meltable_J_m2[lane] > 0;
    const auto latent_J_kg = icy ? static_cast<float>(sublimation_heat_J_kg)
                                 : static_cast<float>(vaporisation_heat_J_kg);
    const float over_ice_Pa = saturation_over_ice_Pa(guess_K);
    const float over_water_Pa = saturation_over_water_Pa(guess_K);
    const float saturated_Pa = icy ? over_ice_Pa : over_water_Pa;
    const float supply_m_s = surface.vapour_supply_m_s[lane];
    const float vapour_kg_m2sPa = latent_on * air.density_kg_m3[lane] * air.humidity_per_Pa[lane] *
                                  air_m_s * supply_m_s / (air_m_s + supply_m_s + tiny);
    const float vapour_kg_m2s = vapour_kg_m2sPa * (air.vapour_Pa[lane] - saturated_Pa);
    const float vapour_kg_m2sK =
        vapour_kg_m2sPa * saturated_Pa * latent_J_kg /
        (static_cast<float>(vapour_gas_constant_J_kgK) * guess_K * guess_K);

    const float emission_W_m2K =
        surface.emissivity[lane] * stefan_boltzmann * guess_K * guess_K * guess_K;
    const float rain_K = math::max(air.temperature_C[lane], 0.0F) - math::max(guess_C, 0.0F);
    const float exposed = setting.area_ratio[lane] * setting.open[lane];
    const float indoor_W_m2K = (1 - setting.open[lane]) * setting.indoor_W_m2K[lane];
    const float gain_W_m2 =
        exposed * (air.absorbed_W_m2[lane] - emission_W_m2K * guess_K +
                   air_J_m3K * air_m_s * (air.temperature_C[lane] - guess_C) +
                   latent_J_kg * vapour_kg_m2s + air.rain_W_m2K[lane] * rain_K) +
        indoor_W_m2K * (setting.indoor_C[lane] - guess_C);
    const float damping_W_m2K =
        exposed * (4 * emission_W_m2K + air_J_m3K * air_m_s + latent_J_kg * vapour_kg_m2sK +
                   (guess_C >= 0 ? air.rain_W_m2K[lane] : 0)) +
        indoor_W_m2K;

    const float below_W_m2K = 1 / (below.resistance_m2K_W[lane] + 1e-5F);
    const float per_slope = 1 / (damping_W_m2K + below_W_m2K);
    const float free_C =
        guess_C + (gain_W_m2 - below_W_m2K * (guess_C - below.temperature_C[lane])) * per_slope;
    const float melt_K = math::clamp(free_C, 0.0F, surface.meltable_J_m2[lane] / dt_s * per_slope);
    const float change_K = free_C - melt_K - guess_C;
    flux.temperature_C[lane] = free_C - melt_K;
    flux.melt_W_m2[lane] = melt_K * (damping_W_m2K + below_W_m2K);
    // The smaller coefficient loses less to rounding.
    const float from_above_W_m2 = gain_W_m2 - damping_W_m2K * change_K;
    const float from_below_W_m2 =
        below_W_m2K * (free_C - melt_K - below.temperature_C[lane]) + flux.melt_W_m2[lane];
    flux.heat_W_m2[lane] = damping_W_m2K < below_W_m2K ? from_above_W_m2 : from_below_W_m2;
    flux.vapour_kg_m2[lane] = exposed * dt_s * (vapour_kg_m2s - vapour_kg_m2sK * change_K);
  });
}

}  // namespace

NIVIS_VECTORISED Lanes<double> penetrating_light_W_m2(const StepSetting& step,
                                                      const BlockSetting& setting,
                                                      const Surface& surface) {
  const Lanes<float> shortwave_W_m2 = load(setting, step.weather.shortwave_W_m2);
  Lanes<double> light_W_m2;
  each_lane([&](Index lane) {
    light_W_m2[lane] = shortwave_W_m2[lane] * (1 - surface.albedo[lane]) *
                       surface.penetrating[lane] * setting.area_ratio[lane] * setting.open[lane];
  });
  return light_W_m2;
}

NIVIS_VECTORISED void balance_surface(const StepSetting& step, const BlockSetting& setting,
                                      const Surface& surface, const Response& below,
                                      SurfaceFlux& flux) {
  constexpr Index iterations = 3;
  const Air air = air_over(step, setting, surface, flux);
  for (Index i = 0; i < iterations; ++i) improve(step, setting, surface, below, air, flux);
}

}  // namespace nivis::heat
