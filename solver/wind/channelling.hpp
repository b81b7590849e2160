// A valley turns the wind along itself, so a station in it does not show where the wind over the
// ridges comes from. The solved flows say what the station would read for each approaching wind.
#pragma once
#include <functional>

namespace nivis::wind {

// The mean of the approaching directions, each weighted by how well it explains the measured one.
// Those tried are multiples of `apart_deg`, at most `limit_deg` from it.
// `reading_deg` gives the station's direction for an approaching one, and is asked as seldom as can
// be.
double approaching_deg(double measured_deg, double apart_deg, double limit_deg,
                       const std::function<double(double)>& reading_deg);

}  // namespace nivis::wind
