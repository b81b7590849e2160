#include "solver/wind/channelling.hpp"

#include <cmath>

#include "core/math.hpp"

namespace nivis::wind {

double approaching_deg(double measured_deg, double apart_deg, double limit_deg,
                       const std::function<double(double)>& reading_deg) {
  // Of an hour's mean direction, between a vane and a steady, neutral flow.
  constexpr double error_deg = 12;
  const double below_deg = std::floor(measured_deg / apart_deg) * apart_deg;
  double weights = 0;
  double weighted_turn_deg = 0;
  for (const int side : {-1, 1}) {
    for (int n = (side + 1) / 2;; n += side) {
      const double turn_deg = below_deg + n * apart_deg - measured_deg;
      if (std::abs(turn_deg) > limit_deg) break;
      const double miss_deg =
          std::remainder(reading_deg(measured_deg + turn_deg) - measured_deg, 360);
      const double weight = std::exp(-0.5 * math::square(miss_deg / error_deg));
      weights += weight;
      weighted_turn_deg += weight * turn_deg;
      if (side * miss_deg > 2 * error_deg) break;  // farther ones only miss by more
    }
  }
  // Where no flow explains the reading, it stands.
  constexpr double unexplained = 1e-3;
  return measured_deg + weighted_turn_deg / (weights + unexplained);
}

}  // namespace nivis::wind
