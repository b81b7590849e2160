// The connected parts of a mesh, and what can be told of each one's inside. Triangles are connected
// where they have a corner in the same place, whether or not they share its index.
#pragma once
#include <cstdint>
#include <vector>

#include "solver/scene/mesh.hpp"

namespace nivis::scene {

struct MeshPart {
  Bounds bounds;
  bool closed = false;      // every edge has an even number of triangles
  bool floorless = false;   // its lowest edges are an open ring, like the walls of a house
  bool lidless = false;     // its highest edges are an open ring, like a bucket's
  bool inside_out = false;  // on balance, its triangles are wound inward
};

struct MeshParts {
  std::vector<MeshPart> parts;
  std::vector<std::uint32_t> part_of_triangle;
};

MeshParts find_parts(const TriangleMesh& mesh);

}  // namespace nivis::scene
