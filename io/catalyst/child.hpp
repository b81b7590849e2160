// Another program, which cannot outlive the one that started it.
#pragma once
#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

namespace nivis::io::catalyst {

class Child {
 public:
  // The first word is the program's path. It starts in `folder`, with `descriptors` numbered from
  // 3 and with its standard output going to standard error. Ctrl-C does not reach it.
  Child(const std::vector<std::string>& words, const std::filesystem::path& folder,
        const std::vector<int>& descriptors, int stop_signal);
  Child(const Child&) = delete;
  ~Child();  // stops it

  // Until it has ended. Says how, or nothing if it ended well.
  std::string wait();

 private:
  pid_t id_ = 0;
  int stop_signal_;
};

}  // namespace nivis::io::catalyst
