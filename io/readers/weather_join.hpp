// One record from several files: a month each, or a quantity each.
#pragma once
#include "io/readers/weather_record.hpp"

namespace nivis::io {

// Where two hold a value for one time, the earlier in the list counts. Throws InputError.
WeatherRecord joined(const std::vector<WeatherRecord>& parts);

}  // namespace nivis::io
