#include "io/render/wind_picture.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "core/constants.hpp"
#include "io/render/colour_scale.hpp"

namespace nivis::io {
namespace {

constexpr Index width = 1000;  // in pixels
constexpr Index plan_height = 700;
constexpr Index cut_height = 300;
constexpr Index line_spacing = 9;
constexpr Index longest_line = 2500;

// What a panel shows at a place in it, given in pixels from its top left corner.
struct Sample {
  bool in_air = false;
  float speed_m_s = 0;
  float right = 0;  // the wind's direction in the panel
  float down = 0;
  float shade = 1;
};
using Sampler = std::function<Sample(float, float)>;

// From deep blue in still air through white to orange.
constexpr std::array<Vec3, 5> stops{
    {{30, 60, 130}, {90, 150, 210}, {225, 238, 246}, {250, 200, 120}, {215, 85, 45}}};

class Panel {
 public:
  Panel(Index height, Sampler sample, const ColourScale& scale)
      : height_(height),
        sample_(std::move(sample)),
        colours_(width * height),
        owner_(colours_.size()) {
    for_each_task(height, [&](Index y) {
      for (Index x = 0; x < width; ++x) {
        const Sample here = sample_(static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F);
        colours_[y * width + x] =
            here.shade * (here.in_air ? scale.at(here.speed_m_s) : Vec3{95, 90, 88});
      }
    });
    Index line = 0;
    for (Index y = line_spacing; y < height; y += 2 * line_spacing) {
      for (Index x = line_spacing; x < width; x += 2 * line_spacing) {
        if (owner(x, y) != 0) continue;
        ++line;
        for (const float way : {0.7F, -0.7F})
          trace(static_cast<float>(x), static_cast<float>(y), way, line);
      }
    }
  }

  void append_to(std::vector<std::uint8_t>& bytes) const {
    for (const Vec3 colour : colours_) {
      std::ranges::copy(to_bytes(colour), std::back_inserter(bytes));
    }
  }

 private:
  // The streamline that first came into this square, which keeps others out.
  Index& owner(Index x, Index y) { return owner_[y / line_spacing * width + x / line_spacing]; }

  // By the midpoint rule, with the wind or against it.
  void trace(float x, float y, float step, Index line) {
    const auto advance = [&](float from_x, float from_y, float by) {
      const Sample here = sample_(from_x, from_y);
      const float norm = here.in_air ? std::hypot(here.right, here.down) : 0;
      return norm > 0 ? Vec3{x + by * here.right / norm, y + by * here.down / norm, 0}
                      : Vec3{-1, -1, 0};
    };
    for (Index n = 0; n < longest_line; ++n) {
      const Vec3 half = advance(x, y, step / 2);
      const Vec3 next = half.x < 0 ? half : advance(half.x, half.y, step);
      x = next.x;
      y = next.y;
      if (x < 0 || y < 0 || x >= width || y >= static_cast<float>(height_)) return;
      Index& first = owner(static_cast<Index>(x), static_cast<Index>(y));
      if (first != 0 && first != line) return;
      first = line;
      Vec3& colour = colours_[static_cast<Index>(y) * width + static_cast<Index>(x)];
      colour = colour + 0.45F * (Vec3{15, 20, 35} - colour);
    }
  }

  Index height_;
  Sampler sample_;
  std::vector<Vec3> colours_;
  std::vector<Index> owner_;
};

// What is worth looking at: the objects with their wakes, or else the whole terrain.
struct Subject {
  Vec3 centre_m;
  float width_m;   // of the picture
  float height_m;  // of the plan above the ground
};

Subject subject_of(const scene::Scene& scene, const AirGrid& grid) {
  const PlanGrid& plan = scene.grid();
  const auto whole_m = static_cast<float>(
      plan.cell_m * std::max<double>(plan.nx, 1.0 * plan.ny * width / plan_height));
  if (scene.layout.objects.empty()) {
    const Vec3 centre_m{static_cast<float>(plan.west_m + plan.east_m()) / 2,
                        static_cast<float>(plan.south_m + plan.north_m()) / 2, 0};
    return {centre_m, whole_m, std::max(std::min(10.0F, whole_m / 50), grid.thickness_m(0, 0, 0))};
  }
  scene::TriangleMesh all;
  for (const scene::Object& object : scene.layout.objects) scene::append(all, object.mesh);
  const scene::Bounds bounds = scene::bounds_of(all);
  const Vec3 size_m = bounds.high_m - bounds.low_m;
  return {0.5F * (bounds.low_m + bounds.high_m), 1.5F * std::max(size_m.x, size_m.y) + 6 * size_m.z,
          size_m.z / 4};
}

Sample sample_of(const AirFlow& flow, Vec3 point_m, Vec3 right, Vec3 down) {
  const Vec3 wind_m_s = flow.velocity_at_m_s(point_m);
  return {length(wind_m_s) > 0 && flow.grid->volume_m3[flow.grid->cell_at(point_m).at] > 0,
          length(wind_m_s), dot(wind_m_s, right), dot(wind_m_s, down)};
}

}  // namespace

void write_wind_picture(const std::filesystem::path& png, const scene::Scene& scene,
                        const AirFlow& flow, double direction_deg, double speed_m_s) {
  const AirGrid& grid = *flow.grid;
  const Subject subject = subject_of(scene, grid);
  const float pixel_m = subject.width_m / width;
  const auto ground_m = [&](Vec3 point_m) {
    const float floor_m = grid.floor_at_m(point_m.x, point_m.y);
    const bool in_scene = scene.grid().contains(point_m.x, point_m.y);
    return in_scene ? std::max(floor_m, scene.layout.terrain.at(point_m.x, point_m.y)) : floor_m;
  };

  const auto from_above = [&](float x, float y) {
    Vec3 point_m = subject.centre_m + pixel_m * Vec3{x - width / 2.0F, plan_height / 2.0F - y, 0};
    point_m.z = ground_m(point_m) + subject.height_m;
    Sample sample = sample_of(flow, point_m, {1, 0, 0}, {0, -1, 0});
    const Vec3 to_light_m{-pixel_m, pixel_m, 0};
    const float rise_m = grid.floor_at_m(point_m.x + to_light_m.x, point_m.y + to_light_m.y) -
                         grid.floor_at_m(point_m.x, point_m.y);
    sample.shade = 0.95F - 0.15F * std::tanh(rise_m / pixel_m);
    return sample;
  };

  const double from_rad = direction_deg * radians_per_degree;
  const Vec3 downwind{static_cast<float>(-std::sin(from_rad)),
                      static_cast<float>(-std::cos(from_rad)), 0};
  const float bottom_m = ground_m(subject.centre_m) -
                         (scene.layout.objects.empty() ? 0.45F : 0.25F) * cut_height * pixel_m;
  const auto from_the_side = [&](float x, float y) {
    Vec3 point_m = subject.centre_m + pixel_m * (x - width / 2.0F) * downwind;
    point_m.z = bottom_m + pixel_m * (cut_height - y);
    return sample_of(flow, point_m, downwind, {0, 0, -1});
  };

  // White is the approaching wind at the height of the plan.
  const float white_m_s =
      1e-6F + length(flow.velocity_at_m_s(
                  {grid.x_m.centre(0), grid.y_m.centre(0), grid.floor_m[0] + subject.height_m}));
  const ColourScale scale{stops, 0, 2 * white_m_s};
  Image image{width, plan_height + cut_height, {}};
  Panel(plan_height, from_above, scale).append_to(image.rgb);
  Panel(cut_height, from_the_side, scale).append_to(image.rgb);
  ColourScale{stops, 0, scale.most * static_cast<float>(speed_m_s)}.draw_bar(image, "m/s");
  write_png(png, image);
}

}  // namespace nivis::io
