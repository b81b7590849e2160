// Progress on standard error: a bar on a terminal, and elsewhere a plain line now and then.
#pragma once
#include <chrono>

#include "core/time.hpp"

namespace nivis::app {

class Progress {
 public:
  Progress(Time from, Time to);
  Progress(const Progress&) = delete;
  ~Progress();

  // Cheap enough to call after every step.
  void show(Time reached);

 private:
  using Clock = std::chrono::steady_clock;

  Time from_;
  Time to_;
  bool on_terminal_;
  Clock::time_point began_ = Clock::now();
  Clock::time_point next_;
  // The pace is taken over the later part of the run, since the first steps solve all the winds.
  struct Mark {
    Clock::time_point time;
    double done = 0;
  };
  Mark earlier_{began_};
  Mark later_{began_};
};

// "45 s", "12 min" or "2 h 05 min"
std::string duration_text(double seconds);

}  // namespace nivis::app
