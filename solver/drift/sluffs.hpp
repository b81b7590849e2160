// New snow runs off steep ground however thin it lies, long before the pack as a whole is unstable.
// A site loses a share of what it gains, and passes on a share of what arrives from above.
#pragma once
#include <vector>

#include "core/archive.hpp"
#include "solver/drift/stability.hpp"

namespace nivis::drift {

struct Sluff {
  Index site;
  Slide slide;          // of the site's own new snow
  double passed_share;  // of what arrives
};

// Holds references to the scene and the stability.
class Sluffs {
 public:
  Sluffs(const scene::Scene& scene, const Stability& stability, const AvalancheParams& params);

  // Notes what each site gained. Once enough has gathered, returns all that now runs, from the
  // highest site down.
  [[nodiscard]] std::vector<Sluff> gather(std::span<const float> before_m,
                                          std::span<const double> now_m);

  void archive(Archive& archive) { archive.keep("avalanches/new_snow_m", new_snow_m_); }

 private:
  struct Shares {
    float released = 0;
    float passed = 0;
  };
  struct Slope {
    Index site;
    Shares bare;
  };

  [[nodiscard]] Shares shares(Index site, std::span<const double> depth_m) const;

  const scene::Scene& scene_;
  const Stability& stability_;
  AvalancheParams params_;
  std::vector<Slope> slopes_;  // the sites steep enough to take part
  Field<float> new_snow_m_;    // on each of them
};

}  // namespace nivis::drift
