#include "solver/flakes/flakes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "solver/flakes/flight.hpp"
#include "solver/grid/loops.hpp"

namespace nivis::flakes {

Flakes::Flakes(const scene::Scene& scene, const Params& params, const Setting& setting)
    : params_(params),
      box_(setting.box),
      air_(box_, setting.air_cell_m, setting.solids, setting.air_at),
      obstacles_(scene, setting.solids),
      inflow_({box_, air_.view(), setting.flake, setting.snowfall_kg_m2s, setting.parcels}, params,
              obstacles_),
      landed_(scene.site_count(), 0) {
  for (const Parcel& parcel : inflow_.fill()) release(parcel);
}

void Flakes::release(Parcel parcel) {
  parcel.id = next_id_++;
  released_ += parcel.share;
  store(parcel);
}

void Flakes::store(const Parcel& parcel) {
  if (batches_.empty() || batches_.back()->count == Batch::capacity) {
    batches_.push_back(std::make_unique_for_overwrite<Batch>());
  }
  Batch& batch = *batches_.back();
  batch.set(batch.count++, parcel);
}

// A step is short enough for the flutter, and carries no parcel much over two cells.
double Flakes::longest_step_s() const {
  return std::min(1.0 / 24, 2.0 * air_.view().cell_m / (air_.top_speed_m_s() + 1));
}

void Flakes::advance(double duration_s) {
  const auto steps = static_cast<std::int64_t>(std::ceil(duration_s / longest_step_s() - 1e-9));
  for (std::int64_t n = 0; n < steps; ++n) {
    const double dt_s = duration_s / static_cast<double>(steps);
    step(static_cast<float>(dt_s));
    time_s_ += dt_s;
  }
}

// Threads only move parcels. Books and ids are kept afterwards, in the order of the batches.
void Flakes::step(float dt_s) {
  ++steps_;
  std::vector<Outcome> outcomes(batches_.size());
  for_each_task(count_of(batches_), [&](Index b) { outcomes[b] = step_batch(*batches_[b], dt_s); });
  join_thin_batches();
  for (Outcome& outcome : outcomes) {
    gone_ += outcome.gone;
    for (const auto [site, share] : outcome.landings) landed_[site] += share;
    for (Parcel& part : outcome.parts) {
      part.id = next_id_++;
      store(part);
    }
  }
  for (const Parcel& parcel : inflow_.entering(steps_, dt_s)) release(parcel);
}

Flakes::Outcome Flakes::step_batch(Batch& batch, float dt_s) const {
  const auto seed = static_cast<std::uint32_t>(params_.seed);
  Batch::Lanes<std::int32_t> held;
  fly({air_.view(), box_, static_cast<float>(time_s_), dt_s, static_cast<float>(params_.flutter),
       steps_ + seed * 0x9E3779B1U, seed},
      batch, held);

  Outcome outcome;
  std::vector<Parcel> parts;
  // Backwards, so that the last parcel can fill a gap.
  for (Index n = batch.count - 1; n >= 0; --n) {
    if (held[n] == 0) continue;
    Parcel parcel = batch.get(n);
    obstacles_.split(parcel, dt_s, parts);
    batch.set(n, stays_airborne(parcel, dt_s, outcome) ? parcel : batch.get(--batch.count));
  }
  for (Parcel& part : parts) {
    if (!contains(box_, part.position_m)) {
      outcome.gone += part.share;
    } else if (stays_airborne(part, dt_s, outcome)) {
      outcome.parts.push_back(part);
    }
  }
  return outcome;
}

bool Flakes::stays_airborne(Parcel& parcel, float dt_s, Outcome& outcome) const {
  const std::optional<Index> site = obstacles_.move(parcel, dt_s);
  if (!contains(box_, parcel.position_m)) {
    outcome.gone += parcel.share;
    return false;
  }
  if (site) outcome.landings.push_back({*site, parcel.share});
  return !site;
}

// Neighbours entered together, so that a joined batch still reads few cells of the air.
void Flakes::join_thin_batches() {
  Batch* open = nullptr;
  for (const std::unique_ptr<Batch>& batch : batches_) {
    if (open == nullptr || open->count + batch->count > Batch::capacity) {
      open = batch.get();
      continue;
    }
    for (Index n = 0; n < batch->count; ++n) open->set(open->count++, batch->get(n));
    batch->count = 0;
  }
  std::erase_if(batches_, [](const auto& batch) { return batch->count == 0; });
}

std::vector<Parcel> Flakes::parcels() const {
  std::vector<Parcel> all;
  all.reserve(batches_.size() * Batch::capacity);
  for (const std::unique_ptr<Batch>& batch : batches_) {
    for (Index n = 0; n < batch->count; ++n) all.push_back(batch->get(n));
  }
  return all;
}

Budget Flakes::budget() const {
  double airborne = 0;
  for (const std::unique_ptr<Batch>& batch : batches_) {
    for (Index n = 0; n < batch->count; ++n) airborne += batch->load[n].share;
  }
  const double landed = std::accumulate(landed_.begin(), landed_.end(), 0.0);
  return {parcel_kg() * released_, parcel_kg() * landed, parcel_kg() * airborne,
          parcel_kg() * gone_};
}

}  // namespace nivis::flakes
