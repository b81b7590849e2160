#include "io/catalyst/publication.hpp"

#include <sys/mman.h>

#include <cstring>
#include <limits>

#include "solver/grid/loops.hpp"
#include "solver/simulation/simulation.hpp"

namespace nivis::io::catalyst {
namespace {

using namespace std::string_view_literals;
using simulation::site_fields;
using simulation::volume_fields;
using simulation::VolumeField;
using simulation::wind_vector_name;

void write_point(std::span<double> points_m, std::size_t point, const scene::Place& place,
                 double x_m, double y_m, double z_m) {
  points_m[3 * point] = place.origin_x_m + x_m;
  points_m[3 * point + 1] = place.origin_y_m + y_m;
  points_m[3 * point + 2] = z_m;
}

}  // namespace

Publication::Publication(const scene::Scene& scene, std::optional<double> voxel_m)
    : scene_(scene),
      selection_(simulation::select_fields(scene.layout, {}, voxel_m)),
      descriptor_(checked(memfd_create("nivis-catalyst", MFD_CLOEXEC), "memfd_create")) {
  declare_surfaces();
  declare_volume();
  declare_objects();
  checked(ftruncate(descriptor_, static_cast<off_t>(bytes_)), "ftruncate");
  void* memory = mmap(nullptr, bytes_, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor_, 0);
  if (memory == MAP_FAILED) checked(-1, "mmap");
  memory_ = static_cast<std::byte*>(memory);

  place_sites();
  place_objects();
  for (const VolumeField& field : volume_fields()) {
    std::ranges::fill(values(field), field.background());
  }
  std::ranges::fill(values("volume", wind_vector_name), std::numeric_limits<float>::quiet_NaN());
}

Publication::~Publication() { munmap(memory_, bytes_); }

template <class Value>
Stretch<Value> Publication::reserve(std::size_t count) {
  constexpr std::size_t alignment = 64;
  const std::size_t offset = (bytes_ + alignment - 1) / alignment * alignment;
  bytes_ = offset + count * sizeof(Value);
  return {offset, count};
}

void Publication::declare_surfaces() {
  const std::size_t columns = scene_.column_count();
  const std::size_t site_count = scene_.site_count();
  const std::array size{scene_.grid().nx, scene_.grid().ny, 1};
  Channel& surface = contents_.channels.add({"surface"sv, Shape::sheet, size});
  Channel& ground = contents_.channels.add({"ground"sv, Shape::sheet, size});
  Channel& sites = contents_.channels.add({"sites"sv, Shape::cloud});
  surface.points_m = reserve<double>(3 * columns);
  sites.points_m = reserve<double>(3 * site_count);
  // The ground's sites come first, so it needs no values of its own.
  ground.points_m = {sites.points_m.offset, 3 * columns};
  for (const Index field : selection_.maps) {
    const Name name = site_fields()[field].quantity.name;
    surface.arrays.add({name, reserve<float>(columns)});
    const Array& on_sites = sites.arrays.add({name, reserve<float>(site_count)});
    ground.arrays.add({name, {on_sites.values.offset, columns}});
  }
  ground.arrays.add({"water_depth_m"sv, reserve<float>(columns)});
  sites.arrays.add({"object"sv, reserve<float>(site_count)});
}

void Publication::declare_volume() {
  const simulation::VoxelGrid& voxels = selection_.voxels;
  const PlanGrid& plan = voxels.plan;
  const scene::Place& place = scene_.layout.place;
  Channel& volume = contents_.channels.add(
      {"volume"sv,
       Shape::box,
       {plan.nx, plan.ny, voxels.nz},
       {place.origin_x_m + plan.west_m, place.origin_y_m + plan.south_m, voxels.bottom_m},
       {plan.cell_m, plan.cell_m, voxels.layer_m}});
  const std::size_t cells = static_cast<std::size_t>(voxels.nz) * plan.columns();
  for (const VolumeField& field : volume_fields()) {
    volume.arrays.add({field.quantity.name, reserve<float>(cells)});
  }
  volume.arrays.add({wind_vector_name, reserve<float>(3 * cells), 3});
}

void Publication::declare_objects() {
  std::size_t vertices = 0;
  std::size_t triangles = 0;
  for (const scene::Object& object : scene_.layout.objects) {
    vertices += object.mesh.vertices_m.size();
    triangles += object.mesh.triangles.size();
  }
  Channel& objects = contents_.channels.add({"objects"sv, Shape::triangles});
  objects.points_m = reserve<double>(3 * vertices);
  objects.corners = reserve<std::int32_t>(3 * triangles);
  objects.arrays.add({"object"sv, reserve<float>(triangles)});
}

void Publication::place_sites() {
  const PlanGrid& grid = scene_.grid();
  const auto place = [&](std::span<double> points_m, Index point, Index site) {
    const Index column = scene_.sites.column[site];
    write_point(points_m, point, scene_.layout.place, grid.centre_x_m(column % grid.nx),
                grid.centre_y_m(column / grid.nx), scene_.surfaces.position_m[site].z);
  };
  const std::span<double> sites_m = channel("sites").points_m.in(memory_);
  const std::span<double> tops_m = channel("surface").points_m.in(memory_);
  for (Index site = 0; site < scene_.site_count(); ++site) place(sites_m, site, site);
  for (Index column = 0; column < grid.columns(); ++column) {
    place(tops_m, column, scene_.top_site[column]);
  }
  std::ranges::copy(scene_.layout.water_depth_m, values("ground", "water_depth_m").begin());
  std::copy_n(scene_.surfaces.object.begin(), scene_.site_count(),
              values("sites", "object").begin());
}

void Publication::place_objects() {
  const std::span<double> points_m = channel("objects").points_m.in(memory_);
  auto corner = channel("objects").corners.in(memory_).begin();
  auto owner = values("objects", "object").begin();
  std::size_t point = 0;
  for (Index number = 0; number < count_of(scene_.layout.objects); ++number) {
    const scene::TriangleMesh& mesh = scene_.layout.objects[number].mesh;
    for (const auto& triangle : mesh.triangles) {
      for (const std::uint32_t vertex : triangle) *corner++ = static_cast<Index>(point + vertex);
      *owner++ = static_cast<float>(number);
    }
    for (const Vec3 at_m : mesh.vertices_m) {
      write_point(points_m, point++, scene_.layout.place, at_m.x, at_m.y, at_m.z);
    }
  }
}

void Publication::update(const simulation::Simulation& simulation, const simulation::Frame& latest,
                         std::int64_t number, Time start) {
  contents_.number = number;
  contents_.hours = hours_between(start, simulation.time());
  contents_.time_utc = Name(to_iso8601(simulation.time()));
  std::memcpy(memory_, &contents_, sizeof contents_);
  update_surfaces(simulation);
  if (latest.time == simulation.time() && !latest.volumes.empty()) {
    update_volume(latest.volumes);
  } else {
    update_volume(sample_volumes(simulation, selection_.voxels));
  }
}

void Publication::update_surfaces(const simulation::Simulation& simulation) {
  for_each_task(count_of(selection_.maps), [&](Index n) {
    const simulation::SiteField& field = site_fields()[selection_.maps[n]];
    const std::span<float> on_sites = values("sites", field.quantity.name);
    field.read(simulation, 0, on_sites);
    std::ranges::copy(map_of(scene_, field.extent, on_sites),
                      values("surface", field.quantity.name).begin());
  });
}

// Only the band changes.
void Publication::update_volume(const std::vector<Field<float>>& bands) {
  const simulation::VoxelGrid& voxels = selection_.voxels;
  for_each_task(count_of(bands),
                [&](Index f) { voxels.spread(bands[f], values(volume_fields()[f])); });
  // Streamlines and arrows need the three components as one array.
  const std::span<float> wind_m_s = values("volume", wind_vector_name);
  const std::array components{values("volume", "u_m_s"), values("volume", "v_m_s"),
                              values("volume", "w_m_s")};
  voxels.for_each_voxel([&](Index i, Index j, Index level, Index /*place*/) {
    const std::size_t cell = voxels.cell(i, j, level);
    for (std::size_t axis = 0; axis < 3; ++axis) wind_m_s[3 * cell + axis] = components[axis][cell];
  });
}

const Channel& Publication::channel(std::string_view name) const {
  return *std::ranges::find(contents_.channels, Name(name), &Channel::name);
}

std::span<float> Publication::values(std::string_view channel_name, std::string_view name) const {
  return std::ranges::find(channel(channel_name).arrays, Name(name), &Array::name)
      ->values.in(memory_);
}

std::span<float> Publication::values(const VolumeField& field) const {
  return values("volume", field.quantity.name);
}

}  // namespace nivis::io::catalyst
