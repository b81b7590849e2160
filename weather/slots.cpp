#include "weather/slots.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <span>
#include <tuple>
#include <utility>

#include "core/humidity.hpp"
#include "weather/air.hpp"
#include "weather/sky.hpp"
#include "weather/sun.hpp"

namespace nivis::weather {
namespace {

using namespace std::chrono_literals;
using enum Quantity;

constexpr auto zero_C_K = static_cast<float>(melting_point_K);

// A slot while it is worked out. NaN is not known yet.
struct Draft : Slot {
  Time begin;
  float hour_angle_rad = 0;
  float humidity = 0;  // relative, over water
  float cloud = 0;
  float shortwave_W_m2 = 0;
  float space_beam_W_m2 = 0;
  Transmission clear;
  bool shortwave_measured = false;
  bool cloud_seen = false;

  [[nodiscard]] float space_W_m2() const { return space_beam_W_m2 * daylight.z; }
  [[nodiscard]] float clear_W_m2() const { return space_W_m2() * (clear.direct + clear.diffuse); }
};

template <class Value>
float mean_of(std::span<Draft> slots, Value value) {
  double sum = 0;
  for (const Draft& slot : slots) sum += std::invoke(value, slot);
  return static_cast<float>(sum / static_cast<double>(slots.size()));
}

class Derivation {
 public:
  Derivation(const Known& known, const Station& station, const Params& params, Duration length)
      : known_(known),
        station_(station),
        params_(params),
        length_(length),
        standard_pressure_Pa_(standard_pressure_Pa(station.elevation_m)) {}

  [[nodiscard]] Draft measured(Time begin) const;
  void shape_row(std::span<Draft> row) const;
  void find_cloud(std::span<Draft> slots) const;
  void finish(Draft& slot) const;

 private:
  [[nodiscard]] float mean(Quantity quantity, Time begin) const {
    return static_cast<float>(known_.series[quantity].mean(begin, begin + length_));
  }
  [[nodiscard]] float clear_emissivity(const Air& air) const {
    return static_cast<float>(params_.clear_sky_emissivity.value_or(clear_sky_emissivity(air)));
  }
  [[nodiscard]] float humidity_of(const Draft& slot) const;
  [[nodiscard]] float recorded_range_K(Time begin) const {
    return std::abs(mean(highest_temperature, begin) - mean(lowest_temperature, begin));
  }
  [[nodiscard]] float cloud_without_sunlight(const Draft& slot) const;
  void add_daily_cycle(std::span<Draft> day) const;
  void find_precipitation(Draft& slot) const;

  const Known& known_;
  const Station& station_;
  const Params& params_;
  Duration length_;
  float standard_pressure_Pa_;
};

float Derivation::humidity_of(const Draft& slot) const {
  const float humidity_pct = mean(relative_humidity, slot.begin);
  if (!std::isnan(humidity_pct)) return humidity_pct / 100;
  float dew_point_C = mean(dew_point, slot.begin);
  // Nights cool to about the dew point (Allen et al. 1998, eq. 48).
  if (std::isnan(dew_point_C)) dew_point_C = mean(lowest_temperature, slot.begin);
  if (std::isnan(dew_point_C)) return static_cast<float>(assumed_humidity_pct / 100);
  return std::min(1.0F, saturation_over_water_Pa(zero_C_K + dew_point_C) /
                            saturation_over_water_Pa(slot.air.temperature_K));
}

Draft Derivation::measured(Time begin) const {
  Draft slot;
  slot.begin = begin;
  slot.air.temperature_K = zero_C_K + mean(air_temperature, begin);
  slot.humidity = humidity_of(slot);
  slot.air.vapour_pressure_Pa = slot.humidity * saturation_over_water_Pa(slot.air.temperature_K);
  const float pressure_Pa = mean(pressure, begin);
  slot.air.pressure_Pa = std::isnan(pressure_Pa) ? standard_pressure_Pa_ : pressure_Pa;
  slot.air.longwave_W_m2 = mean(longwave, begin);
  slot.wind_speed_m_s = mean(wind_speed, begin);
  const double direction_deg = known_.series[wind_direction].mean(begin, begin + length_);
  if (!std::isnan(direction_deg)) {
    slot.wind_direction_deg =
        static_cast<float>(direction_deg - 360 * std::floor(direction_deg / 360));
  }
  slot.cloud = mean(cloud_cover, begin);
  slot.cloud_seen = !std::isnan(slot.cloud);
  slot.shortwave_W_m2 = mean(shortwave, begin);
  slot.shortwave_measured = !std::isnan(slot.shortwave_W_m2);

  const SunPath sun(begin + length_ / 2, station_.latitude_deg, station_.longitude_deg);
  slot.hour_angle_rad = static_cast<float>(sun.hour_angle_rad());
  slot.daylight = sun.daylight_mean(begin, begin + length_);
  slot.space_beam_W_m2 = static_cast<float>(sun.beam_above_atmosphere_W_m2());
  if (slot.daylight.z > 0) slot.clear = clear_sky(slot.air, normalised(slot.daylight).z);
  return slot;
}

// Temperature swings about the day's mean with its peak at 15:00 solar time, and slopes from
// yesterday's mean to tomorrow's. The air keeps its vapour, as far as saturation allows, and the
// sky its emissivity. The means of temperature, relative humidity and longwave stay as recorded.
void Derivation::add_daily_cycle(std::span<Draft> day) const {
  const Time begin = day.front().begin;
  const float sunlight_W_m2 = mean_of(day, [](const Draft& slot) {
    return slot.shortwave_measured ? slot.shortwave_W_m2 : 0.6F * slot.clear_W_m2();
  });
  float range_K = recorded_range_K(begin);
  if (std::isnan(range_K)) range_K = 10 * std::sqrt(sunlight_W_m2 / 250);
  range_K = static_cast<float>(params_.daily_temperature_range_K.value_or(range_K));

  const auto swing_K = [&](const Draft& slot) {
    const Time centre = slot.begin + length_ / 2;
    const double smooth_C = known_.series[air_temperature].mean(centre - 12h, centre + 12h);
    return static_cast<float>(smooth_C +
                              0.5 * range_K * std::cos(slot.hour_angle_rad - std::numbers::pi / 4));
  };
  const float mean_K = mean_of(day, [](const Draft& slot) { return slot.air.temperature_K; });
  for (Draft& slot : day) slot.air.temperature_K = swing_K(slot);
  const float shift_K =
      mean_K - mean_of(day, [](const Draft& slot) { return slot.air.temperature_K; });
  for (Draft& slot : day) slot.air.temperature_K += shift_K;

  const auto dampness = [](const Draft& slot) {
    return 1 / saturation_over_water_Pa(slot.air.temperature_K);
  };
  const auto glow = [](const Draft& slot) { return black_body_W_m2(slot.air.temperature_K); };
  const float mean_dampness = mean_of(day, dampness);
  const float mean_glow = mean_of(day, glow);
  const auto gain = [&](const Draft& slot) {
    return slot.humidity * (dampness(slot) / mean_dampness - 1);
  };
  float allowed = 1;
  for (const Draft& slot : day) {
    if (gain(slot) > 0) allowed = std::min(allowed, (1 - slot.humidity) / gain(slot));
  }
  for (Draft& slot : day) {
    slot.humidity += allowed * gain(slot);
    slot.air.vapour_pressure_Pa = slot.humidity / dampness(slot);
    slot.air.longwave_W_m2 *= glow(slot) / mean_glow;
  }
}

// Gives a row of several slots its course through the day.
void Derivation::shape_row(std::span<Draft> row) const {
  const float shortwave_W_m2 = mean_of(row, &Draft::shortwave_W_m2);
  const float clear_W_m2 = mean_of(row, &Draft::clear_W_m2);
  if (!std::isnan(shortwave_W_m2) && clear_W_m2 > 0) {
    // Twilight can exceed what the sun itself gives; that part stays spread evenly.
    const float from_sun_W_m2 = std::min(shortwave_W_m2, 1.3F * clear_W_m2);
    for (Draft& slot : row) {
      slot.shortwave_W_m2 =
          from_sun_W_m2 * slot.clear_W_m2() / clear_W_m2 + (shortwave_W_m2 - from_sun_W_m2);
    }
  }
  if (known_.interval == 24h) add_daily_cycle(row);
}

float Derivation::cloud_without_sunlight(const Draft& slot) const {
  if (!std::isnan(slot.air.longwave_W_m2)) {
    return cloud_from_emissivity(slot.air.longwave_W_m2 / black_body_W_m2(slot.air.temperature_K),
                                 clear_emissivity(slot.air));
  }
  // Clear days swing more: the light is 0.16 sqrt(range) of that above the atmosphere, against
  // 0.75 under a clear sky (Hargreaves; Allen et al. 1998, eqs. 50 and 37).
  if (const float range_K = recorded_range_K(slot.begin); !std::isnan(range_K)) {
    return cloud_from_light(0.16F * std::sqrt(range_K) / 0.75F);
  }
  constexpr float steady_fall_kg_m2s = 0.2F / 3600;
  const float fall_kg_m2s = slot.air.rainfall_kg_m2s + slot.air.snowfall_kg_m2s;
  return math::lerp(cloud_from_humidity(slot.humidity), 1.0F,
                    std::min(1.0F, fall_kg_m2s / steady_fall_kg_m2s));
}

// Measured sunlight tells the cloud best. The day centred on each slot carries it through the
// night.
void Derivation::find_cloud(std::span<Draft> slots) const {
  const auto reach = static_cast<std::size_t>(12h / length_);
  // Running sums in whole milliwatts, which are exact and so the same wherever the run starts.
  const auto milliwatts = [](const Draft& slot, float flux_W_m2) {
    return slot.shortwave_measured ? std::llround(1000 * flux_W_m2) : 0;
  };
  std::vector<std::int64_t> seen{0};
  std::vector<std::int64_t> possible{0};
  for (const Draft& slot : slots) {
    seen.push_back(seen.back() + milliwatts(slot, slot.shortwave_W_m2));
    possible.push_back(possible.back() + milliwatts(slot, slot.clear_W_m2()));
  }
  constexpr std::int64_t least_telling_mW_m2 = 15'000;
  for (std::size_t s = 0; s < slots.size(); ++s) {
    find_precipitation(slots[s]);
    if (slots[s].cloud_seen) continue;
    const std::size_t first = s - std::min(s, reach);
    const std::size_t last = std::min(slots.size(), s + reach);
    const std::int64_t clear = possible[last] - possible[first];
    slots[s].cloud = clear > least_telling_mW_m2 * static_cast<std::int64_t>(last - first)
                         ? cloud_from_light(static_cast<float>(seen[last] - seen[first]) /
                                            static_cast<float>(clear))
                         : cloud_without_sunlight(slots[s]);
  }
}

void Derivation::find_precipitation(Draft& slot) const {
  const float total_mm_h = mean(precipitation, slot.begin);
  float rain_mm_h = mean(rainfall, slot.begin);
  float snow_mm_h = mean(snowfall, slot.begin);
  if (std::isnan(rain_mm_h) && std::isnan(snow_mm_h)) {
    snow_mm_h = total_mm_h * snow_share(slot.air, params_);
  }
  // fmax takes zero in place of what is still unknown: none was given.
  if (std::isnan(rain_mm_h)) rain_mm_h = std::fmax(0.0F, total_mm_h - snow_mm_h);
  if (std::isnan(snow_mm_h)) snow_mm_h = std::fmax(0.0F, total_mm_h - rain_mm_h);
  slot.air.rainfall_kg_m2s = rain_mm_h / static_cast<float>(seconds_per_hour);
  slot.air.snowfall_kg_m2s = snow_mm_h / static_cast<float>(seconds_per_hour);
  correct_undercatch(slot.air, slot.wind_speed_m_s, params_);
}

void Derivation::finish(Draft& slot) const {
  if (std::isnan(slot.air.longwave_W_m2)) {
    slot.air.longwave_W_m2 = cloudy_sky_emissivity(clear_emissivity(slot.air), slot.cloud) *
                             black_body_W_m2(slot.air.temperature_K);
  }
  if (!slot.shortwave_measured) {
    slot.shortwave_W_m2 =
        slot.clear_W_m2() *
        (slot.cloud_seen ? light_under_cloud(slot.cloud) : light_under_effective_cloud(slot.cloud));
    slot.beam_W_m2 = slot.space_beam_W_m2 * slot.clear.direct * (1 - slot.cloud);
  } else if (slot.daylight.z > 0) {
    // A low sun would turn a small error of the clock into a huge beam, so the clear sky caps it.
    const float share = 1 - diffuse_share(slot.shortwave_W_m2 / slot.space_W_m2());
    slot.beam_W_m2 = std::min(share * slot.shortwave_W_m2 / slot.daylight.z,
                              slot.space_beam_W_m2 * slot.clear.direct);
  }
  slot.diffuse_W_m2 = std::max(0.0F, slot.shortwave_W_m2 - slot.beam_W_m2 * slot.daylight.z);
}

// The fewest equal slots of an hour or less that make up a row.
std::int64_t slots_per_row(Duration interval) {
  std::int64_t count = (interval + 1h - 1s) / 1h;
  while (interval.count() % count != 0) ++count;
  return count;
}

// Whole rows that reach a day or more beyond a period.
std::pair<Time, Time> rows_round(const Known& known, Time start, Time end) {
  const std::int64_t first_row = (start - 24h - known.row_start) / known.interval - 1;
  const std::int64_t last_row = (end + 24h - known.row_start) / known.interval + 1;
  return {known.row_start + first_row * known.interval,
          known.row_start + last_row * known.interval};
}

Slots derive_slots(const Known& known, const Station& station, const Params& params, Time start,
                   Time end) {
  const std::int64_t per_row = slots_per_row(known.interval);
  const auto [first, last] = rows_round(known, start, end);
  Slots slots{first, known.interval / per_row, {}};

  const Derivation derivation(known, station, params, slots.length);
  std::vector<Draft> drafts((last - first) / slots.length);
  for (std::size_t s = 0; s < drafts.size(); ++s)
    drafts[s] = derivation.measured(slots.begin_of(s));
  for (std::size_t s = 0; per_row > 1 && s < drafts.size(); s += per_row) {
    derivation.shape_row(std::span(drafts).subspan(s, per_row));
  }
  derivation.find_cloud(drafts);
  for (Draft& draft : drafts) derivation.finish(draft);
  slots.items.assign(drafts.begin(), drafts.end());
  return slots;
}

}  // namespace

SlotSource::SlotSource(Known known, const Station& station, const Params& params, Time start,
                       Time end)
    : known_(std::move(known)), station_(station), params_(params) {
  std::tie(begin_, end_) = rows_round(known_, start, end);
}

std::shared_ptr<const Slots> SlotSource::covering(Time from, Time to) {
  constexpr Duration ahead = std::chrono::days(60);
  const std::scoped_lock lock(mutex_);
  if (!latest_ || from < latest_from_ || to > latest_to_) {
    latest_from_ = from;
    latest_to_ = std::min(to + ahead, end_);
    latest_ = std::make_shared<Slots>(derive_slots(known_, station_, params_, from, latest_to_));
  }
  return latest_;
}

}  // namespace nivis::weather
