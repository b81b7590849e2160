// Blurs a field within each patch, by implicit diffusion along the chains of links: first those
// that run east, then those that run north. The cost does not grow with the blur's width.
#pragma once
#include <span>

#include "solver/cover/site_map.hpp"

namespace nivis::cover {

enum class AtDrops {
  closed,  // nothing leaves the patch, so its sum is kept
  zero     // the field is held at zero there, so one that grows evenly from an edge is kept
};

// Consecutive sites whose northern neighbours are consecutive too, so that vectors can step them.
struct Abreast {
  Index begin;
  Index end;
  Index to_north;  // added to a site's number; zero if these have no link there
};

// Each site has its own standard deviation. One pass gives the blur a peak; three, nearly a bell.
class Diffusion {
 public:
  Diffusion(const SiteMap& map, std::span<const float> deviation_m, int passes, AtDrops drops);

  void apply(Field<float>& values) const;

 private:
  // Of the Thomas algorithm, for each site.
  struct Factors {
    Field<float> carried;  // the share passed on to the next site
    Field<float> inverse_pivot;
  };

  void solve_east(float* u) const;
  void solve_north(float* u) const;

  const SiteMap& map_;
  int passes_;
  Factors east_;
  Factors north_;
  std::vector<std::vector<Abreast>> strips_;  // each from south to north, for a thread of its own
};

}  // namespace nivis::cover
