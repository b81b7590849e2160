// A picture of a steady wind: its speed and streamlines near the ground, seen from above, and in an
// upright cut along the wind.
#pragma once
#include <filesystem>

#include "solver/grid/air_flow.hpp"
#include "solver/scene/scene.hpp"

namespace nivis::io {

// The direction is where the wind comes from, clockwise from +y.
void write_wind_picture(const std::filesystem::path& png, const scene::Scene& scene,
                        const AirFlow& flow, double direction_deg, double speed_m_s);

}  // namespace nivis::io
