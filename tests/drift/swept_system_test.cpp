#include "solver/drift/swept_system.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "solver/grid/lattice.hpp"

namespace nivis::drift {
namespace {

constexpr Index ni = 101;
constexpr Index nj = 53;
constexpr Index nk = 5;

float exact(Index i, Index j, Index k) {
  return 2 + std::sin(static_cast<float>(7 * i + 3 * j + 11 * k));
}

// A system whose solution is `exact`, with this much carried against the wind.
SweptSystem manufactured(float against) {
  SweptSystem system;
  system.resize(ni, nj, nk);
  visit_cells({ni, nj, nk}, [&](Cell cell) {
    const auto [i, j, k, at, column] = cell;
    SweptSystem::Equation e{.own = 5.1F + 2 * against,
                            .before_i = i > 0 ? 2.0F : 0,
                            .after_i = i + 1 < ni ? against : 0,
                            .before_j = j > 0 ? 1.0F : 0,
                            .after_j = j + 1 < nj ? against : 0,
                            .below = k > 0 ? 1.5F : 0,
                            .above = k + 1 < nk ? 0.5F : 0};
    e.source = e.own * exact(i, j, k) - e.before_i * exact(i - 1, j, k) -
               e.after_i * exact(i + 1, j, k) - e.before_j * exact(i, j - 1, k) -
               e.after_j * exact(i, j + 1, k) - e.below * exact(i, j, k - 1) -
               e.above * exact(i, j, k + 1);
    system.store(system.slot(i, j, k), e, 0);
  });
  return system;
}

float worst_error(const SweptSystem& system) {
  float worst = 0;
  for (Index n = 0; n < ni * nj * nk; ++n) {
    const Index i = n % ni;
    const Index j = n / ni % nj;
    const Index k = n / (ni * nj);
    worst = std::max(worst, std::abs(system.value(system.slot(i, j, k)) - exact(i, j, k)));
  }
  return worst;
}

TEST(SweptSystem, OneSweepCarriesASolutionAcrossTheGrid) {
  SweptSystem system = manufactured(0);
  system.sweep_forward();
  EXPECT_LT(worst_error(system), 1e-4);
}

TEST(SweptSystem, ConvergesWhenSomeIsCarriedAgainstTheWind) {
  SweptSystem system = manufactured(0.2F);
  for (int n = 0; n < 30; ++n) {
    system.sweep_forward();
    system.sweep_backward();
  }
  EXPECT_LT(worst_error(system), 1e-4);
}

}  // namespace
}  // namespace nivis::drift
