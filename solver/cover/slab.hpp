// Meshes a layer that lies on some of a map's sites: snow, ice, or the surface of water.
#pragma once
#include <span>

#include "solver/cover/site_map.hpp"

namespace nivis::cover {

// One value a site.
struct Slab {
  // The layer is where this is positive. It thins to nothing, at `level_m`, where it crosses zero.
  std::span<const float> presence;
  std::span<const float> level_m;
  std::span<const Vec3> top_m;
  std::span<const float> bottom_m;  // empty for an open sheet
  std::span<const float> contour;   // if given, quads are split along its lines of equal value
  // The height of the wall that parts top and bottom where the layer thins out. If they shared
  // vertices, their opposite normals would cancel, and smooth shading would draw teeth.
  float seam_m = 0;
};

enum class Role : std::uint8_t { top, bottom, seam };  // a seam is where the two meet

struct SlabMesh {
  scene::TriangleMesh mesh;
  std::vector<Index> site;  // that each vertex belongs to
  std::vector<Role> role;
};

// With a bottom, every edge has exactly two triangles, and they are wound outward.
SlabMesh mesh_slab(const SiteMap& map, const Slab& slab);

// A value for each vertex, from its site's.
std::vector<float> at_vertices(const SlabMesh& slab, std::span<const float> site_values);

// The same, but zero on seams.
std::vector<float> thickness_at_vertices(const SlabMesh& slab, std::span<const float> thickness_m);

}  // namespace nivis::cover
