// The scene as the processes see it: plain data that never changes during a run.
//
// A surface is a piece of solid or water that meets the air. They are numbered
//   [0, columns)         ground sites: the site of column c is number c, lakes included
//   [columns, sites)     sites on objects, by column and then upward
//   [sites, surfaces)    faces: walls and undersides, which hold no snow
#pragma once
#include <array>

#include "core/vec3.hpp"
#include "solver/scene/layout.hpp"

namespace nivis::scene {

// The eight ways to step from a column, anticlockwise from east. Even ones follow the axes.
inline constexpr Index directions = 8;
inline constexpr std::array<Index, directions> step_east{1, 1, 0, -1, -1, -1, 0, 1};
inline constexpr std::array<Index, directions> step_north{0, 1, 1, 1, 0, -1, -1, -1};

// The step along each axis that has this sign.
constexpr Index along_x(float sign) { return sign > 0 ? 0 : 4; }
constexpr Index along_y(float sign) { return sign > 0 ? 2 : 6; }
constexpr Index diagonal(float x_sign, float y_sign) {
  if (y_sign > 0) return x_sign > 0 ? 1 : 3;
  return x_sign > 0 ? 7 : 5;
}

// In place of a neighbour.
inline constexpr Index wall = -1;
inline constexpr Index outside = -2;

struct Surfaces {
  Field<Vec3> position_m;
  Field<Vec3> normal;        // of the true surface, into the air
  Field<float> area_m2;      // true area; a site's horizontal area is its cell's
  Field<float> thickness_m;  // of the solid behind, along the normal; infinite for ground
  Field<std::uint8_t> material;
  Field<Index> object;  // or none
};

struct Sites {
  Field<Index> column;
  // Up to the next solid: infinite under open sky, zero for ground that an object stands on.
  Field<float> headroom_m;
  Field<Index> above;  // the next site up the column, or none
  // Where snow that steps off the site arrives, or wall, or outside. The edge of a
  // canopy leads to the ground, but the ground leads on under it.
  Field<std::array<Index, directions>> neighbours;
};

struct Scene {
  Layout layout;
  Surfaces surfaces;
  Sites sites;
  Field<Index> top_site;  // of each column

  [[nodiscard]] const PlanGrid& grid() const { return layout.terrain.grid; }
  [[nodiscard]] Index column_count() const { return grid().columns(); }
  [[nodiscard]] Index site_count() const { return count_of(sites.column); }
  [[nodiscard]] Index surface_count() const { return count_of(surfaces.area_m2); }
  [[nodiscard]] const Material& material_of(Index surface) const {
    return layout.materials[surfaces.material[surface]];
  }
  [[nodiscard]] Index lake_of(Index surface) const {
    return surface < column_count() ? layout.lake[surface] : none;
  }
  // False for ground that an object stands on.
  [[nodiscard]] bool meets_air(Index surface) const {
    return surface >= site_count() || sites.headroom_m[surface] > 0;
  }
};

Scene build_scene(Layout layout);

// Of the sites in the point's column that meet the air, the nearest in height.
Index nearest_site(const Scene& scene, Vec3 position_m);

}  // namespace nivis::scene
