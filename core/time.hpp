#pragma once
#include <chrono>
#include <string>

namespace nivis {

using Time = std::chrono::sys_seconds;  // UTC
using Duration = std::chrono::seconds;

inline double hours_between(Time from, Time to) {
  return std::chrono::duration<double, std::ratio<3600>>(to - from).count();
}

// "1995-11-01T06:00:00Z"
std::string to_iso8601(Time time);

}  // namespace nivis
