// Each member of a sweep runs in a process of its own, so that a crash or a lack of memory ends
// only that member. The processes are forks, which start at once and inherit the parsed weather.
#pragma once
#include <sys/types.h>

#include <chrono>
#include <functional>
#include <string>
#include <vector>

namespace nivis::app {

class Processes {
 public:
  struct Ended {
    int member;
    std::string error;  // empty if the work returned
    double seconds;
  };

  // The caller must not have started the thread pool, which a fork would lose.
  void start(int member, const std::function<void()>& work);

  // Until one has ended. Meanwhile it passes on a request to stop.
  Ended wait();

  [[nodiscard]] int running() const { return static_cast<int>(children_.size()); }

 private:
  struct Child {
    int member;
    pid_t id;
    int errors;  // a pipe, which closes when the process ends
    std::chrono::steady_clock::time_point began;
  };
  static Ended collect(const Child& child);

  std::vector<Child> children_;
};

}  // namespace nivis::app
