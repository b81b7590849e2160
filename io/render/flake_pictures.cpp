#include "io/render/flake_pictures.hpp"

#include <cmath>
#include <limits>
#include <numbers>

#include "core/constants.hpp"
#include "io/render/animation.hpp"
#include "solver/grid/loops.hpp"

namespace nivis::io {
namespace {

constexpr std::array<float, 3> haze_colour{150, 160, 176};
constexpr float flake_white = 252;

std::uint8_t blend(float from, float to, float share) {
  return static_cast<std::uint8_t>(std::lround(math::lerp(from, to, share)));
}

// Each triangle is half transparent, and brighter the more it faces the lamp. From 0 to 1.
float light_through(const scene::RayTracer& rays, scene::Ray ray, Vec3 towards_lamp) {
  constexpr float opacity = 0.55F;
  float light = 0;
  for (float showing = 1; showing > 0.02F;) {
    const auto hit = rays.first_hit(ray);
    if (!hit) break;
    light += showing * opacity * (0.55F + 0.45F * std::abs(dot(hit->normal, towards_lamp)));
    showing *= 1 - opacity;
    ray.origin_m = ray.at(hit->distance_m + 1e-4F);
  }
  return light;
}

}  // namespace

Camera camera_towards(Vec3 eye_m, Vec3 target_m, float width_deg, int width_px) {
  const Vec3 ahead = normalised(target_m - eye_m);
  const Vec3 right = normalised(cross(ahead, {0, 0, 1}));
  return {eye_m, ahead, right, cross(right, ahead),
          static_cast<float>(2 * std::tan(width_deg / 2 * radians_per_degree) / width_px)};
}

// Haze greys the scene, as a snowfall does, so that white flakes show against white snow.
FlakePreview::FlakePreview(const cover::Surface& bare_scene, const cover::Meshes& meshes,
                           const Camera& camera, int width_px, int height_px)
    : camera_(camera),
      width_px_(width_px),
      height_px_(height_px),
      backdrop_(expose(Stage(bare_scene, meshes,
                             normalised(camera.right - 0.6F * camera.ahead + Vec3{0, 0, 0.7F}), {}),
                       camera, width_px, height_px)),
      depth_m_(backdrop_.size() / 3) {
  constexpr float visibility_m = 150;
  scene::TriangleMesh solids = bare_scene.mesh;
  for (const cover::Surface* part : {&meshes.snow, &meshes.ice, &meshes.water})
    append(solids, part->mesh);
  const scene::RayTracer rays(solids);
  for_each_task(height_px, [&](Index row) {
    for (Index column = 0; column < width_px; ++column) {
      const scene::Ray ray =
          camera.ray_through(0.5F * static_cast<float>(2 * column + 1 - width_px),
                             0.5F * static_cast<float>(height_px - 2 * row - 1));
      const auto hit = rays.first_hit(ray);
      const Index pixel = row * width_px + column;
      depth_m_[pixel] = hit ? hit->distance_m * dot(ray.direction, camera.ahead)
                            : std::numeric_limits<float>::max();
      const float haze = hit ? 1 - 0.7F * math::exp(-hit->distance_m / visibility_m) : 0.8F;
      for (Index c = 0; c < 3; ++c) {
        backdrop_[3 * pixel + c] = blend(backdrop_[3 * pixel + c], haze_colour[c], haze);
      }
    }
  });
}

void FlakePreview::dab(Vec3 point, float radius_px, float opacity,
                       std::vector<float>& showing) const {
  const float reach_px = radius_px + 0.5F;
  const auto within = [](float place_px, int size_px) {
    return static_cast<Index>(math::clamp(place_px, 0.0F, static_cast<float>(size_px)));
  };
  for (Index j = within(point.y - reach_px, height_px_);
       j < within(point.y + reach_px + 1, height_px_); ++j) {
    for (Index i = within(point.x - reach_px, width_px_);
         i < within(point.x + reach_px + 1, width_px_); ++i) {
      if (point.z > depth_m_[j * width_px_ + i]) continue;
      const float off_px = length(
          {static_cast<float>(i) + 0.5F - point.x, static_cast<float>(j) + 0.5F - point.y, 0});
      showing[j * width_px_ + i] *= 1 - opacity * math::clamp(reach_px - off_px, 0.0F, 1.0F);
    }
  }
}

// All flakes are one white, so their order does not matter: each pixel needs only the share of the
// backdrop that still shows.
Image FlakePreview::picture(std::span<const Streak> streaks) const {
  constexpr float nearest_m = 0.3F;
  constexpr float least_radius_px = 0.6F;  // a smaller flake is drawn this large, and fainter
  constexpr float most_dabs = 64;
  const auto project = [&](Vec3 point_m) {
    const Vec3 way_m = point_m - camera_.eye_m;
    const float depth_m = dot(way_m, camera_.ahead);
    const float px_per_m = 1 / (camera_.pixel * depth_m);
    return Vec3{0.5F * static_cast<float>(width_px_) + px_per_m * dot(way_m, camera_.right),
                0.5F * static_cast<float>(height_px_) - px_per_m * dot(way_m, camera_.up), depth_m};
  };

  std::vector<float> showing(depth_m_.size(), 1);
  for (const Streak& streak : streaks) {
    const Vec3 from = project(streak.from_m);
    const Vec3 to = project(streak.from_m + streak.way_m);
    if (math::min(from.z, to.z) < nearest_m) continue;
    const float true_radius_px = streak.size_m / (2 * camera_.pixel * from.z);
    const float radius_px = math::max(true_radius_px, least_radius_px);
    const float dabs = math::min(
        std::ceil(std::hypot(to.x - from.x, to.y - from.y) / radius_px + 0.1F), most_dabs);
    const float opacity = math::square(true_radius_px / radius_px) / std::sqrt(dabs);
    for (Index n = 0; n < static_cast<Index>(dabs); ++n) {
      dab(from + (static_cast<float>(n) + 0.5F) / dabs * (to - from), radius_px, opacity, showing);
    }
  }
  std::vector<std::uint8_t> rgb(backdrop_.size());
  for (std::size_t n = 0; n < rgb.size(); ++n)
    rgb[n] = blend(flake_white, backdrop_[n], showing[n / 3]);
  return {width_px_, height_px_, std::move(rgb)};
}

void write_turntable(const std::filesystem::path& webp, const scene::TriangleMesh& shape) {
  constexpr int size_px = 256;
  constexpr int frames = 48;
  constexpr std::array<float, 3> night{16, 24, 44};
  const scene::RayTracer rays(shape);
  Animation animation(size_px, size_px, 12);
  std::vector<std::uint8_t> rgb(std::size_t{3} * size_px * size_px);
  for (int frame = 0; frame < frames; ++frame) {
    const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(frame) / frames;
    const Camera camera =
        camera_towards({3 * std::sin(angle), 3 * std::cos(angle), 0.8F}, {}, 20, size_px);
    const Vec3 towards_lamp = normalised(camera.up + camera.right - camera.ahead);
    for_each_task(size_px, [&](Index row) {
      for (Index column = 0; column < size_px; ++column) {
        float light = 0;
        for (const float in_pixel : {0.25F, 0.75F}) {
          const scene::Ray ray =
              camera.ray_through(static_cast<float>(column) + in_pixel - size_px / 2.0F,
                                 size_px / 2.0F - static_cast<float>(row) - in_pixel);
          light += light_through(rays, ray, towards_lamp) / 2;
        }
        for (Index c = 0; c < 3; ++c)
          rgb[3 * (row * size_px + column) + c] = blend(night[c], 255, light);
      }
    });
    animation.add({size_px, size_px, rgb});
  }
  animation.write(webp);
}

}  // namespace nivis::io
