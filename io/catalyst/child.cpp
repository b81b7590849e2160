#include "io/catalyst/child.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>
#include <utility>

#include "io/catalyst/descriptor.hpp"

namespace nivis::io::catalyst {
namespace {

constexpr int first_descriptor = 3;
constexpr int could_not_start = 127;  // as a shell says it

// Between fork and exec in a program with threads, only plain system calls are safe.
[[noreturn]] void become(char* const* words, const char* folder, std::vector<int>& descriptors,
                         int stop_signal) {
  prctl(PR_SET_PDEATHSIG, stop_signal);
  setsid();
  const int past_last = first_descriptor + static_cast<int>(descriptors.size());
  // First out of each other's way, then into place.
  for (int& descriptor : descriptors) descriptor = fcntl(descriptor, F_DUPFD, past_last);
  for (int n = first_descriptor; n < past_last; ++n) dup2(descriptors[n - first_descriptor], n);
  closefrom(past_last);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  if (chdir(folder) == 0) execv(words[0], words);
  _exit(could_not_start);
}

}  // namespace

Child::Child(const std::vector<std::string>& words, const std::filesystem::path& folder,
             const std::vector<int>& descriptors, int stop_signal)
    : stop_signal_(stop_signal) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t n = 0; n < words.size(); ++n) pointers[n] = const_cast<char*>(words[n].c_str());
  std::vector<int> to_pass = descriptors;
  id_ = checked(fork(), "fork");
  if (id_ == 0) become(pointers.data(), folder.c_str(), to_pass, stop_signal);
}

Child::~Child() {
  if (id_ == 0) return;
  kill(id_, stop_signal_);
  waitpid(id_, nullptr, 0);
}

std::string Child::wait() {
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  if (WIFSIGNALED(status)) return std::string("crashed (") + strsignal(WTERMSIG(status)) + ")";
  if (WEXITSTATUS(status) == could_not_start) return "could not load ParaView";
  return WEXITSTATUS(status) == 0 ? "" : "failed";
}

}  // namespace nivis::io::catalyst
