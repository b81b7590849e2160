// The library holds meshToLevelSet ready compiled, which saves a minute of the build.
#include <openvdb/openvdb.h>
#include <openvdb/tools/MeshToVolume.h>

#include "io/writers/mesh_formats.hpp"
#include "io/writers/vdb_grids.hpp"

namespace nivis::io {

void write_level_set(const std::filesystem::path& file, const cover::Surface& surface,
                     const MeshPlacement& placement) {
  openvdb::initialize();
  std::vector<openvdb::Vec3s> points;
  points.reserve(surface.mesh.vertices_m.size());
  for (const Vec3 vertex : surface.mesh.vertices_m) {
    points.emplace_back(openvdb::Vec3d(turned(placement, vertex).data()));
  }
  std::vector<openvdb::Vec3I> triangles;
  double area = 0;
  for (const auto& [a, b, c] : surface.mesh.triangles) {
    triangles.emplace_back(a, b, c);
    area += (points[b] - points[a]).cross(points[c] - points[a]).length() / 2;
  }
  // A voxel's face is as large as two triangles, which is about a cell of the cover.
  const double voxel = area > 0 ? std::sqrt(2 * area / static_cast<double>(triangles.size())) : 1;
  const auto grid = openvdb::tools::meshToLevelSet<openvdb::FloatGrid>(
      *openvdb::math::Transform::createLinearTransform(voxel), points, triangles);
  grid->transform().postTranslate(openvdb::Vec3d(placement.offset.data()));
  grid->setName(surface.groups.empty() ? "surface" : surface.groups.front().material);
  write_grids(file, {grid}, {});
}

}  // namespace nivis::io
