// Refusing what cannot fit, before it is allocated.
#pragma once
#include "io/scenario/section.hpp"

namespace nivis::io {

// The machine's memory, or less where a container or a limit on the process says so.
double available_memory_bytes();

// The most that this process has held so far.
double peak_memory_bytes();

// Throws InputError, which blames the section's key for `what` and says how to get by with less.
void require_memory(double bytes, const std::string& what, const Section& section,
                    const std::string& key, const std::string& fix);

}  // namespace nivis::io
