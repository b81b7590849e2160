#include "solver/flakes/flight.hpp"

#include "core/constants.hpp"
#include "core/noise.hpp"
#include "solver/grid/loops.hpp"

namespace nivis::flakes {
namespace {

// The air at each parcel of a batch.
struct Samples {
  [[nodiscard]] NIVIS_KERNEL AirSample get(Index n) const {
    return {wind_m_s.get(n),
            gust_m_s[n],
            gust_change_m_s.get(n),
            {forgetting_per_s[n], clearance_m[n]}};
  }
  NIVIS_KERNEL void set(Index n, const AirSample& air) {
    wind_m_s.set(n, air.wind_m_s);
    gust_m_s[n] = air.gust_m_s;
    gust_change_m_s.set(n, air.gust_change_m_s);
    forgetting_per_s[n] = air.cell.forgetting_per_s;
    clearance_m[n] = air.cell.clearance_m;
  }

  Batch::Vectors wind_m_s;
  Batch::Lanes<float> gust_m_s;
  Batch::Vectors gust_change_m_s;
  Batch::Lanes<float> forgetting_per_s;
  Batch::Lanes<float> clearance_m;
};

// Each component is even between -1 and 1.
NIVIS_KERNEL Vec3 random_vector(std::uint32_t id, std::uint32_t key) {
  return 2 * Vec3{random_share(id, key, 1), random_share(id, key, 2), random_share(id, key, 3)} -
         Vec3{1, 1, 1};
}

// Smooth noise in time, level, and within -1 and 1. Each flake keeps its own beat.
NIVIS_KERNEL Vec3 sway(std::uint32_t id, float time_s, std::uint32_t seed) {
  constexpr float swings_per_s = 3;
  const float beats = swings_per_s * time_s + random_share(id, 0, seed);
  const auto beat = static_cast<std::int32_t>(beats);
  const float part = beats - static_cast<float>(beat);
  const auto along = [&](std::uint32_t axis) {
    return 2 * math::lerp(random_share(id, beat, seed + axis),
                          random_share(id, beat + 1, seed + axis), part * part * (3 - 2 * part)) -
           1;
  };
  return {along(4), along(5), 0};
}

// The velocity relative to the air, by an implicit step, which no length makes unstable.
NIVIS_KERNEL Vec3 slip_after(Vec3 slip_m_s, float fall_m_s, float dt_s) {
  const float gain_m_s = static_cast<float>(gravity_m_s2) * dt_s;
  const Vec3 undragged_m_s = slip_m_s - Vec3{0, 0, gain_m_s};
  const float drag = gain_m_s * length(undragged_m_s) / math::square(fall_m_s);
  return 2 / (1 + std::sqrt(1 + 4 * drag)) * undragged_m_s;
}

// Returns whether it has moved.
NIVIS_KERNEL bool fly_one(const FlightStep& step, const AirSample& air, Batch& batch, Index n) {
  const float dt_s = step.dt_s;
  const float fall_m_s = batch.fall_speed_m_s[n];

  const float kept = math::exp(-air.cell.forgetting_per_s * dt_s);
  const float kick = std::sqrt(3 * (1 - kept * kept));  // 3 makes the variance of the noise 1
  const float push_s = (1 + kept) / 2 * dt_s;
  const Vec3 gust = kept * batch.gust.get(n) + kick * random_vector(batch.id[n], step.key) +
                    push_s / step.air.cell_m * air.gust_change_m_s;
  batch.gust.set(n, gust);

  const Vec3 air_m_s = air.wind_m_s + air.gust_m_s * gust +
                       fall_m_s * step.flutter * sway(batch.id[n], step.time_s, step.seed);
  const Vec3 velocity_m_s =
      air_m_s + slip_after(batch.velocity_m_s.get(n) - air_m_s, fall_m_s, dt_s);
  batch.velocity_m_s.set(n, velocity_m_s);

  const Vec3 from_m = batch.position_m.get(n);
  const Vec3 way_m = dt_s * velocity_m_s;
  const float longest_m =
      math::max(std::abs(way_m.x), math::max(std::abs(way_m.y), std::abs(way_m.z)));
  const Vec3 in = step.air.locate(from_m).share;
  const auto to_side = [](float share) { return math::min(share, 1 - share); };
  const float inset = math::min(to_side(in.x), math::min(to_side(in.y), to_side(in.z)));
  const bool clear = longest_m + batch.reach_m[n] < air.cell.clearance_m + inset * step.air.cell_m;
  const bool inside = contains(step.box, from_m + way_m);
  const bool free = clear && inside;
  batch.position_m.set(n, from_m + (free ? 1.0F : 0.0F) * way_m);
  return free;
}

// Three passes, since the middle one cannot run across parcels.
NIVIS_VECTORISED void fly_all(FlightStep step, Batch& batch, std::int32_t* held) {
  const Index count = batch.count;
  Batch::Lanes<Index> cell;
  Batch::Vectors share;
  for (Index n = 0; n < count; ++n) {
    const Place place = step.air.locate(batch.position_m.get(n));
    cell[n] = place.cell;
    share.set(n, place.share);
  }

  Samples samples;
  for (Index n = 0; n < count; ++n) samples.set(n, step.air.at({cell[n], share.get(n)}));

  for (Index n = 0; n < count; ++n) held[n] = fly_one(step, samples.get(n), batch, n) ? 0 : 1;
}

}  // namespace

void fly(const FlightStep& step, Batch& batch, Batch::Lanes<std::int32_t>& held) {
  fly_all(step, batch, held.data());
}

}  // namespace nivis::flakes
