// Work that another run of the same scene may already have done.
#pragma once
#include <functional>
#include <string>
#include <utility>

#include "core/archive.hpp"

namespace nivis {

class Memo {
 public:
  using Compute = std::function<void()>;
  using Keep = std::function<void(Archive&)>;
  // Restores the named result through `keep`, or else calls `compute` and saves it.
  using Store = std::function<void(const std::string& name, const Compute&, const Keep&)>;

  Memo() = default;  // remembers nothing
  explicit Memo(Store store) : store_(std::move(store)) {}

  // The same store, with this before every name.
  [[nodiscard]] Memo within(const std::string& prefix) const {
    Memo inner = *this;
    inner.prefix_ += prefix;
    return inner;
  }

  // The whole name must tell apart all inputs that give different results.
  void recall(const std::string& name, const Compute& compute, const Keep& keep) const {
    if (store_) return store_(prefix_ + name, compute, keep);
    compute();
  }

  explicit operator bool() const { return static_cast<bool>(store_); }

 private:
  Store store_;
  std::string prefix_;
};

}  // namespace nivis
