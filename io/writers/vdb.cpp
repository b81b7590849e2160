#include "io/writers/vdb.hpp"

#include <openvdb/openvdb.h>

#include <cmath>

#include "io/writers/files.hpp"
#include "io/writers/vdb_grids.hpp"

namespace nivis::io {
namespace {

using simulation::VolumeField;
using simulation::VolumeKind;
using simulation::VoxelGrid;

// Whole indices are the centres of voxels.
openvdb::math::Transform::Ptr index_to_map(const VoxelGrid& voxels, const scene::Place& place) {
  auto transform = openvdb::math::Transform::createLinearTransform();
  transform->postScale({voxels.plan.cell_m, voxels.plan.cell_m, voxels.layer_m});
  transform->postTranslate({place.origin_x_m + voxels.plan.centre_x_m(0),
                            place.origin_y_m + voxels.plan.centre_y_m(0), voxels.centre_z_m(0)});
  return transform;
}

openvdb::GridBase::Ptr scalar_grid(const VoxelGrid& voxels, const Field<float>& values,
                                   VolumeKind kind) {
  const auto grid = openvdb::FloatGrid::create(0);
  auto accessor = grid->getAccessor();
  voxels.for_each_voxel([&](Index i, Index j, Index level, Index place) {
    const float value = values[place];
    if (value != 0 && !std::isnan(value)) accessor.setValue({i, j, level}, value);
  });
  if (kind == VolumeKind::amount) grid->setGridClass(openvdb::GRID_FOG_VOLUME);
  return grid;
}

openvdb::GridBase::Ptr vector_grid(const VoxelGrid& voxels, const Field<float>* components) {
  const auto grid = openvdb::Vec3SGrid::create(openvdb::Vec3s::zero());
  auto accessor = grid->getAccessor();
  voxels.for_each_voxel([&](Index i, Index j, Index level, Index place) {
    const openvdb::Vec3s value(components[0][place], components[1][place], components[2][place]);
    if (value.isFinite() && value != openvdb::Vec3s::zero())
      accessor.setValue({i, j, level}, value);
  });
  // A velocity in world space: it turns and scales with the grid, and ignores its translation.
  grid->setVectorType(openvdb::VEC_CONTRAVARIANT_RELATIVE);
  grid->setIsInWorldSpace(true);
  return grid;
}

}  // namespace

void write_vdb(const std::filesystem::path& file, const scene::Place& place,
               const simulation::Selection& selection, const simulation::Frame& frame) {
  openvdb::initialize();
  openvdb::GridCPtrVec grids;
  for (const Index index : selection.volumes) {
    const VolumeField& field = simulation::volume_fields()[index];
    const std::string name(field.quantity.stem);
    if (!grids.empty() && grids.back()->getName() == name) continue;  // a vector's y or z
    const auto grid = field.kind == VolumeKind::component
                          ? vector_grid(selection.voxels, &frame.volumes[index])
                          : scalar_grid(selection.voxels, frame.volumes[index], field.kind);
    grid->setName(name);
    grid->setTransform(index_to_map(selection.voxels, place));
    grid->insertMeta("unit", openvdb::StringMetadata(std::string(field.quantity.unit)));
    grids.push_back(grid);
  }
  openvdb::MetaMap metadata;
  metadata.insertMeta("creator", openvdb::StringMetadata("nivis " NIVIS_VERSION));
  metadata.insertMeta("time", openvdb::StringMetadata(to_iso8601(frame.time)));
  metadata.insertMeta("crs_wkt", openvdb::StringMetadata(place.crs_wkt));

  write_whole(file, [&](const std::filesystem::path& unfinished) {
    write_grids(unfinished, grids, metadata);
  });
}

}  // namespace nivis::io
