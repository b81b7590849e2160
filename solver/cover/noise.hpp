// Smooth bumps that depend only on the place and a seed, so that frames do not flicker.
#pragma once
#include "core/noise.hpp"

namespace nivis::cover {

// Two octaves, turned against each other and the axes so that no lattice shows.
NIVIS_KERNEL constexpr float bumps(float x, float y, std::uint32_t seed) {
  return 0.7F * value_noise(0.8F * x + 0.6F * y, 0.8F * y - 0.6F * x, seed) +
         0.3F * value_noise(2.1F * x - 0.9F * y, 2.1F * y + 0.9F * x, ~seed);
}

}  // namespace nivis::cover
