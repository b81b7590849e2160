#include "solver/drift/exposure.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "solver/grid/loops.hpp"

namespace nivis::drift {
namespace {

// The drift needs tens of metres to respond, so shorter relief leaves no mark on it.
constexpr float shortest_m = 10;
// Beyond these the flow separates, and the first order no longer holds.
constexpr float least_gain = -1;
constexpr float most_gain = 0.7F;

// The widest over the scene.
float wind_cell_m(const AirGrid& grid, const PlanGrid& plan) {
  const auto width_m = [&](double x_m) {
    return grid.x_m.width(grid.x_m.cell_at(static_cast<float>(x_m)));
  };
  return std::max(width_m(plan.west_m + plan.cell_m / 2), width_m(plan.east_m() - plan.cell_m / 2));
}

// Bilinear interpolation at one offset from every column.
struct Shift {
  Shift(Vec3 cells, Index row)
      : offset(static_cast<Index>(std::floor(cells.y)) * row +
               static_cast<Index>(std::floor(cells.x))),
        north(row),
        x(cells.x - std::floor(cells.x)),
        y(cells.y - std::floor(cells.y)) {}

  NIVIS_KERNEL float operator()(const float* values, Index at) const {
    const Index c = at + offset;
    return math::lerp(math::lerp(values[c], values[c + 1], x),
                      math::lerp(values[c + north], values[c + north + 1], x), y);
  }

  Index offset;
  Index north;
  float x;
  float y;
};

}  // namespace

Exposure::Exposure(const scene::Scene& scene, const Params& params)
    : scene_(scene),
      crest_gain_(static_cast<float>(params.crest_gain)),
      slope_gain_(static_cast<float>(params.windward_gain)) {}

void Exposure::apply(const std::shared_ptr<const AirGrid>& grid, Vec3 downwind,
                     std::span<const float> snow_depth_m, std::span<float> friction_m_s) {
  const PlanGrid& plan = scene_.grid();
  const float nearest_m = std::max(shortest_m, static_cast<float>(plan.cell_m));
  const float farthest_m = wind_cell_m(*grid, plan);
  if (farthest_m < 1.25F * nearest_m) return;
  if (grid != grid_) measure_relief(grid);

  const Index row = plan.nx + 2 * margin_;
  const auto padded = [=, margin = margin_](Index j) { return (j + margin) * row + margin; };
  // An even cover is no relief, at the scene's edge either.
  const auto mean_m = static_cast<float>(
      sum_of(plan.columns(),
             [=, bare = bare_relief_m_.data()](Index c) { return bare[c] + snow_depth_m[c]; }) /
      plan.columns());
  for_each_task(plan.ny, [&](Index j) {
    for (Index i = 0, c = plan.column(0, j); i < plan.nx; ++i, ++c)
      relief_m_[padded(j) + i] = bare_relief_m_[c] + snow_depth_m[c] - mean_m;
  });

  // The sample at s stands for the integral from s/2 to s, and the first also for the rest below.
  std::ranges::fill(gain_, 0);
  for (int octave = 0; std::ldexp(nearest_m, octave) < 1.25F * farthest_m; ++octave) {
    const float distance_m = std::ldexp(nearest_m, octave);
    const float weight = (octave == 0 ? 1.5F : 0.75F) / (std::numbers::pi_v<float> * distance_m);
    add_octave(downwind, distance_m, crest_gain_ * weight,
               octave == 0 ? slope_gain_ / (2 * distance_m) : 0);
  }
  for_each(count_of(gain_), [gain = gain_.data()](Index c) {
    gain[c] = math::exp(math::clamp(gain[c], least_gain, most_gain));
  });
  for_each_task(plan.ny, [&](Index j) {
    for (Index i = 0; i < plan.nx; ++i) friction_m_s[plan.column(i, j)] *= gain_[padded(j) + i];
  });
}

void Exposure::measure_relief(const std::shared_ptr<const AirGrid>& grid) {
  const PlanGrid& plan = scene_.grid();
  grid_ = grid;
  margin_ = 2 + static_cast<Index>(1.25 * wind_cell_m(*grid, plan) / plan.cell_m);
  relief_m_.resize((plan.nx + 2 * margin_) * (plan.ny + 2 * margin_));
  gain_.resize(relief_m_.size());
  bare_relief_m_.resize(plan.columns());
  for_each_range(plan.columns(), loop_block, [&](Index begin, Index end) {
    for (Index c = begin; c < end; ++c) {
      const Vec3 site_m = scene_.surfaces.position_m[c];
      bare_relief_m_[c] = site_m.z - grid->ground_at_m(site_m.x, site_m.y);
    }
  });
}

void Exposure::add_octave(Vec3 downwind, float distance_m, float crest_per_m, float slope_per_m) {
  const Index row = scene_.grid().nx + 2 * margin_;
  const Index first = margin_ * (row + 1);
  const float cells = distance_m / static_cast<float>(scene_.grid().cell_m);
  for_each(count_of(gain_) - 2 * first,
           [=, ahead = Shift(cells * downwind, row), behind = Shift(-cells * downwind, row),
            relief = relief_m_.data() + first, gain = gain_.data() + first](Index c) {
             const float ahead_m = ahead(relief, c);
             const float behind_m = behind(relief, c);
             gain[c] += crest_per_m * (2 * relief[c] - ahead_m - behind_m) +
                        slope_per_m * (ahead_m - behind_m);
           });
}

}  // namespace nivis::drift
