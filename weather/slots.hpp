// From what is known of the weather to all that the solver needs, in short slots of time.
#pragma once
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "weather/conditions.hpp"
#include "weather/params.hpp"
#include "weather/quantity.hpp"
#include "weather/series.hpp"
#include "weather/station.hpp"

namespace nivis::weather {

// Air temperature and wind speed must be known throughout; the rest is derived where it is not.
struct Known {
  PerQuantity<Series> series;
  // The record's rows: each is `interval` long, and one of them begins at `row_start`.
  Time row_start;
  Duration interval = std::chrono::minutes(10);
  // Mean air temperatures of a record, which reaches further than the series do.
  std::optional<double> first_days_C{};
  std::optional<double> yearly_C{};
};

inline constexpr Duration first_days = std::chrono::days(10);

// Where no humidity is given.
inline constexpr double assumed_humidity_pct = 80;

// A slot depends on the weather this long before and after it, and on nothing else. So a run gets
// the same forcing wherever in the record it starts.
inline constexpr Duration slot_reach = std::chrono::days(3);

// Means over an hour or less.
struct Slot {
  Air air;
  float wind_speed_m_s = 0;
  float wind_direction_deg = 0;
  float beam_W_m2 = 0;  // across the rays, while the sun is up
  float diffuse_W_m2 = 0;
  Vec3 daylight;  // see SunPath::daylight_mean
};

struct Slots {
  Time start;
  Duration length{};
  std::vector<Slot> items;

  [[nodiscard]] Time begin_of(std::size_t slot) const {
    return start + length * static_cast<std::int64_t>(slot);
  }
  [[nodiscard]] Time middle_of(std::size_t slot) const { return begin_of(slot) + length / 2; }
};

// Derives a run's slots some weeks at a time, so that memory does not grow with its length.
class SlotSource {
 public:
  SlotSource(Known known, const Station& station, const Params& params, Time start, Time end);

  // A day or more before and after the run.
  [[nodiscard]] Time begin() const { return begin_; }
  [[nodiscard]] Time end() const { return end_; }

  // Quickest in order of time. Any thread may ask.
  [[nodiscard]] std::shared_ptr<const Slots> covering(Time from, Time to);

 private:
  Known known_;
  Station station_;
  Params params_;
  Time begin_;
  Time end_;
  std::mutex mutex_;
  std::shared_ptr<const Slots> latest_;
  Time latest_from_;  // nearer to their ends, the latest slots lack neighbours
  Time latest_to_;
};

}  // namespace nivis::weather
