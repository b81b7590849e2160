// The weather over time, whole and in the solver's terms.
#pragma once
#include <memory>
#include <vector>

#include "core/time.hpp"
#include "weather/conditions.hpp"
#include "weather/params.hpp"
#include "weather/slots.hpp"
#include "weather/station.hpp"

namespace nivis::weather {

// Cheap to copy.
class Forcing {
 public:
  Forcing() = default;
  // Serves steps from `start` to `end`.
  Forcing(const Known& known, const Station& station, const Params& params, Time start, Time end);

  [[nodiscard]] const Station& station() const { return station_; }

  // Means from `start` to `start + step`. Totals of water and light do not depend on the step.
  [[nodiscard]] Conditions over(Time start, Duration step) const;

  // Of the record's next rows with wind, from this time and for no longer than the run.
  [[nodiscard]] std::vector<double> coming_directions_deg(Time from, Duration span) const;

  // The same weather at another height above sea level.
  [[nodiscard]] Air at_elevation(const Conditions& conditions, double elevation_m) const;

  // The climate that the ground starts from. Neither depends on when the run ends.
  [[nodiscard]] float first_days_air_temperature_K() const { return first_days_K_; }
  [[nodiscard]] double yearly_excess_K() const { return yearly_excess_K_; }  // over the first days

 private:
  float first_days_K_ = 0;
  double yearly_excess_K_ = 0;
  Station station_;
  Params params_;
  std::shared_ptr<SlotSource> source_;
};

}  // namespace nivis::weather
