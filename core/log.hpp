#pragma once
#include <string_view>

namespace nivis {

// One line on standard error, which keeps standard output for results. Safe from any thread.
void note(std::string_view message);
void warn(std::string_view message);

// While one that is `on` lives, both say nothing. For what has been said already.
class Silence {
 public:
  explicit Silence(bool on);
  Silence(const Silence&) = delete;
  ~Silence();

 private:
  bool before_;
};

}  // namespace nivis
