// The air at another height, and what falls from it.
#pragma once
#include "weather/conditions.hpp"
#include "weather/params.hpp"

namespace nivis::weather {

float standard_pressure_Pa(double elevation_m);
double standard_elevation_m(double pressure_Pa);

// The share of precipitation that falls as snow.
float snow_share(const Air& air, const Params& params);

// Adds what the gauge missed.
void correct_undercatch(Air& air, float wind_speed_m_s, const Params& params);

Air lifted(const Air& air, float rise_m, const Params& params);

}  // namespace nivis::weather
