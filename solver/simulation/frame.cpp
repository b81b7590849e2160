#include "solver/simulation/frame.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "solver/column/columns.hpp"
#include "solver/simulation/simulation.hpp"

namespace nivis::simulation {
namespace {

void check_names(const std::vector<std::string>& names) {
  std::set<std::string_view> known;
  for (const SiteField& field : site_fields()) known.insert(field.quantity.name);
  for (const VolumeField& field : volume_fields()) known.insert(field.quantity.stem);
  for (const std::string& name : names) {
    if (known.contains(name)) continue;
    throw InputError(fmt::format("output.fields: there is no field \"{}\".\nChoose from {}.", name,
                                 fmt::join(known, ", ")));
  }
}

}  // namespace

Selection select_fields(const scene::Layout& layout, const std::vector<std::string>& names,
                        std::optional<double> voxel_m) {
  check_names(names);
  const auto named = [&](std::string_view name) {
    return std::ranges::find(names, name) != names.end();
  };
  Selection selection;
  for (Index f = 0; f < count_of(site_fields()); ++f) {
    const SiteField& field = site_fields()[f];
    if (!field.exists_in(layout) || !(names.empty() || named(field.quantity.name))) continue;
    selection.maps.push_back(f);
    if (!names.empty() || field.prominence == Prominence::raster) selection.rasters.push_back(f);
  }
  for (Index f = 0; f < count_of(volume_fields()); ++f) {
    if (names.empty() || named(volume_fields()[f].quantity.stem)) selection.volumes.push_back(f);
  }
  if (!selection.volumes.empty()) selection.voxels = choose_voxel_grid(layout, voxel_m);
  return selection;
}

Frame take_frame(const Simulation& simulation, const Selection& selection) {
  const std::span<const float> surfaces_K = simulation.columns().surface_temperature_K();
  Frame frame{simulation.time(), {}, {surfaces_K.begin(), surfaces_K.end()}, {}};
  read_sites(simulation, Prominence::map, frame.sites);
  if (!selection.volumes.empty()) frame.volumes = sample_volumes(simulation, selection.voxels);
  return frame;
}

}  // namespace nivis::simulation
