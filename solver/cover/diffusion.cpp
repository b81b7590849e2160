#include "solver/cover/diffusion.hpp"

#include <algorithm>

namespace nivis::cover {
namespace {

// Keeps the tails of a blur from becoming denormal numbers, which are slow.
constexpr float trace = 1e-25F;

// Each step of a chain waits for the last, so a few rows take their steps in turn.
template <class Forward, class Backward>
void sweep_rows(const SiteMap& map, const Forward& forward, const Backward& backward) {
  constexpr Index together = 4;
  for_each_range(map.grid.ny, together, [&](Index south, Index north) {
    std::array<Index, together> first{};
    std::array<Index, together> count{};
    for (Index j = south; j < north; ++j) {
      first[j - south] = map.first[map.grid.column(0, j)];
      count[j - south] = map.first[map.grid.column(0, j + 1)] - first[j - south];
    }
    const auto step = [&](Index k, const auto& visit) {
      for (Index row = 0; row < together; ++row) {
        if (k < count[row]) visit(first[row] + k);
      }
    };
    const Index longest = std::ranges::max(count);
    for (Index k = 0; k < longest; ++k) step(k, forward);
    for (Index k = longest - 1; k >= 0; --k) step(k, backward);
  });
}

std::vector<std::vector<Abreast>> strips_of(const SiteMap& map) {
  constexpr Index width = 256;
  const PlanGrid& grid = map.grid;
  std::vector<std::vector<Abreast>> strips(blocks_in(grid.nx, width));
  for_each_range(grid.nx, width, [&](Index west, Index east) {
    const auto to_north = [&](Index site) { return math::max(map.links[site][1] - site, 0); };
    for (Index j = 0; j < grid.ny; ++j) {
      const Index end = map.first[grid.column(east, j)];
      for (Index site = map.first[grid.column(west, j)]; site < end;) {
        const Index begin = site;
        const Index offset = to_north(site);
        while (site < end && to_north(site) == offset) ++site;
        strips[west / width].push_back({begin, site, offset});
      }
    }
  });
  return strips;
}

NIVIS_VECTORISED void solve_strip(std::span<const Abreast> strip, const float* carried,
                                  const float* inverse_pivot, float* u) {
  for (const Abreast sites : strip) {
    if (sites.to_north == 0) continue;
    float* north = u + sites.to_north;
#pragma omp simd
    for (Index s = sites.begin; s < sites.end; ++s)
      north[s] = (north[s] + trace) + carried[s] * u[s];
  }
  for (auto sites = strip.rbegin(); sites != strip.rend(); ++sites) {
    const float* north = u + sites->to_north;  // without a link nothing is carried
    const Index end = sites->end;
#pragma omp simd
    for (Index s = sites->begin; s < end; ++s) {
      u[s] = (u[s] * inverse_pivot[s] + trace) + carried[s] * north[s];
    }
  }
}

// The excess is the pivot less the link ahead. Carrying it, and not the pivot, avoids cancellation
// at large k. It must start as one, plus what leaks from the site.
struct Factoriser {
  float per_m2;
  const float* deviation_m;
  float* excess;
  float* carried;
  float* inverse_pivot;

  void end_chain(Index site) const { inverse_pivot[site] = 1 / excess[site]; }

  void pass_on(Index site, Index ahead) const {
    const float k = per_m2 * deviation_m[site] * deviation_m[ahead];
    const float own = excess[site];
    const float inverse = 1 / (own + k);
    inverse_pivot[site] = inverse;
    carried[site] = k * inverse;
    excess[ahead] += k * inverse * own;
  }
};

NIVIS_VECTORISED void factorise_strip(std::span<const Abreast> strip, Factoriser factoriser) {
  for (const Abreast sites : strip) {
    if (sites.to_north == 0) {
      for (Index s = sites.begin; s < sites.end; ++s) factoriser.end_chain(s);
      continue;
    }
#pragma omp simd
    for (Index s = sites.begin; s < sites.end; ++s) factoriser.pass_on(s, s + sites.to_north);
  }
}

}  // namespace

// A pass solves u' - u = div(k grad u'), which adds 2 k to the variance.
Diffusion::Diffusion(const SiteMap& map, std::span<const float> deviation_m, int passes,
                     AtDrops drops)
    : map_(map), passes_(passes), strips_(strips_of(map)) {
  const auto per_m2 = static_cast<float>(0.5 / (passes * map.grid.cell_area_m2()));
  Field<float> excess;
  const auto start = [&](Index axis, Factors& factors) {
    factors = {Field<float>(map.count()), Field<float>(map.count())};
    excess.assign(map.count(), 1);
    for (const Rim& rim : map.rims) {
      if (drops == AtDrops::closed || rim.edge != Edge::drop || rim.side % 2 != axis) continue;
      excess[rim.site] += per_m2 * math::square(deviation_m[rim.site]) / rim.reach;
    }
    return Factoriser{per_m2, deviation_m.data(), excess.data(), factors.carried.data(),
                      factors.inverse_pivot.data()};
  };
  const auto eastward = [east = start(0, east_), links = map.links.data()](Index site) {
    is_site(links[site][0]) ? east.pass_on(site, links[site][0]) : east.end_chain(site);
  };
  sweep_rows(map, eastward, [](Index) {});
  const Factoriser north = start(1, north_);
  for_each_task(count_of(strips_), [&](Index strip) { factorise_strip(strips_[strip], north); });
}

void Diffusion::solve_east(float* u) const {
  const float* carried = east_.carried.data();
  const float* inverse_pivot = east_.inverse_pivot.data();
  const Links* links = map_.links.data();
  sweep_rows(
      map_,
      [=](Index site) {
        const Index behind = links[site][2];
        if (is_site(behind)) u[site] = (u[site] + trace) + carried[behind] * u[behind];
      },
      [=](Index site) {
        const Index ahead = links[site][0];
        const float own = u[site] * inverse_pivot[site] + trace;
        u[site] = is_site(ahead) ? own + carried[site] * u[ahead] : own;
      });
}

void Diffusion::solve_north(float* u) const {
  for_each_task(count_of(strips_), [&](Index strip) {
    solve_strip(strips_[strip], north_.carried.data(), north_.inverse_pivot.data(), u);
  });
}

void Diffusion::apply(Field<float>& values) const {
  for (int pass = 0; pass < passes_; ++pass) {
    solve_east(values.data());
    solve_north(values.data());
  }
}

}  // namespace nivis::cover
