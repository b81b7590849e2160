// Stopping a run or a sweep from outside, without losing its work.
#pragma once

namespace nivis::app {

// From here on SIGINT, SIGTERM and SIGUSR1 only ask for a stop. A second SIGINT or SIGTERM kills.
void stop_gently_on_signals();
bool stop_requested();

}  // namespace nivis::app
