#include "solver/flakes/parcel.hpp"

#include <algorithm>

namespace nivis::flakes {

Parcel Batch::get(Index n) const {
  return {position_m.get(n), velocity_m_s.get(n), gust.get(n),      fall_speed_m_s[n], id[n],
          load[n].size_m,    load[n].share,       load[n].footprint};
}

void Batch::set(Index n, const Parcel& parcel) {
  const Footprint& footprint = parcel.footprint;
  position_m.set(n, parcel.position_m);
  velocity_m_s.set(n, parcel.velocity_m_s);
  gust.set(n, parcel.gust);
  fall_speed_m_s[n] = parcel.fall_speed_m_s;
  reach_m[n] =
      std::max({-footprint.west_m, footprint.east_m, -footprint.south_m, footprint.north_m});
  id[n] = parcel.id;
  load[n] = {parcel.size_m, parcel.share, footprint};
}

}  // namespace nivis::flakes
