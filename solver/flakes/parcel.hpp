// A parcel (the quantum of Al-Assaf and Gorgan) stands for many flakes that fly together.
#pragma once
#include <array>
#include <cstdint>

#include "core/vec3.hpp"
#include "solver/grid/field.hpp"

namespace nivis::flakes {

// The level rectangle that a parcel's flakes are spread over, from its position. The position is
// that of the flake that is drawn, anywhere in the rectangle.
struct Footprint {
  float west_m = 0;
  float east_m = 0;
  float south_m = 0;
  float north_m = 0;
};

struct Parcel {
  Vec3 position_m;
  Vec3 velocity_m_s;
  Vec3 gust;  // of the air round it, in standard deviations
  float fall_speed_m_s = 1;
  std::uint32_t id = 0;
  float size_m = 0;  // of its flakes
  float share = 1;   // of a whole parcel's mass; a power of two, so that splitting loses nothing
  Footprint footprint{};
};

// Parcels as vector lanes take them. One batch is one task for a thread.
struct alignas(64) Batch {
  // No power of two, or every array would compete for the same lines of the cache.
  static constexpr Index capacity = 1008;
  template <class T>
  using Lanes = std::array<T, capacity>;

  struct Vectors {
    Lanes<float> x;
    Lanes<float> y;
    Lanes<float> z;

    [[nodiscard]] NIVIS_KERNEL Vec3 get(Index n) const { return {x[n], y[n], z[n]}; }
    NIVIS_KERNEL void set(Index n, Vec3 value) {
      x[n] = value.x;
      y[n] = value.y;
      z[n] = value.z;
    }
  };
  // What flight in open air does not read.
  struct Load {
    float size_m;
    float share;
    Footprint footprint;
  };

  [[nodiscard]] Parcel get(Index n) const;
  void set(Index n, const Parcel& parcel);

  Vectors position_m;
  Vectors velocity_m_s;
  Vectors gust;
  Lanes<float> fall_speed_m_s;
  Lanes<float> reach_m;  // to the farthest side of the footprint
  Lanes<std::uint32_t> id;
  Lanes<Load> load;
  Index count = 0;
};

}  // namespace nivis::flakes
