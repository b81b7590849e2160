// Which surfaces the sun reaches. Its path is cut into bins of hour angle and declination, each
// traced when first needed and then kept, so a season costs under a thousand rays a surface and
// the answer does not depend on the time step. The bins depend on bare geometry alone.
#pragma once
#include <cstdint>
#include <map>
#include <optional>
#include <span>

#include "core/memo.hpp"
#include "solver/scene/surface_rays.hpp"

namespace nivis::radiation {

// The frame in which the sun moves, in scene coordinates.
struct CelestialAxes {
  Vec3 pole;  // north
  Vec3 noon;  // where the equator crosses the meridian
  Vec3 west;
};

// A direction given against true north, in the axes of the scene.
Vec3 to_scene_axes(const scene::Place& place, Vec3 direction);

// Indexes the scene when a ray is first needed, which with shared results may be never.
class LazyRays {
 public:
  explicit LazyRays(const scene::Scene& scene) : scene_(scene) {}

  const scene::SurfaceRays& get() { return rays_ ? *rays_ : rays_.emplace(scene_); }

 private:
  const scene::Scene& scene_;
  std::optional<scene::SurfaceRays> rays_;
};

class Shade {
 public:
  Shade(const scene::Scene& scene, LazyRays& rays, double bin_deg, const Memo& memo);

  // The share of the step's direct light that reaches each surface. `to_sun` is for mid-step.
  void find_lit_share(Vec3 to_sun, double step_s, std::span<float> lit_share);

 private:
  using Word = std::uint32_t;
  struct Bin {
    float height;     // sine of the sun's elevation
    Field<Word> lit;  // a bit a surface
  };

  const Bin& bin(int hour_index, int declination_index);
  // Only where `lower` and `higher` differ, if they are given.
  [[nodiscard]] Bin trace(int hour_index, int declination_index, const Bin* lower,
                          const Bin* higher) const;

  const scene::Scene& scene_;
  LazyRays& rays_;
  Memo memo_;
  CelestialAxes axes_;
  double hour_bin_rad_;
  double declination_bin_rad_;
  std::map<std::pair<int, int>, Bin> bins_;
};

}  // namespace nivis::radiation
