#include "solver/drift/avalanche.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "solver/grid/collect.hpp"

namespace nivis::drift {
namespace {

using column::Parcel;

constexpr Index sites_per_task = 1024;

}  // namespace

Avalanches::Avalanches(const scene::Scene& scene, const AvalancheParams& params)
    : scene_(scene),
      debris_density_kg_m3_(params.debris_density_kg_m3),
      stability_(scene, params),
      sluffs_(scene, stability_, params),
      first_arrival_(scene.site_count() + 1, 0),
      rested_m_(scene.site_count()),
      depth_m_(scene.site_count()),
      loose_(scene.site_count()),
      is_suspect_(scene.site_count(), 0) {
  const auto for_each_link = [&](const auto& action) {
    for (Index from = 0; from < scene.site_count(); ++from) {
      for (const Index to : scene.sites.neighbours[from]) {
        if (to >= 0) action(from, to);
      }
    }
  };
  for_each_link([&](Index, Index to) { ++first_arrival_[to]; });
  std::partial_sum(first_arrival_.begin(), first_arrival_.end(), first_arrival_.begin());
  arrivals_.resize(first_arrival_.back());
  for_each_link([&](Index from, Index to) { arrivals_[--first_arrival_[to]] = from; });
}

template <class SiteAt>
std::vector<Avalanches::Release> Avalanches::find_unstable(Index count,
                                                           const SiteAt& site_at) const {
  return collect<Release>(count, sites_per_task, [&](Index n, auto& unstable) {
    if (stability_.is_surely_stable(site_at(n), depth_m_[site_at(n)])) return;
    const Slide slide = stability_.slide_from(site_at(n), depth_m_);
    if (slide.depth_m > 0) unstable.push_back({site_at(n), slide, {}});
  });
}

BoundaryFlux Avalanches::step(column::Columns& columns) {
  const float* lying_m = columns.snow_depth_m().data();
  for_each(scene_.site_count(), [=, depth = depth_m_.data()](Index s) { depth[s] = lying_m[s]; });
  BoundaryFlux flux;
  run_sluffs(columns, flux);
  auto unstable = find_unstable(scene_.site_count(), [](Index site) { return site; });
  while (!unstable.empty()) {
    for_each_range(count_of(unstable), sites_per_task, [&](Index begin, Index end) {
      for (Index n = begin; n < end; ++n) release(unstable[n], columns);
    });
    for (Release& released : unstable) deliver(released, columns, flux);
    unstable = find_unstable(count_of(suspects_), [&](Index n) { return suspects_[n]; });
    forget_suspects();
  }
  for (const Index site : receivers_) {
    if (loose_[site].water_kg_m2 > 0) columns.add_snow(site, loose_[site]);
    loose_[site] = {};
  }
  receivers_.clear();
  for_each(scene_.site_count(),
           [=, rested = rested_m_.data()](Index s) { rested[s] = lying_m[s]; });
  return flux;
}

void Avalanches::run_sluffs(column::Columns& columns, BoundaryFlux& flux) {
  for (const auto& [site, slide, passed_share] : sluffs_.gather(rested_m_, depth_m_)) {
    Release released{site, slide, loose_[site].split_off(passed_share)};
    depth_m_[site] -= released.snow.depth_m + slide.depth_m;
    released.snow += packed(columns.take_snow_depth(site, static_cast<float>(slide.depth_m)));
    if (released.snow.water_kg_m2 > 0) deliver(released, columns, flux);
  }
  forget_suspects();
}

Parcel Avalanches::packed(Parcel snow) const {
  snow.depth_m =
      std::min(snow.depth_m, static_cast<float>(snow.water_kg_m2 / debris_density_kg_m3_));
  return snow;
}

// Loose snow goes first, and then the top of the pack.
void Avalanches::release(Release& released, column::Columns& columns) {
  const Index site = released.site;
  Parcel& loose = loose_[site];
  const double from_pack_m = released.slide.depth_m - loose.depth_m;
  if (from_pack_m < 0) {
    released.snow = loose.split_off(released.slide.depth_m / loose.depth_m);
  } else {
    released.snow = columns.take_snow_depth(site, static_cast<float>(from_pack_m));
    released.snow = packed(released.snow += std::exchange(loose, {}));
  }
  depth_m_[site] -= released.slide.depth_m;
}

void Avalanches::deliver(Release& released, const column::Columns& columns, BoundaryFlux& flux) {
  const Index site = released.site;
  const double area_m2 = scene_.grid().cell_area_m2();
  double refused = 0;
  for (Index d = 0; d < scene::directions; ++d) {
    const double share = released.slide.share[d];
    if (share == 0) continue;
    const Index to = scene_.sites.neighbours[site][d];
    if (to == scene::outside) {
      flux.water_kg.add(-share * released.snow.water_kg_m2 * area_m2);
      flux.energy_J.add(-share * released.snow.enthalpy_J_m2 * area_m2);
      continue;
    }
    const double room_m = std::max(scene_.sites.headroom_m[to] - depth_m_[to], 0.0);
    const double fits =
        share * released.snow.depth_m <= room_m ? share : room_m / released.snow.depth_m;
    refused += share - fits;
    const double before_m = depth_m_[to];
    receive(to, released.snow.scaled(fits));
    if (columns.is_open_water(to)) depth_m_[to] = before_m;  // it sinks
  }
  if (refused > 0) receive(site, released.snow.scaled(refused));

  look_again(site);
  for (Index n = first_arrival_[site]; n < first_arrival_[site + 1]; ++n) look_again(arrivals_[n]);
}

void Avalanches::receive(Index site, const Parcel& snow) {
  if (loose_[site].water_kg_m2 == 0) receivers_.push_back(site);
  loose_[site] += snow;
  depth_m_[site] += snow.depth_m;
  look_again(site);
}

void Avalanches::look_again(Index site) {
  if (std::exchange(is_suspect_[site], 1) == 0) suspects_.push_back(site);
}

void Avalanches::forget_suspects() {
  for (const Index site : suspects_) is_suspect_[site] = 0;
  suspects_.clear();
}

}  // namespace nivis::drift
