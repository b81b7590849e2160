// How a flake turns. It follows from the flake's id and the time, and so costs a step nothing.
#pragma once
#include <cmath>
#include <numbers>

#include "core/noise.hpp"
#include "core/vec3.hpp"

namespace nivis::flakes {

// Even over the sphere, for two numbers that are even in [0, 1).
inline Vec3 direction_from(float height_share, float turn_share) {
  const float z = 2 * height_share - 1;
  const float across = std::sqrt(1 - z * z);
  const float angle = 2 * std::numbers::pi_v<float> * turn_share;
  return {across * std::cos(angle), across * std::sin(angle), z};
}

// A unit quaternion.
struct Orientation {
  Vec3 imaginary;
  float real = 1;

  static Orientation about(Vec3 axis, float angle) {
    return {std::sin(angle / 2) * axis, std::cos(angle / 2)};
  }
  [[nodiscard]] Vec3 turn(Vec3 vector) const {
    return vector + 2 * cross(imaginary, cross(imaginary, vector) + real * vector);
  }
};

// Each flake spins about an axis of its own, up to once a second, and noise hurries and holds it.
inline Orientation tumble(std::uint32_t id, float time_s, std::uint32_t seed) {
  constexpr float full_turn = 2 * std::numbers::pi_v<float>;
  const auto draw = [&](std::uint32_t which) { return random_share(id, which, ~seed); };
  const float turns = draw(0) + (0.2F + 0.8F * draw(1)) * time_s +
                      0.2F * value_noise(1.5F * time_s + draw(2), 0, id);
  return Orientation::about(direction_from(draw(3), draw(4)), full_turn * turns);
}

}  // namespace nivis::flakes
