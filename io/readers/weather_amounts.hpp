// From the ways in which files count precipitation and radiation to a rate for each row.
#pragma once
#include "io/readers/weather_record.hpp"

namespace nivis::io {

// The rows must be in order, and their stamp settled. Throws InputError.
void turn_amounts_into_rates(WeatherRecord& record);

}  // namespace nivis::io
