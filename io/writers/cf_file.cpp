#include "io/writers/cf_file.hpp"

#include <hdf5_hl.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "io/writers/files.hpp"
#include "io/writers/grid_mapping.hpp"

namespace nivis::io {
namespace {

using hdf5::check;
using hdf5::Handle;
using hdf5::set_attribute;
using hdf5::Shape;
using simulation::Quantity;

void describe(hid_t dataset, const Quantity& quantity) {
  set_attribute(dataset, "units", quantity.unit);
  set_attribute(dataset, "long_name", quantity.meaning);
  set_attribute(dataset, "standard_name", quantity.standard_name);
}

// One slice deep. A volume's are flat enough that most lie wholly above or below its band.
Shape chunk_of(const Shape& shape) {
  const std::array<Shape, 3> by_rank{{{1, 65536}, {1, 256, 256}, {1, 8, 32, 32}}};
  Shape chunk = by_rank.at(shape.size() - 2);
  for (std::size_t axis = 1; axis < shape.size(); ++axis) {
    chunk[axis] = std::min(chunk[axis], shape[axis]);
  }
  return chunk;
}

// Steps `at` through the box from `low` to before `high`, last axis fastest, leaving the axes
// from `axes` on as they are. False once it has gone round.
bool advance(Shape& at, const Shape& low, const Shape& high, const Shape& step, std::size_t axes) {
  for (std::size_t axis = axes; axis-- > 0;) {
    at[axis] += step[axis];
    if (at[axis] < high[axis]) return true;
    at[axis] = low[axis];
  }
  return false;
}

// Calls visit(corner, size) for each chunk of the first slice.
void for_each_chunk(Shape shape, auto&& visit) {
  const Shape chunk = chunk_of(shape);
  const Shape origin(shape.size(), 0);
  shape[0] = 1;
  Shape corner = origin;
  do {
    Shape size = chunk;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      size[axis] = std::min(chunk[axis], shape[axis] - corner[axis]);
    }
    visit(corner, size);
  } while (advance(corner, origin, shape, chunk, shape.size()));
}

std::vector<float> cut_out(std::span<const float> values, const Shape& shape, const Shape& corner,
                           const Shape& size) {
  Shape end = corner;
  for (std::size_t axis = 0; axis < end.size(); ++axis) end[axis] += size[axis];
  const Shape ones(shape.size(), 1);
  std::vector<float> part;
  Shape row = corner;
  do {
    hsize_t place = 0;
    for (std::size_t axis = 0; axis < row.size(); ++axis) place = place * shape[axis] + row[axis];
    const auto run = values.subspan(place, size.back());
    part.insert(part.end(), run.begin(), run.end());
  } while (advance(row, corner, end, ones, shape.size() - 1));
  return part;
}

// Bit by bit, so that NaN equals NaN.
bool all_equal(const std::vector<float>& values, float other) {
  const auto bits = std::bit_cast<std::uint32_t>(other);
  return std::ranges::all_of(values,
                             [=](float x) { return std::bit_cast<std::uint32_t>(x) == bits; });
}

}  // namespace

CfFile::CfFile(const std::filesystem::path& file, std::string_view title, const scene::Place& place)
    : file_(hdf5::create_file(file)), projected_(!place.crs_wkt.empty()) {
  set_attribute(file_, "Conventions", "CF-1.8");
  set_attribute(file_, "title", title);
  set_attribute(file_, "source", "nivis " NIVIS_VERSION);
  set_attribute(file_, "format_version", format_version);
  set_attribute(file_, "grid_north_deg", static_cast<float>(place.grid_north_deg));
  if (!projected_) return;
  const Handle crs =
      hdf5::create_dataset(file_, "crs", H5T_NATIVE_INT, {}, hdf5::dataset_settings());
  set_attribute(crs, "crs_wkt", place.crs_wkt);
  set_attribute(crs, "spatial_ref", place.crs_wkt);  // where GDAL looks
  const GridMapping mapping = grid_mapping_of(place.crs_wkt);
  set_attribute(crs, "grid_mapping_name", mapping.name);
  for (const auto& [name, values] : mapping.parameters) {
    check(H5LTset_attribute_double(crs, ".", name.c_str(), values.data(), values.size()));
  }
}

void CfFile::add_axis(const Quantity& quantity, std::string_view letter,
                      const std::vector<double>& values) {
  const std::string name(quantity.name);
  Handle axis = hdf5::create_dataset(file_, name, H5T_NATIVE_DOUBLE, {values.size()},
                                     hdf5::dataset_settings());
  check(H5Dwrite(axis, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  check(H5DSset_scale(axis, name.c_str()));
  describe(axis, quantity);
  set_attribute(axis, "axis", letter);
  if (letter == "Z") set_attribute(axis, "positive", "up");
  if (letter == "T") set_attribute(axis, "calendar", "proleptic_gregorian");
  axis.close();
  axis_lengths_[name] = values.size();
}

Shape CfFile::shape_of(const std::vector<std::string>& axes) const {
  Shape shape;
  for (const std::string& axis : axes) shape.push_back(axis_lengths_.at(axis));
  return shape;
}

Handle CfFile::create(const Quantity& quantity, const std::vector<std::string>& axes, hid_t type,
                      hid_t settings) {
  Handle dataset = hdf5::create_dataset(file_, quantity.name, type, shape_of(axes), settings);
  for (unsigned axis = 0; axis < axes.size(); ++axis) {
    check(H5DSattach_scale(dataset, hdf5::open_dataset(file_, axes[axis]), axis));
  }
  describe(dataset, quantity);
  if (projected_ && axes.back().ends_with("x")) set_attribute(dataset, "grid_mapping", "crs");
  return dataset;
}

void CfFile::add_constant(const Quantity& quantity, const std::vector<std::string>& axes,
                          const std::vector<double>& values) {
  Handle dataset = create(quantity, axes, H5T_NATIVE_DOUBLE, hdf5::dataset_settings());
  check(H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  dataset.close();
}

void CfFile::add_variable(const Variable& variable) {
  const Shape chunk = chunk_of(shape_of(variable.axes));
  const Handle settings = hdf5::dataset_settings();
  check(H5Pset_chunk(settings, static_cast<int>(chunk.size()), chunk.data()));
  check(H5Pset_fill_value(settings, H5T_NATIVE_FLOAT, &variable.background));
  check(H5Pset_shuffle(settings));
  check(H5Pset_deflate(settings, 1));
  const Handle dataset = create(variable.quantity, variable.axes, H5T_NATIVE_FLOAT, settings);
  if (std::isnan(variable.background)) set_attribute(dataset, "_FillValue", variable.background);
  if (variable.labels.empty()) return;
  std::vector<float> flags(std::ranges::count(variable.labels, ' ') + 1);
  std::iota(flags.begin(), flags.end(), 0.0F);
  check(H5LTset_attribute_float(dataset, ".", "flag_values", flags.data(), flags.size()));
  set_attribute(dataset, "flag_meanings", variable.labels);
}

void CfFile::write_slice(const Variable& variable, hsize_t slice, std::span<const float> values) {
  const Shape shape = shape_of(variable.axes);
  Handle dataset = hdf5::open_dataset(file_, variable.quantity.name);
  const Handle in_file(H5Dget_space(dataset));
  for_each_chunk(shape, [&](Shape corner, const Shape& size) {
    const std::vector<float> part = cut_out(values, shape, corner, size);
    if (all_equal(part, variable.background)) return;
    corner[0] = slice;
    const Handle in_memory(H5Screate_simple(static_cast<int>(size.size()), size.data(), nullptr));
    check(
        H5Sselect_hyperslab(in_file, H5S_SELECT_SET, corner.data(), nullptr, size.data(), nullptr));
    check(H5Dwrite(dataset, H5T_NATIVE_FLOAT, in_memory, in_file, H5P_DEFAULT, part.data()));
  });
  dataset.close();
}

void CfFile::copy_slice(const Variable& variable, hsize_t slice, hid_t source,
                        hsize_t source_slice) {
  const Handle from = hdf5::open_dataset(source, variable.quantity.name);
  Handle to = hdf5::open_dataset(file_, variable.quantity.name);
  std::vector<std::byte> packed;
  for_each_chunk(shape_of(variable.axes), [&](Shape corner, const Shape& /*size*/) {
    corner[0] = source_slice;
    std::uint32_t filters = 0;
    haddr_t address = HADDR_UNDEF;
    hsize_t bytes = 0;
    check(H5Dget_chunk_info_by_coord(from, corner.data(), &filters, &address, &bytes));
    if (bytes == 0) return;
    packed.resize(bytes);
    check(H5Dread_chunk(from, H5P_DEFAULT, corner.data(), &filters, packed.data()));
    corner[0] = slice;
    check(H5Dwrite_chunk(to, H5P_DEFAULT, filters, corner.data(), bytes, packed.data()));
  });
  to.close();
}

void CfFile::close() { file_.close(); }

}  // namespace nivis::io
