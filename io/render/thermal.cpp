#include "io/render/thermal.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/constants.hpp"
#include "io/render/colour_scale.hpp"
#include "solver/grid/loops.hpp"

namespace nivis::io {
namespace {

constexpr float unseen = std::numeric_limits<float>::quiet_NaN();
constexpr Colour backdrop{38, 44, 54};

// Cold to warm, and steadily lighter.
constexpr std::array<Vec3, 6> stops{
    {{12, 10, 60}, {80, 18, 130}, {170, 42, 120}, {232, 98, 50}, {250, 185, 40}, {255, 250, 200}}};

// The temperature at any point of the meshes, from the surfaces in the columns round it.
class Thermometer {
 public:
  explicit Thermometer(const SurfaceTemperatures& surfaces)
      : surfaces_(surfaces), scene_(surfaces.scene), first_(scene_.column_count() + 1) {
    const auto column_of = [&](Index surface) {
      const Vec3 at_m = scene_.surfaces.position_m[surface];
      return scene_.grid().column_at(at_m.x, at_m.y);
    };
    for (Index surface = 0; surface < scene_.surface_count(); ++surface) {
      if (!scene_.meets_air(surface)) continue;
      by_column_.push_back(surface);
      ++first_[column_of(surface) + 1];
    }
    std::ranges::sort(by_column_, {},
                      [&](Index surface) { return std::pair(column_of(surface), surface); });
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
  }

  // A mean that favours near surfaces, and those that face the same way: a wall's foot does not
  // take the ground's temperature.
  [[nodiscard]] float read_C(Vec3 point_m, Vec3 normal) const {
    const PlanGrid& grid = scene_.grid();
    const Index column = grid.column_at(point_m.x, point_m.y);
    const Index west = std::max(column % grid.nx - 1, 0);
    const Index east = std::min(column % grid.nx + 1, grid.nx - 1);
    double sum_K = 0;
    double weights = 0;
    for (Index j = column / grid.nx - 1; j <= column / grid.nx + 1; ++j) {
      if (!grid.has_cell(west, j)) continue;
      for (Index n = first_[grid.column(west, j)]; n < first_[grid.column(east, j) + 1]; ++n) {
        const double weight = weight_of(by_column_[n], point_m, normal);
        sum_K += weight * surfaces_.temperature_K[by_column_[n]];
        weights += weight;
      }
    }
    return weights > 0 ? static_cast<float>(sum_K / weights - melting_point_K) : unseen;
  }

 private:
  [[nodiscard]] double weight_of(Index surface, Vec3 point_m, Vec3 normal) const {
    Vec3 way_m = scene_.surfaces.position_m[surface] - point_m;
    if (surface < scene_.site_count()) way_m.z += surfaces_.snow_depth_m[surface];
    const double facing = 0.1 + std::max(0.0F, dot(normal, scene_.surfaces.normal[surface]));
    const double nearness = 1 / (0.8 + dot(way_m, way_m) / scene_.grid().cell_area_m2());
    return math::square(facing * nearness * nearness);
  }

  const SurfaceTemperatures& surfaces_;
  const scene::Scene& scene_;
  std::vector<Index> by_column_;
  std::vector<Index> first_;  // each column's place in by_column_
};

// Whole degrees round all but the rarest values.
ColourScale scale_of(std::vector<float> seen_C) {
  std::erase_if(seen_C, [](float value) { return std::isnan(value); });
  if (seen_C.empty()) return {stops};
  const auto ranked = [&](std::size_t rank) {
    std::ranges::nth_element(seen_C, seen_C.begin() + static_cast<std::ptrdiff_t>(rank));
    return seen_C[rank];
  };
  const std::size_t rare = seen_C.size() / 100;
  const float least_C = std::floor(ranked(rare));
  return {stops, least_C, std::max(std::ceil(ranked(seen_C.size() - 1 - rare)), least_C + 1)};
}

}  // namespace

Image expose_thermal(const Stage& stage, const Camera& camera, int width_px, int height_px,
                     const SurfaceTemperatures& surfaces) {
  const Thermometer thermometer(surfaces);
  std::vector<float> seen_C(static_cast<std::size_t>(width_px) * height_px, unseen);
  for_each_task(height_px, [&](Index j) {
    for (Index i = 0; i < width_px; ++i) {
      const auto x = static_cast<float>(i + 0.5 - 0.5 * width_px);
      const auto y = static_cast<float>(0.5 * height_px - j - 0.5);
      if (const auto seen = stage.see(camera.ray_through(x, y))) {
        seen_C[j * width_px + i] = thermometer.read_C(seen->point_m, seen->normal);
      }
    }
  });
  const ColourScale scale = scale_of(seen_C);
  Image image{width_px, height_px, {}};
  image.rgb.reserve(3 * seen_C.size());
  for (const float value_C : seen_C) {
    const Colour colour = std::isnan(value_C) ? backdrop : to_bytes(scale.at(value_C));
    image.rgb.insert(image.rgb.end(), colour.begin(), colour.end());
  }
  scale.draw_bar(image, "C");
  return image;
}

}  // namespace nivis::io
