#include "solver/drift/sluffs.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/constants.hpp"
#include "solver/grid/collect.hpp"

namespace nivis::drift {
namespace {

using scene::directions;

constexpr Index sites_per_task = 1024;
constexpr double gathered_m = 0.02;      // mean new snow on the slopes, at which it runs
constexpr int fan_power = 1;             // running snow fans out (Gruber 2007)
constexpr double run_out_span_deg = 10;  // from where all stops to where all runs on

float ramp(double value, double from, double to) {
  return static_cast<float>(std::clamp((value - from) / std::max(to - from, 1e-3), 0.0, 1.0));
}

}  // namespace

Sluffs::Sluffs(const scene::Scene& scene, const Stability& stability, const AvalancheParams& params)
    : scene_(scene), stability_(stability), params_(params) {
  const Field<double> bare_m(scene.site_count(), 0);
  slopes_ = collect<Slope>(scene.site_count(), sites_per_task, [&](Index site, auto& slopes) {
    const Shares bare = shares(site, bare_m);
    if (scene.meets_air(site) && bare.released + bare.passed > 0) slopes.push_back({site, bare});
  });
  new_snow_m_.resize(slopes_.size());
}

// The mean over the eight triangles round a site, since a cell on a sharp crest is level only on
// average. On and beside objects the true surface stands in for the neighbours.
Sluffs::Shares Sluffs::shares(Index site, std::span<const double> depth_m) const {
  Stability::Drops drops_m = stability_.drops_m(site, depth_m);
  for (Index d = 0; d < directions; ++d) {
    const Index other = scene_.sites.neighbours[site][d];
    if (other < 0 || std::max(site, other) >= scene_.column_count())
      drops_m[d] = stability_.own_drop_m(site, d);
  }
  const double stop_deg = params_.run_out_slope_deg - run_out_span_deg / 2;
  Shares sum;
  for (Index d = 0; d < directions; ++d) {
    const double axis_m = drops_m[(d + d % 2) % directions];
    const double across_m = drops_m[d | 1] - axis_m;
    const double slope_deg =
        std::atan(std::sqrt(axis_m * axis_m + across_m * across_m) / scene_.grid().cell_m) /
        radians_per_degree;
    sum.released += ramp(slope_deg, params_.release_slope_deg, params_.bare_slope_deg);
    sum.passed += ramp(slope_deg, stop_deg, stop_deg + run_out_span_deg);
  }
  return {sum.released / directions, sum.passed / directions};
}

// A bank that snow has levelled sheds no more, and a drift's own slip face is left to Stability.
std::vector<Sluff> Sluffs::gather(std::span<const float> before_m, std::span<const double> now_m) {
  const double total_m = sum_of(
      count_of(slopes_), [=, slopes = slopes_.data(), new_snow = new_snow_m_.data()](Index n) {
        const Index site = slopes[n].site;
        const auto depth_m = static_cast<float>(now_m[site]);
        return new_snow[n] = math::clamp(new_snow[n] + depth_m - before_m[site], 0.0F, depth_m);
      });
  if (total_m <= gathered_m * count_of(slopes_)) return {};

  auto sluffs = collect<Sluff>(count_of(slopes_), sites_per_task, [&](Index n, auto& running) {
    const auto [site, bare] = slopes_[n];
    const Shares snowy = shares(site, now_m);
    Slide slide{std::min(bare.released, snowy.released) * std::exchange(new_snow_m_[n], 0)};
    if (share_by_slope(stability_.drops_m(site, now_m), fan_power, slide))
      running.push_back({site, slide, std::min(bare.passed, snowy.passed)});
  });
  std::ranges::sort(sluffs, std::greater{}, [&](const Sluff& sluff) {
    return std::pair{scene_.surfaces.position_m[sluff.site].z + now_m[sluff.site], sluff.site};
  });
  return sluffs;
}

}  // namespace nivis::drift
