#pragma once
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace nivis::io::catalyst {

// Throws if a system call failed, and otherwise passes on its result.
template <class Result>
Result checked(Result result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return result;
}

// Owns an open file.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  ~Descriptor() { close(number_); }

  operator int() const { return number_; }

 private:
  int number_;
};

}  // namespace nivis::io::catalyst
