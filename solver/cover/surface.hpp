// A mesh as the cover stage hands it to writers and the preview.
#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "solver/scene/mesh.hpp"

namespace nivis::cover {

struct Attribute {
  std::string name;           // with its unit, as in "thickness_m"
  std::vector<float> values;  // one a vertex
};

// The triangles from `first_triangle` up to the next group's are of one material.
struct Group {
  std::string material;
  std::size_t first_triangle = 0;
};

struct Surface {
  scene::TriangleMesh mesh;  // wound outward
  std::vector<Attribute> attributes;
  std::vector<Group> groups;

  [[nodiscard]] bool empty() const { return mesh.triangles.empty(); }
  // Throws std::out_of_range if there is none of this name.
  [[nodiscard]] const std::vector<float>& attribute(std::string_view name) const;
};

// Both must have the same attributes, unless `surface` has nothing yet.
void append(Surface& surface, const Surface& more);

// Seen from above, and positive if the corners wind anticlockwise.
inline double plan_area_m2(Vec3 a, Vec3 b, Vec3 c) {
  const double x = a.x;
  const double y = a.y;
  return 0.5 * ((b.x - x) * (c.y - y) - (b.y - y) * (c.x - x));
}

// Of a closed mesh.
double volume_m3(const scene::TriangleMesh& mesh);

// Unit vectors, from the triangles round each vertex weighted by their area. Those that turn over
// 60 degrees from its upward ones are left out, so that a hidden wall does not shade the top.
std::vector<Vec3> vertex_normals(const scene::TriangleMesh& mesh);

}  // namespace nivis::cover
