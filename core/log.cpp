#include "core/log.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>

namespace nivis {
namespace {
std::atomic<bool> silent = false;
}

Silence::Silence(bool on) : before_(silent.exchange(on || silent)) {}
Silence::~Silence() { silent = before_; }

void note(std::string_view message) {
  if (silent) return;
  // On a terminal the line may hold a progress bar, which is wiped first.
  fmt::print(stderr, "{}{}\n", isatty(STDERR_FILENO) != 0 ? "\r\033[K" : "", message);
}

void warn(std::string_view message) { note(fmt::format("warning: {}", message)); }

}  // namespace nivis
