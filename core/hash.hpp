// A fingerprint of values, to tell whether two inputs are the same.
#pragma once
#include <cstddef>
#include <cstdint>
#include <span>

namespace nivis {

// FNV-1a, of values without padding.
class Hash {
 public:
  explicit Hash(std::uint64_t so_far = 0xCBF29CE484222325) : value_(so_far) {}

  template <class Values>
  Hash& add(const Values& values) {
    for (const std::byte byte : std::as_bytes(std::span(values))) {
      value_ = (value_ ^ std::to_integer<std::uint64_t>(byte)) * 0x100000001B3;
    }
    return *this;
  }
  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_;
};

}  // namespace nivis
