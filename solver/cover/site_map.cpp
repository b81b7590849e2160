#include "solver/cover/site_map.hpp"

#include <cmath>
#include <type_traits>

namespace nivis::cover {
namespace {

bool can_link(const Site& from, const Site& to, Index side, float cell_m, const Limits& limits) {
  if (from.footing == Footing::steep || to.footing == Footing::steep) return false;
  if (math::max(from.z_m, to.z_m) >= math::min(from.ceiling_m, to.ceiling_m)) return false;
  const float rise_m = to.z_m - from.z_m;
  if (std::abs(rise_m) <= cell_m * limits.max_slope) return true;
  const float expected_m = 0.5F * cell_m * (from.slope_towards(side) + to.slope_towards(side));
  return std::abs(rise_m - expected_m) <= limits.step_m;
}

// From the top down, so that higher sites are preferred and links never cross.
void link_columns(SiteMap& map, Index column, Index next, Index side, const Limits& limits) {
  Index from = map.first[column + 1] - 1;
  Index to = map.first[next + 1] - 1;
  const Index lowest_from = map.first[column];
  const Index lowest_to = map.first[next];
  const auto cell_m = static_cast<float>(map.grid.cell_m);
  while (from >= lowest_from && to >= lowest_to) {
    if (can_link(map.sites[from], map.sites[to], side, cell_m, limits)) {
      map.links[from][side] = to;
      map.links[to][opposite(side)] = from;
      --from;
      --to;
    } else if (map.sites[from].z_m > map.sites[to].z_m) {
      --from;
    } else {
      --to;
    }
  }
}

}  // namespace

void link_sites(SiteMap& map, const Limits& limits) {
  const PlanGrid& grid = map.grid;
  map.links.assign(map.count(), {none, none, none, none});
  for_each_range(grid.ny, 16, [&](Index begin, Index end) {
    for (Index j = begin; j < end; ++j) {
      for (Index i = 0; i < grid.nx; ++i) {
        const Index column = grid.column(i, j);
        if (i + 1 < grid.nx) link_columns(map, column, column + 1, 0, limits);
        if (j + 1 < grid.ny) link_columns(map, column, column + grid.nx, 1, limits);
      }
    }
  });
}

void heal_slits(SiteMap& map) {
  const auto way_round = [&](Index site, Index side, Index detour) {
    for (const Index step : {detour, side, opposite(detour)}) {
      if (is_site(site)) site = map.links[site][step];
    }
    return site;
  };
  for (Index site = 0; site < map.count(); ++site) {
    for (const Index side : {0, 1}) {
      if (is_site(map.links[site][side])) continue;
      const Index next = way_round(site, side, left_of(side));
      if (!is_site(next) || next != way_round(site, side, right_of(side))) continue;
      if (is_site(map.links[next][opposite(side)])) continue;
      map.links[site][side] = next;
      map.links[next][opposite(side)] = site;
    }
  }
}

// Union-find in which a site's parent always comes before it, so one more sweep numbers the roots.
void label_patches(SiteMap& map) {
  Field<Index>& parent = map.patch;
  parent.resize(map.count());
  const auto root = [&](Index site) {
    while (parent[site] != site) site = parent[site] = parent[parent[site]];
    return site;
  };
  for (Index site = 0; site < map.count(); ++site) {
    const Index west = map.links[site][2];
    const Index south = map.links[site][3];
    const Index a = is_site(west) ? root(west) : site;
    const Index b = is_site(south) ? root(south) : site;
    parent[site] = parent[a] = parent[b] = math::min(a, b);
  }
  map.patch_count = 0;
  for (Index site = 0; site < map.count(); ++site) {
    if (map.sites[site].footing == Footing::steep) {
      parent[site] = none;
    } else {
      parent[site] = parent[site] == site ? map.patch_count++ : parent[parent[site]];
    }
  }
}

void keep_sites(SiteMap& map, const std::vector<std::uint8_t>& keep) {
  Field<Index> renumbered(map.count() + 1);
  for (Index site = 0; site < map.count(); ++site) {
    renumbered[site + 1] = renumbered[site] + keep[site];
  }
  const Index kept = renumbered.back();
  if (kept == map.count()) return;

  // Into new fields, so that later steps can have the memory of the old ones.
  const auto shorten = [&](auto& field) {
    std::remove_reference_t<decltype(field)> shorter(kept);
    for_each_range(count_of(keep), loop_block, [&](Index begin, Index end) {
      for (Index site = begin; site < end; ++site) {
        if (keep[site] != 0) shorter[renumbered[site]] = field[site];
      }
    });
    field = std::move(shorter);
  };
  shorten(map.links);
  shorten(map.sites);
  shorten(map.patch);
  for_each_site(map, [&](Index site) {
    for (Index& link : map.links[site]) link = is_site(link) ? renumbered[link] : link;
  });
  for (Index& first : map.first) first = renumbered[first];
}

}  // namespace nivis::cover
