#include "weather/forcing.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include "core/constants.hpp"
#include "weather/air.hpp"
#include "weather/sun.hpp"

namespace nivis::weather {
namespace {

constexpr std::array air_members{&Air::temperature_K,   &Air::vapour_pressure_Pa,
                                 &Air::pressure_Pa,     &Air::rainfall_kg_m2s,
                                 &Air::snowfall_kg_m2s, &Air::longwave_W_m2};

// A rough yearly wave over land: it peaks on 22 July in the north, and grows with latitude.
double seasonal_warmth_K(Time time, double latitude_deg) {
  constexpr double peak_day = 202;
  const double days = static_cast<double>(time.time_since_epoch().count()) / seconds_per_day;
  return std::clamp(0.2 * latitude_deg, -13.0, 13.0) *
         std::cos(360 * radians_per_degree * (days - peak_day) / 365.2425);
}

// A weighted mean of slots.
class Blend {
 public:
  void add(const Slot& slot, Vec3 daylight, double weight) {
    for (std::size_t m = 0; m < air_members.size(); ++m)
      air_[m] += weight * slot.air.*air_members[m];
    speed_m_s_ += weight * slot.wind_speed_m_s;
    diffuse_W_m2_ += weight * slot.diffuse_W_m2;
    beam_W_m2_ = beam_W_m2_ + static_cast<float>(weight * slot.beam_W_m2) * daylight;
    // Directions count by their wind, with a little for calm air so that it keeps its own.
    const double pull = weight * (slot.wind_speed_m_s + 1e-6);
    east_ += pull * std::sin(radians_per_degree * slot.wind_direction_deg);
    north_ += pull * std::cos(radians_per_degree * slot.wind_direction_deg);
  }

  [[nodiscard]] Conditions result() const {
    Conditions mean;
    for (std::size_t m = 0; m < air_members.size(); ++m)
      mean.air.*air_members[m] = static_cast<float>(air_[m]);
    mean.wind_speed_m_s = static_cast<float>(speed_m_s_);
    mean.wind_direction_deg =
        std::fmod(static_cast<float>(360 + std::atan2(east_, north_) / radians_per_degree), 360.0F);
    mean.sunlight.diffuse_W_m2 = static_cast<float>(diffuse_W_m2_);
    mean.sunlight.direct_normal_W_m2 = length(beam_W_m2_);
    if (mean.sunlight.direct_normal_W_m2 > 0) mean.sunlight.to_sun = normalised(beam_W_m2_);
    return mean;
  }

 private:
  std::array<double, air_members.size()> air_{};
  double speed_m_s_ = 0;
  double east_ = 0;
  double north_ = 0;
  double diffuse_W_m2_ = 0;
  Vec3 beam_W_m2_;
};

}  // namespace

Forcing::Forcing(const Known& known, const Station& station, const Params& params, Time start,
                 Time end)
    : station_(station),
      params_(params),
      source_(std::make_shared<SlotSource>(known, station, params, start, end)) {
  const double first_days_C = known.first_days_C.value_or(
      known.series[Quantity::air_temperature].mean(start, start + first_days));
  first_days_K_ = static_cast<float>(melting_point_K + first_days_C);
  yearly_excess_K_ = known.yearly_C
                         ? *known.yearly_C - first_days_C
                         : -seasonal_warmth_K(start + first_days / 2, station.latitude_deg);
}

Conditions Forcing::over(Time start, Duration step) const {
  const Time end = start + step;
  if (!source_ || start < source_->begin() || end > source_->end()) {
    throw std::out_of_range("There is no weather for " + to_iso8601(start));
  }
  const auto sun_at = [&](Time time) {
    return SunPath(time, station_.latitude_deg, station_.longitude_deg);
  };
  const auto slots = source_->covering(start, end);
  Blend blend;
  for (auto s = static_cast<std::size_t>((start - slots->start) / slots->length);
       slots->begin_of(s) < end; ++s) {
    const Slot& slot = slots->items[s];
    const Time from = std::max(start, slots->begin_of(s));
    const Time to = std::min(end, slots->begin_of(s + 1));
    const Vec3 daylight = to - from == slots->length
                              ? slot.daylight
                              : sun_at(slots->middle_of(s)).daylight_mean(from, to);
    blend.add(slot, daylight,
              static_cast<double>((to - from).count()) / static_cast<double>(step.count()));
  }
  Conditions conditions = blend.result();
  if (conditions.sunlight.direct_normal_W_m2 == 0) {
    conditions.sunlight.to_sun = sun_at(start + step / 2).direction();
  }
  return conditions;
}

std::vector<double> Forcing::coming_directions_deg(Time from, Duration span) const {
  const Time to = std::min(from + span, source_->end());
  const auto slots = source_->covering(from, to);
  std::vector<double> directions_deg;
  for (auto s = static_cast<std::size_t>((from - slots->start) / slots->length);
       slots->begin_of(s) < to; ++s) {
    const Slot& slot = slots->items[s];
    if (slot.wind_speed_m_s > 0) directions_deg.push_back(slot.wind_direction_deg);
  }
  return directions_deg;
}

Air Forcing::at_elevation(const Conditions& conditions, double elevation_m) const {
  return lifted(conditions.air, static_cast<float>(elevation_m - station_.elevation_m), params_);
}

}  // namespace nivis::weather
