// Interleaved sampling (Keller and Heidrich 2001): each pixel takes one direction of a pattern that
// repeats, and a box filter of the pattern's size gathers them all from the same surface. Pixels on
// an outline have too few such neighbours, and trace a whole pattern themselves.
#include "io/render/film.hpp"

#include <cmath>
#include <numbers>

#include "core/noise.hpp"
#include "solver/grid/loops.hpp"

namespace nivis::io {
namespace {

constexpr Index sun_period = 4;  // of the patterns, in pixels
constexpr Index sky_period = 8;
constexpr Index outline_samples = 12;
constexpr Index tile_px = 184;
constexpr Index reach_px = sky_period / 2;  // of one box
constexpr Index margin_px = 2 * reach_px;

// Point k of a Fibonacci lattice in the unit square.
std::array<float, 2> lattice(Index k, Index count, float jitter = 0.5F) {
  const float turns = static_cast<float>(k) * std::numbers::phi_v<float>;
  return {(static_cast<float>(k) + jitter) / static_cast<float>(count), turns - std::floor(turns)};
}

// Neighbours get points that are far apart, so that part of a pattern is a fair sample too.
std::array<float, 2> pattern(Index i, Index j, Index period, float jitter = 0.5F) {
  const Index count = period * period;
  return lattice((i % period + j % period * period) * 27 % count, count, jitter);
}

// A shoulder keeps the shape of sunlit snow; then a display's gamma.
std::uint8_t encode(float radiance) {
  const float cube = math::max(radiance * radiance * radiance, 1e-20F);
  return static_cast<std::uint8_t>(std::lround(255 * math::pow(cube / (1 + cube), 1 / (3 * 2.2F))));
}

// Part of the picture, with a margin for the filters. Its own i and j start in the margin.
class Tile {
 public:
  // `left` and `top` place the corner of the margin, in pixels from the middle of the picture.
  Tile(const Stage& stage, const Camera& camera, float left, float top, Index width, Index height)
      : stage_(stage),
        camera_(camera),
        left_(left),
        top_(top),
        width_(width + 2 * margin_px),
        height_(height + 2 * margin_px) {
    shades_.reserve(static_cast<std::size_t>(width_) * height_);
    for (Index j = 0; j < height_; ++j) {
      for (Index i = 0; i < width_; ++i) {
        // The jitter keeps a wide penumbra from showing bands.
        shades_.push_back(shade(i, j, {0.5F, 0.5F},
                                pattern(i, j, sun_period, random_share(i, j, 0)),
                                pattern(i, j, sky_period)));
      }
    }
    // Each term is filtered twice, since one box alone leaves blocks.
    for (const Index stride : {1, width_}) {
      const std::vector<std::uint16_t> peers = find_peers(stride);
      filter(&Shade::sunlit, peers, stride, sun_period);
      filter(&Shade::sunlit, peers, stride, sun_period / 2);
      filter(&Shade::ambient, peers, stride, sky_period);
      filter(&Shade::ambient, peers, stride, sky_period);
    }
  }

  [[nodiscard]] Vec3 radiance(Index i, Index j) const {
    const Index at = j * width_ + i;
    if (!is_on_outline(at)) return shades_[at].radiance();
    Vec3 sum;
    for (Index k = 0; k < outline_samples; ++k) {
      const auto point = [&](Index stride) {
        return lattice(k * stride % outline_samples, outline_samples);
      };
      sum = sum + shade(i, j, point(1), point(5), point(7)).radiance();
    }
    return (1.0F / outline_samples) * sum;
  }

 private:
  using Point = std::array<float, 2>;

  [[nodiscard]] Shade shade(Index i, Index j, Point in_pixel, Point sun, Point sky) const {
    const float x = left_ + static_cast<float>(i) + in_pixel[0];
    const float y = top_ - static_cast<float>(j) - in_pixel[1];
    return stage_.shade(camera_.ray_through(x, y), {sun[0], sun[1], sky[0], sky[1]});
  }

  // They face the same way, and each is within two pixels' widths of the other's plane.
  [[nodiscard]] bool on_one_surface(const Shade& a, const Shade& b) const {
    const float slack_m = 2 * camera_.pixel * dot(a.point_m - camera_.eye_m, camera_.ahead);
    return dot(a.normal, b.normal) > 0.75F &&
           std::abs(dot(b.point_m - a.point_m, a.normal)) < slack_m;
  }

  [[nodiscard]] bool is_on_outline(Index at) const {
    const Shade& here = shades_[at];
    for (const Index other : {at - 1, at + 1, at - width_, at + width_}) {
      const Shade& there = shades_[other];
      const bool both_sky = here.normal == Vec3{} && there.normal == Vec3{};
      if (both_sky) continue;
      const Vec3 change = here.colour + here.mirrored - there.colour - there.mirrored;
      if (!on_one_surface(here, there) || dot(change, change) > 0.1F) return true;
    }
    return false;
  }

  // For each pixel, a bit for each of those in reach along a row or column that share its surface.
  [[nodiscard]] std::vector<std::uint16_t> find_peers(Index stride) const {
    std::vector<std::uint16_t> peers(shades_.size(), 1U << reach_px);
    for (Index at = 0; at + reach_px * stride < count_of(shades_); ++at) {
      for (Index k = 1; k <= reach_px; ++k) {
        if (!on_one_surface(shades_[at], shades_[at + k * stride])) break;
        peers[at] |= 1U << (reach_px + k);
        peers[at + k * stride] |= 1U << (reach_px - k);
      }
    }
    return peers;
  }

  // The two ends of a box hold the same direction, and share one weight.
  template <class Value>
  void filter(Value Shade::* term, const std::vector<std::uint16_t>& peers, Index stride,
              Index period) {
    std::vector<Value> values;
    values.reserve(shades_.size());
    for (const Shade& shade : shades_) values.push_back(shade.*term);
    for (Index at = 0; at < count_of(shades_); ++at) {
      Value sum{};
      float weights = 0;
      for (Index k = -period / 2; k <= period / 2; ++k) {
        if ((peers[at] >> (reach_px + k) & 1) == 0) continue;
        const float weight = std::abs(k) == period / 2 ? 0.5F : 1;
        sum = sum + weight * values[at + k * stride];
        weights += weight;
      }
      shades_[at].*term = (1 / weights) * sum;
    }
  }

  const Stage& stage_;
  const Camera& camera_;
  float left_;
  float top_;
  Index width_;
  Index height_;
  std::vector<Shade> shades_;
};

}  // namespace

std::vector<std::uint8_t> expose(const Stage& stage, const Camera& camera, int width_px,
                                 int height_px) {
  std::vector<std::uint8_t> rgb(std::size_t{3} * width_px * height_px);
  const Index across = blocks_in(width_px, tile_px);
  for_each_task(across * blocks_in(height_px, tile_px), [&](Index task) {
    const Index left = task % across * tile_px;
    const Index top = task / across * tile_px;
    const Index width = math::min(tile_px, width_px - left);
    const Index height = math::min(tile_px, height_px - top);
    const Tile tile(stage, camera, static_cast<float>(left - margin_px - 0.5 * width_px),
                    static_cast<float>(0.5 * height_px - top + margin_px), width, height);
    for (Index j = 0; j < height; ++j) {
      std::uint8_t* next = &rgb[std::size_t{3} * ((top + j) * width_px + left)];
      for (Index i = 0; i < width; ++i) {
        const Vec3 radiance = tile.radiance(i + margin_px, j + margin_px);
        for (const float channel : {radiance.x, radiance.y, radiance.z}) *next++ = encode(channel);
      }
    }
  });
  return rgb;
}

}  // namespace nivis::io
