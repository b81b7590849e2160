// Where patches end. Rays find the true edge between a site and the next column, which is what
// keeps the grid's steps out of round and slanted outlines.
#pragma once
#include "solver/cover/mesh_sites.hpp"

namespace nivis::cover {

// Gives each firm site a rim on every side where it has no link: a cut, half a cell away.
void list_rims(SiteMap& map);

// Makes the rim a wall, at its true place, if a solid that snow cannot bury stands beside the site.
bool find_wall(const SiteMap& map, const scene::RayTracer& rays, const Limits& limits, Rim& rim);

// Makes each rim a wall or a drop, at its true place.
void trace_rims(SiteMap& map, const Solid& solid, const Limits& limits);

// The share of its cell that a site's surface covers, going by the rims other than walls.
float footprint(const SiteMap& map, Index site);

}  // namespace nivis::cover
