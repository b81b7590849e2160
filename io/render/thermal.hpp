// A scene as a thermal camera would show it: each surface in the colour of its temperature.
#pragma once
#include <span>

#include "io/render/film.hpp"
#include "io/render/image.hpp"
#include "solver/scene/scene.hpp"

namespace nivis::io {

struct SurfaceTemperatures {
  const scene::Scene& scene;
  std::span<const float> temperature_K;  // of each surface, walls included
  std::span<const float> snow_depth_m;   // of each site
};

// With a colour scale along its lower edge.
Image expose_thermal(const Stage& stage, const Camera& camera, int width_px, int height_px,
                     const SurfaceTemperatures& surfaces);

}  // namespace nivis::io
