// XDMF 2. Shapes list the slowest axis first, and so do a box's origin and spacing.
#include <fmt/format.h>

#include "io/writers/fields_file.hpp"
#include "io/writers/files.hpp"

namespace nivis::io {
namespace {

using Shape = std::vector<Index>;

std::string spaced(const Shape& numbers) { return fmt::format("{}", fmt::join(numbers, " ")); }

Shape with_first(Index first, Shape rest) {
  rest.insert(rest.begin(), first);
  return rest;
}

std::string stored(std::string_view name, const Shape& shape, int bytes) {
  return fmt::format(
      "<DataItem Format='HDF' NumberType='Float' Precision='{}' Dimensions='{}'>"
      "fields.h5:/{}</DataItem>",
      bytes, spaced(shape), name);
}

struct Slice {
  Index frame;
  Index frames;
};

std::string one_frame(std::string_view name, const Shape& shape, Slice slice) {
  const std::size_t rank = shape.size() + 1;
  return fmt::format(
      "<DataItem ItemType='HyperSlab' Dimensions='{}'>"
      "<DataItem Format='XML' Dimensions='3 {}'>{} {} {}</DataItem>{}</DataItem>",
      spaced(shape), rank, spaced(with_first(slice.frame, Shape(rank - 1, 0))),
      spaced(Shape(rank, 1)), spaced(with_first(1, shape)),
      stored(name, with_first(slice.frames, shape), 4));
}

std::string attribute(std::string_view name, std::string_view centre, const Shape& shape,
                      Slice slice) {
  return fmt::format("  <Attribute Name='{}' Center='{}'>{}</Attribute>\n", name, centre,
                     one_frame(name, shape, slice));
}

// The three components as one vector, for streamlines and arrows.
std::string wind_attribute(const Shape& shape, Slice slice) {
  return fmt::format(
      "  <Attribute Name='{}' AttributeType='Vector' Center='Cell'><DataItem ItemType='Function' "
      "Function='JOIN($0, $1, $2)' Dimensions='{} 3'>{}{}{}</DataItem></Attribute>\n",
      simulation::wind_vector_name, spaced(shape), one_frame("u_m_s", shape, slice),
      one_frame("v_m_s", shape, slice), one_frame("w_m_s", shape, slice));
}

std::string surface(const FieldsLayout& layout, Slice slice) {
  const Shape shape{layout.scene.grid().ny, layout.scene.grid().nx};
  std::string text = fmt::format(
      "  <Topology TopologyType='2DSMesh' Dimensions='{}'/>\n"
      "  <Geometry GeometryType='X_Y_Z'>{}{}{}</Geometry>\n",
      spaced(shape), stored("surface_x_m", shape, 8), stored("surface_y_m", shape, 8),
      stored("surface_z_m", shape, 8));
  for (const Index field : layout.selection.maps) {
    text += attribute(simulation::site_fields()[field].quantity.name, "Node", shape, slice);
  }
  return text;
}

std::string volume(const FieldsLayout& layout, Slice slice) {
  const simulation::VoxelGrid& voxels = layout.selection.voxels;
  const PlanGrid& plan = voxels.plan;
  const scene::Place& place = layout.scene.layout.place;
  constexpr std::string_view triple = "<DataItem Format='XML' Precision='8' Dimensions='3'>";
  std::string text = fmt::format(
      "  <Topology TopologyType='3DCoRectMesh' Dimensions='{}'/>\n"
      "  <Geometry GeometryType='ORIGIN_DXDYDZ'>{}{} {} {}</DataItem>{}{} {} {}</DataItem>"
      "</Geometry>\n",
      spaced({voxels.nz + 1, plan.ny + 1, plan.nx + 1}), triple, voxels.bottom_m,
      place.origin_y_m + plan.south_m, place.origin_x_m + plan.west_m, triple, voxels.layer_m,
      plan.cell_m, plan.cell_m);
  const Shape shape{voxels.nz, plan.ny, plan.nx};
  for (const Index field : layout.selection.volumes) {
    const std::string_view name = simulation::volume_fields()[field].quantity.name;
    text += attribute(name, "Cell", shape, slice);
    if (name == "w_m_s") text += wind_attribute(shape, slice);
  }
  return text;
}

std::string over_time(std::string_view name, const FieldsLayout& layout,
                      const std::vector<Time>& times, auto&& describe) {
  std::string text =
      fmt::format("<Grid Name='{}' GridType='Collection' CollectionType='Temporal'>\n", name);
  for (Index frame = 0; frame < count_of(times); ++frame) {
    text += fmt::format(" <Grid Name='{}'>\n  <Time Value='{}'/>\n{} </Grid>\n", name,
                        hours_between(layout.start, times[frame]),
                        describe(layout, Slice{frame, count_of(times)}));
  }
  return text + "</Grid>\n";
}

}  // namespace

void write_xdmf(const std::filesystem::path& file, const FieldsLayout& layout,
                const std::vector<Time>& times) {
  std::string grids = over_time("surface", layout, times, surface);
  if (!layout.selection.volumes.empty()) grids += over_time("volume", layout, times, volume);
  write_text(
      file, "<?xml version='1.0'?>\n<Xdmf Version='2.0'><Domain>\n" + grids + "</Domain></Xdmf>\n");
}

}  // namespace nivis::io
