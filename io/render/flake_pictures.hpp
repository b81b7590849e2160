// Pictures of falling flakes, and of one flake.
#pragma once
#include <filesystem>
#include <span>

#include "io/render/film.hpp"
#include "io/render/image.hpp"

namespace nivis::io {

// With the horizon level.
Camera camera_towards(Vec3 eye_m, Vec3 target_m, float width_deg, int width_px);

// The scene is traced once, and each frame's flakes are drawn over it.
class FlakePreview {
 public:
  // A flake, and where it goes while the shutter is open.
  struct Streak {
    Vec3 from_m;
    Vec3 way_m;
    float size_m;
  };

  FlakePreview(const cover::Surface& bare_scene, const cover::Meshes& meshes, const Camera& camera,
               int width_px, int height_px);

  [[nodiscard]] Image picture(std::span<const Streak> streaks) const;

 private:
  // The point is in pixels from the top left, and its z is its depth.
  void dab(Vec3 point, float radius_px, float opacity, std::vector<float>& showing) const;

  Camera camera_;
  int width_px_;
  int height_px_;
  std::vector<std::uint8_t> backdrop_;
  std::vector<float> depth_m_;
};

// One turn of a shape of diameter 1.
void write_turntable(const std::filesystem::path& webp, const scene::TriangleMesh& shape);

}  // namespace nivis::io
