// From a record's rows to series without gaps.
#pragma once
#include "io/readers/weather_record.hpp"
#include "io/scenario/period.hpp"
#include "weather/series.hpp"

namespace nivis::io {

// From the first value to the last.
Period coverage_of(const WeatherRecord& record, weather::Quantity quantity);

// Of the possible values that are stamped within the period.
std::optional<double> mean_of(const WeatherRecord& record, weather::Quantity quantity,
                              Period period);

// Unless the scenario says otherwise.
Duration default_max_gap(const WeatherRecord& record);

// The longest period in which none of these has a longer gap than that; nothing if none has any.
std::optional<Period> longest_clear_period(const WeatherRecord& record,
                                           const std::vector<weather::Quantity>& quantities);

struct GapRule {
  Duration longest_filled{};  // by a straight line
  bool required = true;       // then a longer gap is an error; else it stays unknown, to be derived
};

// The series over the run and the days round it. Throws InputError, and tells `weather` of gaps.
weather::Series series_of(const WeatherRecord& record, weather::Quantity quantity, Period run,
                          GapRule rule, const Section& weather);

}  // namespace nivis::io
