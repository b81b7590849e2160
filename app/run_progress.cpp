#include "app/run_progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/log.hpp"

namespace nivis::app {
namespace {

using namespace std::chrono_literals;

constexpr const char* wipe_line = "\r\033[K";
constexpr int bar_width = 30;
constexpr double least_to_foretell = 0.05;

}  // namespace

std::string duration_text(double seconds) {
  if (seconds < 10) return fmt::format("{:.1f} s", seconds);
  if (seconds < 120) return fmt::format("{:.0f} s", seconds);
  const long minutes = std::lround(seconds / 60);
  if (minutes < 100) return fmt::format("{} min", minutes);
  return fmt::format("{} h {:02} min", minutes / 60, minutes % 60);
}

Progress::Progress(Time from, Time to)
    : from_(from),
      to_(to),
      on_terminal_(isatty(STDERR_FILENO) != 0),
      next_(began_ + (on_terminal_ ? 0s : 10s)) {}

Progress::~Progress() {
  if (on_terminal_) std::fputs(wipe_line, stderr);
}

void Progress::show(Time reached) {
  const Clock::time_point now = Clock::now();
  const double done = std::chrono::duration<double>(reached - from_) / (to_ - from_);
  if (done > 1.5 * later_.done) earlier_ = std::exchange(later_, {now, done});
  if (now < next_) return;
  std::string text = fmt::format("{:3.0f} %  {}", 100 * done, to_iso8601(reached));
  if (done > least_to_foretell) {
    const std::chrono::duration<double> spent = now - earlier_.time;
    text += fmt::format("  about {} left",
                        duration_text(spent.count() * (1 - done) / (done - earlier_.done)));
  }
  if (on_terminal_) {
    const std::string filled(std::lround(done * bar_width), '=');
    fmt::print(stderr, "{}[{:{}}] {}", wipe_line, filled, bar_width, text);
    next_ = now + 100ms;
  } else {
    note(text);
    // Ever rarer, so that the log of a long run stays short.
    next_ = now + std::clamp<Clock::duration>((now - began_) / 2, 10s, 10min);
  }
}

}  // namespace nivis::app
