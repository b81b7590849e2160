// How much snow each site can hold, given the snow round it.
#pragma once
#include <array>
#include <span>

#include "solver/drift/params.hpp"
#include "solver/scene/scene.hpp"

namespace nivis::drift {

// What an unstable site sheds, and the share that goes each way.
struct Slide {
  double depth_m = 0;
  std::array<double, scene::directions> share{};
};

// Sets the slide's shares, in proportion to this power of the slope. Returns false in a pit.
bool share_by_slope(const std::array<double, scene::directions>& drops_m, int power, Slide& slide);

// Holds a reference to the scene.
class Stability {
 public:
  Stability(const scene::Scene& scene, const AvalancheParams& params);

  // A quick test: below this depth the site is stable whatever lies round it.
  [[nodiscard]] bool is_surely_stable(Index site, double depth_m) const {
    return depth_m <= safe_m_[site];
  }

  // Nothing, for a stable site. `depth_m` has a value for every site.
  [[nodiscard]] Slide slide_from(Index site, std::span<const double> depth_m) const;

  // From the site's snow to each neighbour's.
  using Drops = std::array<double, scene::directions>;
  [[nodiscard]] Drops drops_m(Index site, std::span<const double> depth_m) const;
  // If its own plane went on.
  [[nodiscard]] double own_drop_m(Index site, Index direction) const;

 private:
  const scene::Scene& scene_;
  Field<float> critical_drop_m_;  // over one cell
  Field<float> holding_m_;        // the most that stays, whatever the slope
  Field<float> safe_m_;
};

}  // namespace nivis::drift
