#include "solver/radiation/shade.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/constants.hpp"
#include "solver/grid/loops.hpp"

namespace nivis::radiation {
namespace {

constexpr Index word_bits = 32;
constexpr float lowest_sun = 0.01F;  // a bin that the horizon cuts is traced just above it
// With fewer, a bin is traced sooner than it is read back.
constexpr Index fewest_shared_surfaces = 4000;

CelestialAxes celestial_axes(const scene::Place& place) {
  const auto sine = static_cast<float>(std::sin(place.latitude_deg * radians_per_degree));
  const auto cosine = static_cast<float>(std::cos(place.latitude_deg * radians_per_degree));
  return {to_scene_axes(place, {0, cosine, sine}), to_scene_axes(place, {0, -sine, cosine}),
          to_scene_axes(place, {-1, 0, 0})};
}

// Spreads evenly over 0 to 1 as the index rises, so a porous object passes its share of the bins.
float golden_chance(int index) {
  const double turns = index * std::numbers::phi;
  return static_cast<float>(turns - std::floor(turns));
}

// Bare terrain has no gaps for the sun to pass under, so a site that is lit, or shaded, at two
// nearby declinations is the same between them. Every fourth is traced whole, and the rest by
// halving.
int bins_to_bracket(int declination_index) {
  if (declination_index % 4 == 0) return 0;
  return declination_index % 2 == 0 ? 2 : 1;
}

}  // namespace

Vec3 to_scene_axes(const scene::Place& place, Vec3 direction) {
  const auto sine = static_cast<float>(std::sin(place.grid_north_deg * radians_per_degree));
  const auto cosine = static_cast<float>(std::cos(place.grid_north_deg * radians_per_degree));
  return {direction.x * cosine - direction.y * sine, direction.x * sine + direction.y * cosine,
          direction.z};
}

Shade::Shade(const scene::Scene& scene, LazyRays& rays, double bin_deg, const Memo& memo)
    : scene_(scene),
      rays_(rays),
      memo_(scene.surface_count() < fewest_shared_surfaces
                ? Memo()
                : memo.within(fmt::format("shade_{}_deg/", bin_deg))),
      axes_(celestial_axes(scene.layout.place)),
      hour_bin_rad_(bin_deg * radians_per_degree),
      // Finer, since a ridge's noon shadow hangs on the declination alone.
      declination_bin_rad_(0.25 * hour_bin_rad_) {}

// Each bin that the sun crosses counts by the time spent in it and by the sun's height there.
void Shade::find_lit_share(Vec3 to_sun, double step_s, std::span<float> lit_share) {
  const double hour = std::atan2(dot(to_sun, axes_.west), dot(to_sun, axes_.noon)) / hour_bin_rad_;
  const double half_step = std::numbers::pi * step_s / seconds_per_day / hour_bin_rad_;
  const double declination_rad = std::asin(std::clamp(dot(to_sun, axes_.pole), -1.0F, 1.0F));
  const auto declination = static_cast<int>(std::lround(declination_rad / declination_bin_rad_));

  std::ranges::fill(lit_share, 0.0F);
  float* share = lit_share.data();
  float total = 0;
  for (auto h = static_cast<int>(std::floor(hour - half_step)); h < hour + half_step; ++h) {
    const Bin& crossed = bin(h, declination);
    const double time = std::min(h + 1.0, hour + half_step) - std::max<double>(h, hour - half_step);
    const float weight = static_cast<float>(time) * crossed.height;
    total += weight;
    for_each(count_of(lit_share), [=, lit = crossed.lit.data()](Index s) {
      share[s] += weight * static_cast<float>((lit[s / word_bits] >> (s % word_bits)) & 1U);
    });
  }
  for_each(count_of(lit_share), [=](Index s) { share[s] /= total; });
}

const Shade::Bin& Shade::bin(int hour_index, int declination_index) {
  const auto [entry, is_new] = bins_.try_emplace({hour_index, declination_index});
  Bin& traced = entry->second;
  if (!is_new) return traced;
  const int apart = scene_.layout.objects.empty() ? bins_to_bracket(declination_index) : 0;
  const Bin* lower = apart > 0 ? &bin(hour_index, declination_index - apart) : nullptr;
  const Bin* higher = apart > 0 ? &bin(hour_index, declination_index + apart) : nullptr;
  memo_.recall(
      fmt::format("{}_{}", declination_index, hour_index),
      [&] { traced = trace(hour_index, declination_index, lower, higher); },
      [&](Archive& archive) {
        archive.keep("shade/height", traced.height);
        archive.keep("shade/lit", traced.lit);
      });
  return traced;
}

Shade::Bin Shade::trace(int hour_index, int declination_index, const Bin* lower,
                        const Bin* higher) const {
  const scene::SurfaceRays& rays = rays_.get();
  Bin traced;
  const auto hour = static_cast<float>((hour_index + 0.5) * hour_bin_rad_);
  const auto declination = static_cast<float>(declination_index * declination_bin_rad_);
  Vec3 to_sun = std::sin(declination) * axes_.pole +
                std::cos(declination) * (std::cos(hour) * axes_.noon + std::sin(hour) * axes_.west);
  traced.height = to_sun.z = std::max(to_sun.z, lowest_sun);
  to_sun = normalised(to_sun);

  const float chance = golden_chance(hour_index + declination_index);
  traced.lit.assign(blocks_in(scene_.surface_count(), word_bits), 0);
  for_each_range(scene_.surface_count(), 32 * word_bits, [&](Index begin, Index end) {
    for (Index s = begin; s < end; ++s) {
      const Word bit = Word{1} << (s % word_bits);
      if (lower != nullptr &&
          ((lower->lit[s / word_bits] ^ higher->lit[s / word_bits]) & bit) == 0) {
        traced.lit[s / word_bits] |= lower->lit[s / word_bits] & bit;
        continue;
      }
      const bool lit = scene_.meets_air(s) && dot(scene_.surfaces.normal[s], to_sun) > 0 &&
                       rays.reaches_sky(s, to_sun, chance);
      traced.lit[s / word_bits] |= lit ? bit : 0;
    }
  });
  return traced;
}

}  // namespace nivis::radiation
