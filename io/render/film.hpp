// Turns a stage into pixels, with few rays and no grain.
#pragma once
#include <cstdint>
#include <vector>

#include "io/render/stage.hpp"

namespace nivis::io {

struct Camera {
  Vec3 eye_m;
  Vec3 ahead;
  Vec3 right;
  Vec3 up;
  float pixel = 0;  // its size at unit distance

  // `x` and `y` are in pixels, right and up from the middle of the picture.
  [[nodiscard]] scene::Ray ray_through(float x, float y) const {
    return {eye_m, normalised(ahead + pixel * (x * right + y * up))};
  }
};

// Red, green and blue for a display, row by row from the top.
std::vector<std::uint8_t> expose(const Stage& stage, const Camera& camera, int width_px,
                                 int height_px);

}  // namespace nivis::io
