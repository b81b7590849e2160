// Neighbouring stacks are interleaved, layer by layer, so that one vector serves many of them.
#pragma once
#include <array>
#include <span>

#include "solver/grid/loops.hpp"

namespace nivis::column {

inline constexpr Index lanes = vector_lanes;

template <class T>
struct alignas(64) Lanes : std::array<T, lanes> {};

// kernel(lane), as one vector operation. Call it from within a NIVIS_VECTORISED function.
template <class Kernel>
void each_lane(Kernel kernel) {
#pragma omp simd
  for (Index lane = 0; lane < lanes; ++lane) kernel(lane);
}

// Asks for what will soon be needed, where the processor cannot see it coming.
template <class T>
void prefetch(const T& rows) {
  const std::byte* bytes = std::as_bytes(std::span(&rows, 1)).data();
  for (std::size_t at = 0; at < sizeof(T); at += alignof(Lanes<float>))
    __builtin_prefetch(bytes + at, 0, 2);
}

template <class T>
bool any_positive(const Lanes<T>& values) {
  Index count = 0;
  for (const T value : values) count += value > 0 ? 1 : 0;
  return count > 0;
}

}  // namespace nivis::column
