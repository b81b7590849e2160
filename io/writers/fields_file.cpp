#include "io/writers/fields_file.hpp"

#include <limits>

#include "io/writers/cf_file.hpp"
#include "io/writers/files.hpp"

namespace nivis::io {
namespace {

namespace fs = std::filesystem;
using simulation::Frame;
using simulation::Quantity;
using simulation::VoxelGrid;

constexpr float missing = std::numeric_limits<float>::quiet_NaN();

std::vector<double> tabulate(Index count, auto&& value_of) {
  std::vector<double> values(count);
  for (Index i = 0; i < count; ++i) values[i] = static_cast<double>(value_of(i));
  return values;
}

void add_plan_axes(CfFile& file, const std::string& prefix, const PlanGrid& grid,
                   const scene::Place& place) {
  file.add_axis({prefix + "x", "", "m", "Easting of the centre", "projection_x_coordinate"}, "X",
                tabulate(grid.nx, [&](Index i) { return place.origin_x_m + grid.centre_x_m(i); }));
  file.add_axis({prefix + "y", "", "m", "Northing of the centre", "projection_y_coordinate"}, "Y",
                tabulate(grid.ny, [&](Index j) { return place.origin_y_m + grid.centre_y_m(j); }));
}

// Maps show top sites only, so scenes with objects list all their sites as well.
bool lists_sites(const scene::Scene& scene) { return scene.site_count() > scene.column_count(); }

void add_axes(CfFile& file, const FieldsLayout& layout, const std::vector<Time>& times) {
  const scene::Place& place = layout.scene.layout.place;
  file.add_axis(
      {"time", "", "seconds since 1970-01-01 00:00:00", "Time (UTC)", "time"}, "T",
      tabulate(count_of(times), [&](Index i) { return times[i].time_since_epoch().count(); }));
  add_plan_axes(file, "", layout.scene.grid(), place);
  if (lists_sites(layout.scene)) {
    file.add_axis({"site", "", "1", "Number of the site"}, "",
                  tabulate(layout.scene.site_count(), [](Index site) { return site; }));
  }
  if (layout.selection.volumes.empty()) return;
  const VoxelGrid& voxels = layout.selection.voxels;
  add_plan_axes(file, "voxel_", voxels.plan, place);
  file.add_axis({"voxel_z", "", "m", "Height of the centre"}, "Z",
                tabulate(voxels.nz, [&](Index level) { return voxels.centre_z_m(level); }));
}

Variable map_variable(Index field) {
  return {simulation::site_fields()[field].quantity, {"time", "y", "x"}, missing};
}

Variable volume_variable(Index index) {
  const simulation::VolumeField& field = simulation::volume_fields()[index];
  return {field.quantity,
          {"time", "voxel_z", "voxel_y", "voxel_x"},
          field.background(),
          field.kind == simulation::VolumeKind::label ? simulation::material_names : ""};
}

Variable site_load_variable() {
  return {{"site_load_kPa", "", "kPa", "Snow load on every site"}, {"time", "site"}, missing};
}

std::vector<Variable> frame_variables(const FieldsLayout& layout) {
  std::vector<Variable> variables;
  variables.reserve(layout.selection.maps.size() + layout.selection.volumes.size() + 1);
  for (const Index field : layout.selection.maps) variables.push_back(map_variable(field));
  for (const Index field : layout.selection.volumes) variables.push_back(volume_variable(field));
  if (lists_sites(layout.scene)) variables.push_back(site_load_variable());
  return variables;
}

Field<float> filled_box(const VoxelGrid& grid, const Field<float>& band, float background) {
  Field<float> box(static_cast<std::size_t>(grid.nz) * grid.plan.columns(), background);
  grid.spread(band, box);
  return box;
}

void add_geometry(CfFile& file, const scene::Scene& scene) {
  const PlanGrid& grid = scene.grid();
  const scene::Place& place = scene.layout.place;
  const Field<Vec3>& position_m = scene.surfaces.position_m;
  const auto add_map = [&](const Quantity& quantity, auto&& value_of) {
    file.add_constant(quantity, {"y", "x"}, tabulate(grid.columns(), value_of));
  };
  add_map({"surface_x_m", "", "m", "Easting of the top site"},
          [&](Index column) { return place.origin_x_m + grid.centre_x_m(column % grid.nx); });
  add_map({"surface_y_m", "", "m", "Northing of the top site"},
          [&](Index column) { return place.origin_y_m + grid.centre_y_m(column / grid.nx); });
  add_map({"surface_z_m", "", "m", "Height of the top site, without snow"},
          [&](Index column) { return position_m[scene.top_site[column]].z; });
  if (scene.layout.lakes.empty()) return;
  add_map({"water_depth_m", "", "m", "Depth of the lake"},
          [&](Index column) { return scene.layout.water_depth_m[column]; });
}

void add_site_list(CfFile& file, const scene::Scene& scene, const Field<float>& peak_load_kPa) {
  const scene::Place& place = scene.layout.place;
  const Field<Vec3>& position_m = scene.surfaces.position_m;
  const auto add = [&](const Quantity& quantity, auto&& value_of) {
    file.add_constant(quantity, {"site"}, tabulate(scene.site_count(), value_of));
  };
  add({"site_x_m", "", "m", "Easting of the site"},
      [&](Index site) { return place.origin_x_m + position_m[site].x; });
  add({"site_y_m", "", "m", "Northing of the site"},
      [&](Index site) { return place.origin_y_m + position_m[site].y; });
  add({"site_z_m", "", "m", "Height of the site"}, [&](Index site) { return position_m[site].z; });
  add({"site_peak_load_kPa", "", "kPa", "Greatest snow load of the run"},
      [&](Index site) { return peak_load_kPa[site]; });
}

void add_seasons(CfFile& file, const simulation::Seasons& seasons, Index columns) {
  file.add_axis({"winter", "", "1", "Year in which the winter begins"}, "",
                {seasons.winters.begin(), seasons.winters.end()});
  for (const simulation::SeasonMap& map : seasons.maps) {
    const std::string unit = seasons.unit_of(map);
    Variable variable{map.quantity, {"winter", "y", "x"}, missing};
    variable.quantity.unit = unit;
    file.add_variable(variable);
    for (std::size_t winter = 0; winter < seasons.winters.size(); ++winter) {
      file.write_slice(variable, winter, std::span(map.values).subspan(winter * columns, columns));
    }
  }
}

}  // namespace

void write_fields_frame(const fs::path& file, const FieldsLayout& layout, const Frame& frame) {
  write_whole(file, [&](const fs::path& unfinished) {
    CfFile part(unfinished, layout.title, layout.scene.layout.place);
    add_axes(part, layout, {frame.time});
    for (const Variable& variable : frame_variables(layout)) part.add_variable(variable);
    for (const Index field : layout.selection.maps) {
      const simulation::Extent extent = simulation::site_fields()[field].extent;
      part.write_slice(map_variable(field), 0, map_of(layout.scene, extent, frame.sites[field]));
    }
    for (const Index field : layout.selection.volumes) {
      const Variable variable = volume_variable(field);
      part.write_slice(
          variable, 0,
          filled_box(layout.selection.voxels, frame.volumes[field], variable.background));
    }
    if (lists_sites(layout.scene)) {
      part.write_slice(site_load_variable(), 0, frame.on_sites("load_kPa"));
    }
    part.close();
  });
}

void join_fields(const fs::path& file, const FieldsLayout& layout,
                 const std::vector<FramePart>& parts, const simulation::Seasons& seasons) {
  std::vector<Time> times;
  times.reserve(parts.size());
  for (const FramePart& part : parts) times.push_back(part.time);
  const std::vector<Variable> variables = frame_variables(layout);

  write_whole(file, [&](const fs::path& unfinished) {
    CfFile joined(unfinished, layout.title, layout.scene.layout.place);
    add_axes(joined, layout, times);
    add_geometry(joined, layout.scene);
    if (lists_sites(layout.scene)) add_site_list(joined, layout.scene, seasons.peak_load_kPa);
    add_seasons(joined, seasons, layout.scene.column_count());
    for (const Variable& variable : variables) joined.add_variable(variable);
    for (std::size_t frame = 0; frame < parts.size(); ++frame) {
      const bool apart = fs::exists(parts[frame].file);
      const hdf5::Handle source = hdf5::open_file(apart ? parts[frame].file : file);
      for (const Variable& variable : variables) {
        joined.copy_slice(variable, frame, source, apart ? 0 : frame);
      }
    }
    joined.close();
  });
}

Field<float> read_map(const fs::path& file, std::string_view name, int frame) {
  const hdf5::Handle source = hdf5::open_file(file);
  const hdf5::Handle dataset = hdf5::open_dataset(source, name);
  hdf5::Shape size = hdf5::shape_of(dataset);
  size[0] = 1;
  const hdf5::Shape corner{static_cast<hsize_t>(frame), 0, 0};
  const hdf5::Handle in_file(H5Dget_space(dataset));
  const hdf5::Handle in_memory(H5Screate_simple(3, size.data(), nullptr));
  hdf5::check(
      H5Sselect_hyperslab(in_file, H5S_SELECT_SET, corner.data(), nullptr, size.data(), nullptr));
  Field<float> values(size[1] * size[2]);
  hdf5::check(H5Dread(dataset, H5T_NATIVE_FLOAT, in_memory, in_file, H5P_DEFAULT, values.data()));
  return values;
}

}  // namespace nivis::io
