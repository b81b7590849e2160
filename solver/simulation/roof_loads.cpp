#include "solver/simulation/roof_loads.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "solver/scene/surface_rays.hpp"

namespace nivis::simulation {
namespace {

// Under the open sky, and higher than a kerb (or in a small model a cell): no pavement or base
// slab.
bool is_on_roof(const scene::Scene& scene, Index site) {
  if (site < scene.column_count() || scene.sites.above[site] != scene::none) return false;
  const Field<Vec3>& position_m = scene.surfaces.position_m;
  const float height_m = position_m[site].z - position_m[scene.sites.column[site]].z;
  return height_m >= std::min(0.2, scene.grid().cell_m);
}

// Their heights differ by half a cell more than the slope of either explains.
bool has_step_between(const scene::Scene& scene, Index a, Index b) {
  const Vec3 way_m = scene.surfaces.position_m[b] - scene.surfaces.position_m[a];
  const auto slope_rise_m = [&](Index site) {
    const Vec3 normal = scene.surfaces.normal[site];
    return std::abs(normal.x * way_m.x + normal.y * way_m.y) /
           std::max(normal.z, scene::least_site_normal_z);
  };
  return std::abs(way_m.z) > std::max(slope_rise_m(a), slope_rise_m(b)) + scene.grid().cell_m / 2;
}

}  // namespace

std::vector<Roof> find_roofs(const scene::Scene& scene) {
  const PlanGrid& grid = scene.grid();
  std::vector<bool> taken(scene.site_count());
  const auto is_free_roof = [&](Index site) { return is_on_roof(scene, site) && !taken[site]; };
  std::vector<Roof> roofs;
  for (Index seed = scene.column_count(); seed < scene.site_count(); ++seed) {
    if (!is_free_roof(seed)) continue;
    Roof roof{scene.surfaces.object[seed], {seed}};
    taken[seed] = true;
    for (std::size_t n = 0; n < roof.sites.size(); ++n) {
      const Index site = roof.sites[n];
      for (Index way = 0; way < scene::directions; ++way) {
        const Index i = scene.sites.column[site] % grid.nx + scene::step_east[way];
        const Index j = scene.sites.column[site] / grid.nx + scene::step_north[way];
        if (!grid.has_cell(i, j)) continue;
        const Index next = scene.top_site[grid.column(i, j)];
        if (!is_free_roof(next) || scene.surfaces.object[next] != roof.object ||
            has_step_between(scene, site, next))
          continue;
        taken[next] = true;
        roof.sites.push_back(next);
      }
    }
    roofs.push_back(std::move(roof));
  }
  std::ranges::sort(roofs, {}, [](const Roof& roof) {
    return std::tuple(roof.object, -count_of(roof.sites), roof.sites[0]);
  });
  return roofs;
}

RoofLoads::RoofLoads(const scene::Scene& scene, Time start) : roofs_(find_roofs(scene)) {
  for (const Roof& roof : roofs_) loads_.push_back({0, start, 0, start, roof.sites.front()});
  for (Index column = 0; column < scene.column_count() && !roofs_.empty(); ++column) {
    const bool open = shown_site(scene, Extent::everywhere, column) == column;
    if (open && scene.lake_of(column) == scene::none) open_ground_.push_back(column);
  }
}

void RoofLoads::add(Time time, const SiteValues& sites) {
  const Field<float>& swe_mm = sites[swe_field_];
  for (std::size_t n = 0; n < roofs_.size(); ++n) {
    RoofLoad& load = loads_[n];
    const double mean_kPa = kPa_per_mm * mean_over(roofs_[n].sites, swe_mm);
    if (mean_kPa > load.mean_kPa) {
      load.mean_kPa = mean_kPa;
      load.mean_time = time;
    }
    const Index site = std::ranges::max(roofs_[n].sites, {}, [&](Index s) { return swe_mm[s]; });
    if (kPa_per_mm * swe_mm[site] > load.peak_kPa) {
      load.peak_kPa = kPa_per_mm * swe_mm[site];
      load.peak_time = time;
      load.peak_site = site;
    }
  }
  if (open_ground_.empty()) return;
  const auto middle = open_ground_.begin() + std::ssize(open_ground_) / 2;
  std::ranges::nth_element(open_ground_, middle, {}, [&](Index s) { return swe_mm[s]; });
  ground_kPa_ = std::max(ground_kPa_, kPa_per_mm * swe_mm[*middle]);
}

void RoofLoads::archive(Archive& archive) {
  archive.keep("loads/roofs", loads_);
  archive.keep("loads/ground_kPa", ground_kPa_);
}

}  // namespace nivis::simulation
