// Animations of falling flakes, as WebP files.
#pragma once
#include <filesystem>
#include <memory>
#include <span>

#include "io/render/film.hpp"

struct WebPAnimEncoder;

namespace nivis::io {

class Animation {
 public:
  Animation(int width_px, int height_px, double frames_per_s);
  // Red, green and blue, row by row from the top.
  void add(const std::vector<std::uint8_t>& rgb);
  void write(const std::filesystem::path& webp);

 private:
  [[nodiscard]] int time_ms() const;

  int width_px_;
  int height_px_;
  double frames_per_s_;
  int frames_ = 0;
  std::shared_ptr<WebPAnimEncoder> encoder_;
};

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

  [[nodiscard]] std::vector<std::uint8_t> picture(std::span<const Streak> streaks) const;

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
