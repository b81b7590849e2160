#include "app/sweep_processes.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <system_error>

#include "app/run_signals.hpp"

namespace nivis::app {
namespace {

[[noreturn]] void be_child(pid_t parent, int errors, const std::function<void()>& work) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);  // a killed sweep must not leave members running
  int status = getppid() == parent ? 0 : 1;
  try {
    if (status == 0) work();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    dprintf(errors, "%s", error.what());
    status = 1;
  }
  std::fflush(nullptr);
  _exit(status);  // the destructors are the parent's to run
}

}  // namespace

void Processes::start(int member, const std::function<void()>& work) {
  std::fflush(nullptr);
  std::array<int, 2> ends{};
  const pid_t parent = getpid();
  const pid_t id = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (id < 0) throw std::system_error(errno, std::generic_category(), "cannot start a member");
  if (id == 0) be_child(parent, ends[1], work);
  close(ends[1]);
  children_.push_back({member, id, ends[0], std::chrono::steady_clock::now()});
}

Processes::Ended Processes::wait() {
  constexpr int patience_ms = 200;  // for a signal that another thread took
  std::vector<pollfd> pipes;
  pipes.reserve(children_.size());
  for (const Child& child : children_) pipes.push_back({child.errors, POLLIN, 0});
  while (poll(pipes.data(), pipes.size(), patience_ms) <= 0) {
    if (!stop_requested()) continue;
    for (const Child& child : children_) kill(child.id, SIGUSR1);
  }
  const auto ready =
      std::ranges::find_if(pipes, [](const pollfd& pipe) { return pipe.revents != 0; });
  const auto child = children_.begin() + (ready - pipes.begin());
  Ended ended = collect(*child);
  children_.erase(child);
  return ended;
}

Processes::Ended Processes::collect(const Child& child) {
  std::string error;
  std::array<char, 4096> buffer{};
  for (ssize_t size = 0; (size = read(child.errors, buffer.data(), buffer.size())) > 0;) {
    error.append(buffer.data(), size);
  }
  close(child.errors);
  int status = 0;
  waitpid(child.id, &status, 0);
  if (WIFSIGNALED(status)) {
    error = fmt::format("ended by signal {} ({}){}", WTERMSIG(status), strsignal(WTERMSIG(status)),
                        WTERMSIG(status) == SIGKILL ? ", perhaps for lack of memory" : "");
  } else if (status != 0 && error.empty()) {
    error = fmt::format("ended with status {}", WEXITSTATUS(status));
  }
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - child.began;
  return {child.member, error, spent.count()};
}

}  // namespace nivis::app
