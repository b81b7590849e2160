#include <algorithm>
#include <cmath>

#include "solver/cover/shedding.hpp"

namespace nivis::cover {
namespace {

bool is_void(const scene::SpanMap& spans, Index column) {
  return column == none || spans.in_column(column).empty();
}

// Where snow lands that enters a column at this height.
Index landing(const Analysis& analysis, Index column, float z_m) {
  const SiteMap& map = analysis.map;
  if (column == none) return off_the_scene;
  for (Index site = map.first[column + 1] - 1; site >= map.first[column]; --site) {
    if (map.sites[site].z_m < z_m) return map.sites[site].ceiling_m >= z_m ? site : trapped;
  }
  const auto spans = analysis.spans.in_column(column);
  return spans.empty() || spans.front().bottom_m > z_m ? off_the_scene : trapped;
}

// The lowest landing among the eight columns round a site, for snow whose own way is barred.
Index any_way_down(const Analysis& analysis, Index site, float z_m) {
  const SiteMap& map = analysis.map;
  Index lowest = trapped;
  for (Index j = map.sites[site].j - 1; j <= map.sites[site].j + 1; ++j) {
    for (Index i = map.sites[site].i - 1; i <= map.sites[site].i + 1; ++i) {
      const Index to =
          landing(analysis, map.grid.has_cell(i, j) ? map.grid.column(i, j) : none, z_m);
      if (to == trapped || to == site) continue;
      if (!is_site(lowest) || (is_site(to) && map.sites[to].z_m < map.sites[lowest].z_m))
        lowest = to;
    }
  }
  return lowest;
}

// Down the slope, shared between the two axes so that no direction is favoured.
Route slide(const Analysis& analysis, Index site) {
  const SiteMap& map = analysis.map;
  const Site& at = map.sites[site];
  Route route{.from = site,
              .to = {landing(analysis, map.column_beside(site, at.slope_x < 0 ? 0 : 2), at.z_m),
                     landing(analysis, map.column_beside(site, at.slope_y < 0 ? 1 : 3), at.z_m)},
              .first_share = std::abs(at.slope_x) / (std::abs(at.slope_x) + std::abs(at.slope_y))};
  if (route.to[0] == trapped) route.to[0] = route.to[1];
  if (route.to[0] == trapped) route.to[0] = any_way_down(analysis, site, at.z_m);
  if (route.to[1] == trapped) route.to[1] = route.to[0];
  return route;
}

// Whether snow from a rim can blow in to the site, or a wall stands between.
bool is_open_to(const Analysis& analysis, Index site, Rim rim) {
  const Site& at = analysis.map.sites[site];
  const float height_m = math::min(analysis.depth_m, 0.5F * (at.ceiling_m - at.z_m));
  const Vec3 eye_m = analysis.map.position_m(site) + Vec3{0, 0, height_m};
  rim.reach += 1;
  Vec3 way_m = analysis.map.position_m(rim) - eye_m;
  way_m.z = math::max(at.slope_x * way_m.x + at.slope_y * way_m.y, 0.0F);
  return length(way_m) == 0 || !analysis.rays.blocked({eye_m, normalised(way_m), length(way_m)});
}

Route fall(const Analysis& analysis, Index site) {
  const SiteMap& map = analysis.map;
  const Rim& rim = map.rims[analysis.edges.rim[site]];
  const Index below = site - 1;
  if (below >= map.first[map.column_of(site)] && is_open_to(analysis, below, rim)) {
    return {.from = site, .to = {below, below}, .straight_down = true};
  }
  const float z_m = map.sites[rim.site].z_m;
  Index to = landing(analysis, map.column_beside(rim.site, rim.side), z_m);
  if (to == trapped) to = any_way_down(analysis, rim.site, z_m);
  return {.from = site, .to = {to, to}};
}

// Kahn's topological sort. A loop is broken where it is first met, by trapping the snow there.
std::vector<Route> in_order(std::vector<Route> routes, Index site_count) {
  std::vector<Index> route_of(site_count, none);
  for (Index k = 0; k < count_of(routes); ++k) route_of[routes[k].from] = k;
  const auto for_each_next = [&](const Route& route, const auto& visit) {
    for (const Index to : route.to) {
      if (is_site(to) && route_of[to] != none) visit(route_of[to]);
    }
  };
  std::vector<Index> waiting(routes.size());
  for (const Route& route : routes) for_each_next(route, [&](Index next) { ++waiting[next]; });

  std::vector<Route> ordered;
  ordered.reserve(routes.size());
  std::vector<Index> ready;
  const auto release = [&](Index first) {
    for (ready = {first}; !ready.empty();) {
      const Index k = ready.back();
      ready.pop_back();
      waiting[k] = none;
      for (Index& to : routes[k].to) {
        if (is_site(to) && route_of[to] != none && waiting[route_of[to]] == none) to = trapped;
      }
      ordered.push_back(routes[k]);
      for_each_next(routes[k], [&](Index next) {
        if (--waiting[next] == 0) ready.push_back(next);
      });
    }
  };
  for (Index k = 0; k < count_of(routes); ++k) {
    if (waiting[k] == 0) release(k);
  }
  for (Index k = 0; k < count_of(routes); ++k) {
    if (waiting[k] != none) release(k);
  }
  return ordered;
}

// The patch that is lowest in the most columns.
Index lowest_patch(const SiteMap& map) {
  std::vector<Index> columns(map.patch_count);
  for (Index column = 0; column < map.grid.columns(); ++column) {
    const Index site = map.first[column];
    if (site < map.first[column + 1] && map.patch[site] != none) ++columns[map.patch[site]];
  }
  return columns.empty() ? none : std::ranges::max_element(columns) - columns.begin();
}

// A floor reaches nearly across the scene both ways, and is a sheet or has something on it. The top
// of a lone table is not one.
bool is_floor(const SiteMap& map, const scene::SpanMap& spans, Index patch) {
  Index west = map.grid.nx;
  Index east = 0;
  Index south = map.grid.ny;
  Index north = 0;
  float top_m = -open_sky;
  float others_top_m = -open_sky;
  bool is_sheet = true;
  for (Index site = 0; site < map.count(); ++site) {
    const Site& at = map.sites[site];
    if (map.patch[site] != patch) {
      others_top_m = math::max(others_top_m, at.z_m);
      continue;
    }
    west = math::min(west, at.i);
    east = math::max(east, at.i + 1);
    south = math::min(south, at.j);
    north = math::max(north, at.j + 1);
    top_m = math::max(top_m, at.z_m);
    const auto solid = spans.in_column(map.column_of(site));
    is_sheet = is_sheet && (solid.empty() || solid.front().bottom_m == solid.front().top_m);
  }
  constexpr double nearly = 0.9;
  return east - west >= nearly * map.grid.nx && north - south >= nearly * map.grid.ny &&
         (is_sheet || others_top_m > top_m);
}

}  // namespace

Index cut_floor(SiteMap& map, const scene::SpanMap& spans) {
  const Index patch = lowest_patch(map);
  if (patch == none || !is_floor(map, spans, patch)) return none;
  for (Rim& rim : map.rims) {
    if (map.patch[rim.site] == patch && is_void(spans, map.column_beside(rim.site, rim.side))) {
      rim = {rim.site, rim.side, Edge::cut, rim.reach};
    }
  }
  return patch;
}

std::vector<Route> find_routes(const Analysis& analysis) {
  const SiteMap& map = analysis.map;
  std::vector<Route> routes;
  for (Index site = 0; site < map.count(); ++site) {
    if (map.patch[site] == none || analysis.edges.rim[site] != none) routes.push_back({site});
  }
  for_each_range(count_of(routes), 1024, [&](Index begin, Index end) {
    for (Index k = begin; k < end; ++k) {
      const Index site = routes[k].from;
      routes[k] = map.patch[site] == none ? slide(analysis, site) : fall(analysis, site);
    }
  });
  return in_order(std::move(routes), map.count());
}

}  // namespace nivis::cover
