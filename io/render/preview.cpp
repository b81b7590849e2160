#include "io/render/preview.hpp"

#include <cmath>
#include <limits>

#include "core/constants.hpp"
#include "core/math.hpp"

namespace nivis::io {
namespace {

Vec3 direction_at(double bearing_deg, double elevation_deg) {
  const double bearing = bearing_deg * radians_per_degree;
  const double elevation = elevation_deg * radians_per_degree;
  return {static_cast<float>(std::sin(bearing) * std::cos(elevation)),
          static_cast<float>(std::cos(bearing) * std::cos(elevation)),
          static_cast<float>(std::sin(elevation))};
}

// Of the slanting views that have the sun to one side, which shows relief best, the one with the
// lowest foreground: along a valley, or up a slope.
double best_bearing_deg(const scene::TriangleMesh& mesh, double sun_deg) {
  const auto [low, high] = scene::bounds_of(mesh);
  double best_deg = 0;
  double lowest_m = std::numeric_limits<double>::infinity();
  for (const double bearing_deg : {115, 155, 205, 245, 295, 335, 25, 65}) {
    const double from_sun_deg = std::abs(std::remainder(bearing_deg - sun_deg, 360));
    if (from_sun_deg < 30 || from_sun_deg > 100) continue;
    const Vec3 towards_eye = direction_at(bearing_deg, 0);
    double sum_m = 0;
    double weights = 1e-30;
    for (const Vec3 vertex_m : mesh.vertices_m) {
      const double weight = math::max(dot(vertex_m - 0.5F * (low + high), towards_eye), 0.0F);
      sum_m += weight * weight * vertex_m.z;
      weights += weight * weight;
    }
    if (sum_m / weights >= lowest_m) continue;
    lowest_m = sum_m / weights;
    best_deg = bearing_deg;
  }
  return best_deg;
}

Camera frame(const scene::TriangleMesh& mesh, const PreviewSetting& setting, double sun_deg,
             std::optional<float> base_m) {
  const cover::View& view = setting.view;
  const auto [low, high] = scene::bounds_of(mesh);

  const double bearing_deg = view.azimuth_deg.value_or(best_bearing_deg(mesh, sun_deg));
  Camera camera;
  camera.ahead = -1 * direction_at(bearing_deg, view.elevation_deg.value_or(30));
  camera.right = direction_at(bearing_deg - 90, 0);
  camera.up = cross(camera.right, camera.ahead);
  const Vec3 centre_m = 0.5F * (low + high);
  camera.eye_m = centre_m - 2 * length(high - low) * camera.ahead;

  // The scene's extent in the picture sets the lens, and where the camera turns to by default.
  scene::TriangleMesh picture;
  for (const Vec3 vertex_m : mesh.vertices_m) {
    const float snow_top_m = vertex_m.z + 0.02F * length(high - low);
    for (const float z_m : {snow_top_m, base_m.value_or(vertex_m.z)}) {
      const Vec3 way_m = Vec3{vertex_m.x, vertex_m.y, z_m} - camera.eye_m;
      picture.vertices_m.push_back((1 / dot(way_m, camera.ahead)) *
                                   Vec3{dot(way_m, camera.right), dot(way_m, camera.up), 0});
    }
  }
  const auto [least, most] = scene::bounds_of(picture);
  camera.pixel = static_cast<float>(
      1.03 / view.zoom *
      math::max((most.x - least.x) / view.width_px, (most.y - least.y) / view.height_px));
  if (!view.target_x_m && !view.target_y_m && !view.target_z_m) {
    const Vec3 middle = 0.5F * (least + most);
    camera.ahead = camera.ahead + middle.x * camera.right + middle.y * camera.up;
    return camera;
  }
  Vec3 target_m = centre_m;
  if (view.target_x_m) target_m.x = static_cast<float>(*view.target_x_m - setting.origin_x_m);
  if (view.target_y_m) target_m.y = static_cast<float>(*view.target_y_m - setting.origin_y_m);
  const auto ground =
      scene::RayTracer(mesh).first_hit({{target_m.x, target_m.y, high.z + 1}, {0, 0, -1}});
  target_m.z = static_cast<float>(
      view.target_z_m.value_or(ground ? high.z + 1 - ground->distance_m : centre_m.z));
  camera.eye_m = camera.eye_m + (target_m - centre_m);
  return camera;
}

double bearing_deg_of(Vec3 way) { return std::atan2(way.x, way.y) / radians_per_degree; }

Vec3 raised(Vec3 sun) {
  constexpr double lowest_sun_deg = 22;
  const double height_deg = std::atan2(sun.z, std::hypot(sun.x, sun.y)) / radians_per_degree;
  return direction_at(bearing_deg_of(sun), math::clamp(height_deg, lowest_sun_deg, 89.0));
}

std::optional<float> plinth_base_m(const cover::Surface& bare_scene,
                                   const PreviewSetting& setting) {
  if (!setting.plinth) return {};
  const auto [low, high] = scene::bounds_of(bare_scene.mesh);
  return low.z - 0.01F * length(high - low);
}

}  // namespace

Studio::Studio(const cover::Surface& bare_scene, const cover::Meshes& meshes,
               const PreviewSetting& setting)
    : view_(setting.view),
      stage_(bare_scene, meshes, raised(setting.towards_sun), plinth_base_m(bare_scene, setting)),
      camera_(frame(bare_scene.mesh, setting, bearing_deg_of(setting.towards_sun),
                    plinth_base_m(bare_scene, setting))) {}

Image Studio::photograph() const {
  return {view_.width_px, view_.height_px,
          expose(stage_, camera_, view_.width_px, view_.height_px)};
}

Image Studio::thermogram(const SurfaceTemperatures& surfaces) const {
  return expose_thermal(stage_, camera_, view_.width_px, view_.height_px, surfaces);
}

void write_preview(const std::filesystem::path& png, const cover::Surface& bare_scene,
                   const cover::Meshes& meshes, const PreviewSetting& setting) {
  write_png(png, Studio(bare_scene, meshes, setting).photograph());
}

}  // namespace nivis::io
