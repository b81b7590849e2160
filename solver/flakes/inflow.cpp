#include "solver/flakes/inflow.hpp"

#include <algorithm>
#include <cmath>

#include "core/constants.hpp"
#include "core/noise.hpp"
#include "solver/flakes/flight.hpp"
#include "solver/grid/loops.hpp"

namespace nivis::flakes {
namespace {

constexpr float widest_deviation = 3;  // of Dice::normal

Vec3 each_times(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }

}  // namespace

// The random numbers of one patch in one step.
class Inflow::Dice {
 public:
  Dice(Index patch, std::uint32_t step, int seed)
      : patch_(patch), key_(step + static_cast<std::uint32_t>(seed) * 0x2545F491U) {}

  float share() { return random_share(patch_, key_, ++draws_); }
  // Nearly normal, with a variance of 1.
  float normal() {
    float sum = -1.5F;
    for (int n = 0; n < 3; ++n) sum += share();
    return 2 * sum;
  }

 private:
  std::uint32_t patch_;
  std::uint32_t key_;
  std::uint32_t draws_ = 1U << 16U;  // clear of the keys of flight
};

Inflow::Inflow(const Snow& snow, const Params& params, const Obstacles& obstacles)
    : snow_(snow), params_(params), obstacles_(obstacles) {
  const Vec3 size_m = snow.box.high_m - snow.box.low_m;
  const double volume_m3 = 1.0 * size_m.x * size_m.y * size_m.z;
  const double snow_kg_m3 = snow.snowfall_kg_m2s / snow.flake.fall_speed_m_s;
  parcel_kg_ = std::max(snow_kg_m3 * volume_m3 / snow.parcels, snow.flake.mass_kg);
  parcels_per_m3_ = static_cast<float>(snow_kg_m3 / parcel_kg_);
  for (const Vec3 axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
    add_side(axis);
    add_side(-1 * axis);
  }
}

// Into pieces of about four cells of the air a side.
std::vector<Inflow::Patch> Inflow::divide(Vec3 corner_m, Vec3 sides_m) const {
  const auto pieces = [&](float side_m) {
    return std::max(static_cast<Index>(side_m / (4 * snow_.air.cell_m)), 1);
  };
  const auto as_vector = [](Index i, Index j, Index k) {
    return Vec3{static_cast<float>(i), static_cast<float>(j), static_cast<float>(k)};
  };
  const std::array count{pieces(sides_m.x), pieces(sides_m.y), pieces(sides_m.z)};
  const Vec3 across = as_vector(count[0], count[1], count[2]);
  const Vec3 piece_m{sides_m.x / across.x, sides_m.y / across.y, sides_m.z / across.z};
  std::vector<Patch> patches;
  for (Index k = 0; k < count[2]; ++k) {
    for (Index j = 0; j < count[1]; ++j) {
      for (Index i = 0; i < count[0]; ++i) {
        patches.push_back({corner_m + each_times(as_vector(i, j, k), piece_m), piece_m});
      }
    }
  }
  return patches;
}

void Inflow::add_side(Vec3 inward) {
  constexpr int probes = 8;  // along each side of a patch
  const Vec3 size_m = snow_.box.high_m - snow_.box.low_m;
  const Vec3 depth_m = each_times(each_times(inward, inward), size_m);
  const Vec3 corner_m = snow_.box.low_m + (dot(inward, size_m) < 0 ? depth_m : Vec3{});
  const auto fall_m_s =
      static_cast<float>(snow_.flake.fall_speed_m_s) *
      math::exp(static_cast<float>(fall_speed_exponent * params_.size_spread) * widest_deviation);
  for (Patch& patch : divide(corner_m, size_m - depth_m)) {
    for (int probe = 0; probe < probes * probes; ++probe) {
      const int row = probe / probes;
      const float first = static_cast<float>(probe % probes) / (probes - 1);
      const float second = static_cast<float>(row) / (probes - 1);
      const Vec3 shares{first, inward.x != 0 ? first : second, second};
      const AirSample air =
          snow_.air.at(snow_.air.locate(patch.corner_m + each_times(shares, patch.sides_m)));
      patch.fastest_m_s =
          std::max(patch.fastest_m_s,
                   dot(air.wind_m_s, inward) + widest_deviation * air.gust_m_s + fall_m_s);
    }
    if (patch.fastest_m_s <= 0) continue;
    const Vec3 slab_m = patch.sides_m + each_times(inward, inward);
    patch.inward = inward;
    patch.trials_per_s = parcels_per_m3_ * slab_m.x * slab_m.y * slab_m.z * patch.fastest_m_s;
    sides_.push_back(patch);
  }
}

// Sizes are log-normal, and centred so that the mean fall speed is the typical flake's.
Parcel Inflow::draw(const Patch& patch, Dice& dice) const {
  const auto spread = static_cast<float>(params_.size_spread);
  constexpr auto exponent = static_cast<float>(fall_speed_exponent);
  const float log_size = spread * dice.normal() - exponent * spread * spread / 2;
  Parcel parcel;
  parcel.size_m = static_cast<float>(snow_.flake.size_m) * math::exp(log_size);
  parcel.fall_speed_m_s =
      static_cast<float>(snow_.flake.fall_speed_m_s) * math::exp(exponent * log_size);
  parcel.position_m =
      patch.corner_m + each_times({dice.share(), dice.share(), dice.share()}, patch.sides_m);
  parcel.gust = {dice.normal(), dice.normal(), dice.normal()};

  // By its inertia a flake still has the wind of w^2 / g higher up.
  Vec3 felt_m = parcel.position_m;
  felt_m.z =
      std::min(felt_m.z + math::square(parcel.fall_speed_m_s) / static_cast<float>(gravity_m_s2),
               snow_.box.high_m.z);
  const AirSample air = snow_.air.at(snow_.air.locate(felt_m));
  const Vec3 sway = static_cast<float>(params_.flutter) / 2 * Vec3{dice.normal(), dice.normal(), 0};
  parcel.velocity_m_s =
      air.wind_m_s + air.gust_m_s * parcel.gust + parcel.fall_speed_m_s * (sway - Vec3{0, 0, 1});
  return parcel;
}

// Draws about expected(patch) parcels in each patch, and keeps those in open air that `accept`
// does.
std::vector<Parcel> Inflow::collect(const std::vector<Patch>& patches, std::uint32_t step,
                                    const auto& expected, const auto& accept) const {
  constexpr Index patches_a_task = 64;
  // As wide as the gap between parcels, unless it is a single flake.
  const float width_m = parcel_kg_ < 2 * snow_.flake.mass_kg ? 0 : std::cbrt(1 / parcels_per_m3_);
  std::vector<std::vector<Parcel>> found(blocks_in(count_of(patches), patches_a_task));
  for_each_range(count_of(patches), patches_a_task, [&](Index begin, Index end) {
    for (Index p = begin; p < end; ++p) {
      Dice dice(p, step, params_.seed);
      const auto trials = static_cast<Index>(expected(patches[p]) + dice.share());
      for (Index trial = 0; trial < trials; ++trial) {
        Parcel parcel = draw(patches[p], dice);
        if (!accept(patches[p], parcel, dice) || !contains(snow_.box, parcel.position_m) ||
            !obstacles_.open_to_sky(parcel.position_m, parcel.velocity_m_s)) {
          continue;
        }
        const float west_m = -width_m * dice.share();
        const float south_m = -width_m * dice.share();
        parcel.footprint =
            obstacles_.unless_too_small({west_m, west_m + width_m, south_m, south_m + width_m});
        found[begin / patches_a_task].push_back(parcel);
      }
    }
  });
  std::vector<Parcel> all;
  for (const std::vector<Parcel>& some : found) all.insert(all.end(), some.begin(), some.end());
  return all;
}

std::vector<Parcel> Inflow::fill() const {
  return collect(
      divide(snow_.box.low_m, snow_.box.high_m - snow_.box.low_m), 0,
      [&](const Patch& patch) {
        return parcels_per_m3_ * patch.sides_m.x * patch.sides_m.y * patch.sides_m.z;
      },
      [](const Patch&, const Parcel&, Dice&) { return true; });
}

// A parcel outside enters with a chance in step with its own inward speed. That is exact for any
// spread of gusts and fall speeds, and makes up for what gusts carry out.
std::vector<Parcel> Inflow::entering(std::uint32_t step, float dt_s) const {
  return collect(
      sides_, step, [&](const Patch& patch) { return patch.trials_per_s * dt_s; },
      [&](const Patch& patch, Parcel& parcel, Dice& dice) {
        const float inward_m_s = dot(parcel.velocity_m_s, patch.inward);
        if (dice.share() * patch.fastest_m_s >= inward_m_s) return false;
        parcel.position_m = parcel.position_m + dice.share() * dt_s * inward_m_s * patch.inward;
        return true;
      });
}

}  // namespace nivis::flakes
