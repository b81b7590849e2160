// Randomness that depends only on its arguments, and so not on threads or the order of work.
#pragma once
#include <cstdint>

#include "core/math.hpp"

namespace nivis {

// A number in [0, 1) for each three integers. The mixing is MurmurHash3's finaliser.
NIVIS_KERNEL constexpr float random_share(std::uint32_t i, std::uint32_t j, std::uint32_t seed) {
  std::uint32_t bits = i * 0x9E3779B1U ^ j * 0x7FEB352DU ^ seed * 0x846CA68BU;
  bits = (bits ^ bits >> 16U) * 0x85EBCA6BU;
  bits = (bits ^ bits >> 13U) * 0xC2B2AE35U;
  return static_cast<float>(static_cast<std::int32_t>(bits >> 8U)) * 0x1p-24F;
}

// Between -1 and 1, with a new value at each whole x and y.
NIVIS_KERNEL constexpr float value_noise(float x, float y, std::uint32_t seed) {
  const std::int32_t i = static_cast<std::int32_t>(x) - (x < 0 ? 1 : 0);
  const std::int32_t j = static_cast<std::int32_t>(y) - (y < 0 ? 1 : 0);
  const auto ease = [](float t) { return t * t * (3 - 2 * t); };
  const float east = ease(x - static_cast<float>(i));
  const float south = math::lerp(random_share(i, j, seed), random_share(i + 1, j, seed), east);
  const float north =
      math::lerp(random_share(i, j + 1, seed), random_share(i + 1, j + 1, seed), east);
  return 2 * math::lerp(south, north, ease(y - static_cast<float>(j))) - 1;
}

}  // namespace nivis
