// Where snow goes that an edge or a steep face cannot hold (Festenberg and Gumhold 2009, section
// 3). It falls to the site straight below; where the solid is in the way, it goes over the edge and
// banks against the foot of the wall. Only a cover without a simulation needs this.
#pragma once
#include "solver/cover/analysis.hpp"
#include "solver/cover/snow_shape.hpp"

namespace nivis::cover {

// In place of a site to go to.
inline constexpr Index off_the_scene = -1;
inline constexpr Index trapped = -2;

struct Route {
  Index from = 0;
  std::array<Index, 2> to{trapped, trapped};
  float first_share = 1;
  bool straight_down = false;
};

struct Shedding {
  std::vector<Route> routes;  // each after all those that lead to its site
  Index floor = none;         // the patch that the scene stands on, if there is one
};

// The ground of a scene is cut off square where it ends, and so keeps all its snow. Returns it.
Index cut_floor(SiteMap& map, const scene::SpanMap& spans);

std::vector<Route> find_routes(const Analysis& analysis);

struct Snowfall {
  SnowLoad load;
  double fallen_m3 = 0;
};

// Lets this depth fall on every column, and passes the excess down.
Snowfall let_fall(const Analysis& analysis, const Shedding& shedding, const Params& params,
                  float depth_m, float wetness);

}  // namespace nivis::cover
