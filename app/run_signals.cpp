#include "app/run_signals.hpp"

#include <atomic>
#include <csignal>

namespace nivis::app {
namespace {
std::atomic<bool> requested = false;
}

void stop_gently_on_signals() {
  struct sigaction action{};
  action.sa_handler = [](int) { requested = true; };
  action.sa_flags = SA_RESTART;
  sigaction(SIGUSR1, &action, nullptr);
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

bool stop_requested() { return requested; }

}  // namespace nivis::app
