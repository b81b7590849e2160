#include "solver/radiation/radiation.hpp"

#include <algorithm>
#include <bit>
#include <string>

#include "core/constants.hpp"
#include "solver/grid/loops.hpp"

namespace nivis::radiation {
namespace {

Views recall_views(const scene::Scene& scene, LazyRays& rays, int ray_count, const Memo& memo) {
  Views views;
  memo.recall(
      "views_" + std::to_string(ray_count),
      [&] { views = trace_views(scene, rays.get(), ray_count); },
      [&](Archive& archive) {
        archive.keep("views/sky_view", views.sky_view);
        archive.keep("views/seen", views.seen);
      });
  return views;
}

}  // namespace

Radiation::Radiation(const scene::Scene& scene, const Params& params, const Memo& memo)
    : scene_(scene),
      params_(params),
      rays_(scene),
      shade_(scene, rays_, params.sun_bin_deg, memo),
      views_(recall_views(scene, rays_, params.sky_rays, memo)),
      all_sky_(std::ranges::min(views_.sky_view) == 1),
      lit_share_(scene.surface_count()),
      glow_(scene.surface_count() + 1),
      shortwave_W_m2_(scene.surface_count()),
      longwave_W_m2_(scene.surface_count()) {}

void Radiation::step(const Inputs& inputs, double step_s) {
  light_from_above(inputs, step_s);
  if (all_sky_) return;
  find_glow(inputs);
  add_surroundings();
}

void Radiation::light_from_above(const Inputs& inputs, double step_s) {
  const Vec3 to_sun = to_scene_axes(scene_.layout.place, inputs.to_sun);
  if (inputs.direct_normal_W_m2 > 0) shade_.find_lit_share(to_sun, step_s, lit_share_);
  for_each(scene_.surface_count(), [=, normal = scene_.surfaces.normal.data(),
                                    lit = lit_share_.data(), sky = views_.sky_view.data(),
                                    shortwave = shortwave_W_m2_.data(),
                                    longwave = longwave_W_m2_.data()](Index s) {
    const float incidence = math::max(dot(normal[s], to_sun), 0.0F);
    shortwave[s] = lit[s] * inputs.direct_normal_W_m2 * incidence + sky[s] * inputs.diffuse_W_m2;
    longwave[s] = sky[s] * inputs.sky_longwave_W_m2[s];
  });
}

// A grey surface also reflects longwave. For that small part its surroundings are taken to be as
// warm as it is, which keeps an enclosure at one temperature in balance.
void Radiation::find_glow(const Inputs& inputs) {
  const float bounce = params_.first_bounce ? 1 : 0;
  Glow* glow = glow_.data();
  const float* sky = views_.sky_view.data();
  for_each(scene_.surface_count(),
           [=, shortwave = shortwave_W_m2_.data(), longwave = longwave_W_m2_.data()](Index s) {
             const float black_W_m2 = static_cast<float>(stefan_boltzmann_W_m2K4) *
                                      math::square(math::square(inputs.temperature_K[s]));
             glow[s].shortwave_W_m2 = bounce * inputs.albedo[s] * shortwave[s];
             glow[s].longwave_W_m2 = math::lerp(longwave[s] + (1 - sky[s]) * black_W_m2, black_W_m2,
                                                inputs.emissivity[s]);
           });

  // Ground beyond the scene glows as the scene's own does on average, seen from above.
  const Index columns = scene_.column_count();
  const Index* top = scene_.top_site.data();
  const auto mean = [&](auto value) {
    return static_cast<float>(sum_of(columns, value) / columns);
  };
  glow_.back() = {mean([=](Index c) { return glow[top[c]].shortwave_W_m2; }),
                  mean([=](Index c) { return glow[top[c]].longwave_W_m2; })};
}

// Not a vector loop over surfaces: gathers are slower than loading each source's two values at
// once.
void Radiation::add_surroundings() {
  using Pair [[gnu::vector_size(sizeof(Glow))]] = float;
  for_each_range(scene_.surface_count(), loop_block, [&](Index begin, Index end) {
    for (Index s = begin; s < end; ++s) {
      const Index* seen = &views_.seen[std::size_t{views_per_surface} * s];
      Pair sum_W_m2{};
      for (Index k = 0; k < views_per_surface; ++k) sum_W_m2 += std::bit_cast<Pair>(glow_[seen[k]]);
      sum_W_m2 *= (1 - views_.sky_view[s]) / views_per_surface;
      shortwave_W_m2_[s] += sum_W_m2[0];
      longwave_W_m2_[s] += sum_W_m2[1];
    }
  });
}

}  // namespace nivis::radiation
