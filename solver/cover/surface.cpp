#include "solver/cover/surface.hpp"

#include <algorithm>
#include <stdexcept>

#include "solver/grid/loops.hpp"

namespace nivis::cover {

const std::vector<float>& Surface::attribute(std::string_view name) const {
  const auto found = std::ranges::find(attributes, name, &Attribute::name);
  if (found == attributes.end()) throw std::out_of_range("no attribute " + std::string(name));
  return found->values;
}

void append(Surface& surface, const Surface& more) {
  for (const Group& group : more.groups) {
    if (!surface.groups.empty() && surface.groups.back().material == group.material) continue;
    surface.groups.push_back(
        {group.material, surface.mesh.triangles.size() + group.first_triangle});
  }
  surface.attributes.resize(more.attributes.size());
  for (std::size_t k = 0; k < more.attributes.size(); ++k) {
    const auto& [name, values] = more.attributes[k];
    Attribute& attribute = surface.attributes[k];
    attribute.name = name;
    attribute.values.insert(attribute.values.end(), values.begin(), values.end());
  }
  scene::append(surface.mesh, more.mesh);
}

double volume_m3(const scene::TriangleMesh& mesh) {
  return sum_over_ranges(count_of(mesh.triangles), loop_block, [&](Index begin, Index end) {
    const auto& v = mesh.vertices_m;
    double sum_m3 = 0;
    for (Index t = begin; t < end; ++t) {
      const auto [a, b, c] = mesh.triangles[t];
      sum_m3 += plan_area_m2(v[a], v[b], v[c]) * (double{v[a].z} + v[b].z + v[c].z);
    }
    return sum_m3 / 3;
  });
}

std::vector<Vec3> vertex_normals(const scene::TriangleMesh& mesh) {
  const auto sum_where = [&](const auto& counts) {
    std::vector<Vec3> sums(mesh.vertices_m.size());
    for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
      const Vec3 area_m2 = scene::area_vector_m2(mesh, t);
      for (const std::uint32_t corner : mesh.triangles[t]) {
        if (counts(corner, area_m2)) sums[corner] = sums[corner] + area_m2;
      }
    }
    return sums;
  };
  const std::vector<Vec3> top =
      sum_where([](std::uint32_t, Vec3 area_m2) { return area_m2.z > 0.05F * length(area_m2); });
  std::vector<Vec3> normals = sum_where([&](std::uint32_t corner, Vec3 area_m2) {
    return dot(area_m2, top[corner]) >= 0.5F * length(area_m2) * length(top[corner]);
  });
  for (Vec3& normal : normals) normal = length(normal) > 0 ? normalised(normal) : Vec3{0, 0, 1};
  return normals;
}

}  // namespace nivis::cover
