// Colours that stand for a quantity, and the bar that explains them.
#pragma once
#include <span>
#include <string_view>

#include "core/vec3.hpp"
#include "io/render/image.hpp"

namespace nivis::io {

struct ColourScale {
  std::span<const Vec3> stops;  // evenly spaced; red, green and blue from 0 to 255
  float least = 0;
  float most = 1;

  // Held beyond the ends.
  [[nodiscard]] Vec3 at(float value) const;
  // Along the picture's lower edge.
  void draw_bar(Image& image, std::string_view unit) const;
};

Colour to_bytes(Vec3 colour);

}  // namespace nivis::io
