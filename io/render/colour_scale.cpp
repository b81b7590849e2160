#include "io/render/colour_scale.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace nivis::io {

Vec3 ColourScale::at(float value) const {
  const float place = std::clamp((value - least) / (most - least), 0.0F, 1.0F) *
                      static_cast<float>(stops.size() - 1);
  const auto low = std::min(static_cast<std::size_t>(place), stops.size() - 2);
  return stops[low] + (place - static_cast<float>(low)) * (stops[low + 1] - stops[low]);
}

void ColourScale::draw_bar(Image& image, std::string_view unit) const {
  const int thickness = std::max(1, image.height / 28);
  for (int i = 0; i < image.width; ++i) {
    const float share = static_cast<float>(i) / static_cast<float>(image.width - 1);
    image.fill(i, image.height - thickness, 1, thickness,
               to_bytes(at(std::lerp(least, most, share))));
  }
  for (const double share : {0.0, 0.5, 1.0}) {
    const double value = std::round(10 * (least + share * (most - least))) / 10 + 0.0;  // not -0
    add_label(image, fmt::format("{} {}", value, unit), share, 0.965);
  }
}

Colour to_bytes(Vec3 colour) {
  const auto byte = [](float part) {
    return static_cast<std::uint8_t>(std::clamp(part, 0.0F, 255.0F));
  };
  return {byte(colour.x), byte(colour.y), byte(colour.z)};
}

}  // namespace nivis::io
