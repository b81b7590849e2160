// An HDF5 file laid out as netCDF-4 with the CF conventions. For the writers' own use.
#pragma once
#include <map>
#include <span>
#include <string>

#include "io/writers/hdf5.hpp"
#include "solver/simulation/fields.hpp"

namespace nivis::io {

struct Variable {
  simulation::Quantity quantity;
  std::vector<std::string> axes;  // slowest first. The first counts slices: times or winters
  float background;               // stretches of this value take no room
  std::string_view labels = {};   // what the values 0, 1... stand for, parted by spaces
};

class CfFile {
 public:
  CfFile(const std::filesystem::path& file, std::string_view title, const scene::Place& place);

  // `letter` is "X", "Y", "Z", "T" or empty.
  void add_axis(const simulation::Quantity& quantity, std::string_view letter,
                const std::vector<double>& values);

  // A small variable in full precision, written at once.
  void add_constant(const simulation::Quantity& quantity, const std::vector<std::string>& axes,
                    const std::vector<double>& values);

  // A compressed variable, to be filled slice by slice.
  void add_variable(const Variable& variable);
  void write_slice(const Variable& variable, hsize_t slice, std::span<const float> values);
  // From the same variable of another such file, without unpacking it.
  void copy_slice(const Variable& variable, hsize_t slice, hid_t source, hsize_t source_slice);

  void close();

 private:
  hdf5::Handle create(const simulation::Quantity& quantity, const std::vector<std::string>& axes,
                      hid_t type, hid_t settings);
  [[nodiscard]] hdf5::Shape shape_of(const std::vector<std::string>& axes) const;

  hdf5::Handle file_;
  bool projected_;
  std::map<std::string, hsize_t, std::less<>> axis_lengths_;
};

}  // namespace nivis::io
