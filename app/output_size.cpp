// The bytes a value are those of compressed files from the examples and from a mountain.
#include "app/output_size.hpp"

#include <algorithm>

#include "app/run_frames.hpp"

namespace nivis::app {
namespace {

struct Counts {
  double frames;
  double columns;
  double voxel_values;  // in a frame
  double pixels;
};

double fields_bytes(const Counts& counts, double maps) {
  constexpr double per_map_value = 2;
  constexpr double per_voxel_value = 0.8;
  constexpr double per_column_once = 40;  // positions, and the seasons' maps
  return 1e5 + per_column_once * counts.columns +
         counts.frames *
             (per_map_value * maps * counts.columns + per_voxel_value * counts.voxel_values);
}

double mesh_bytes(const io::Scenario& scenario, const Counts& counts) {
  constexpr double per_cell = 140;  // of a closed slab
  constexpr double per_bare_cell = 40;
  const scene::Layout& layout = scenario.layout;
  const double cells_per_column =
      math::square(cover::ground_refinement(layout.terrain.grid, scenario.cover));
  const double lake_columns =
      counts.columns - static_cast<double>(std::ranges::count(layout.lake, scene::none));
  const double slab_columns = counts.columns + 1.5 * lake_columns;  // snow; ice and water
  const double object_cells = std::min(1e4 * count_of(layout.objects), 1e5);
  return counts.frames * per_cell * object_cells +
         cells_per_column *
             (per_bare_cell * counts.columns + counts.frames * per_cell * slab_columns);
}

double series_bytes(const io::Scenario& scenario) {
  constexpr double per_value = 9;
  double values = scenario.layout.lakes.empty() ? 6 : 9;
  for (const io::Probe& probe : scenario.probes) {
    values += count_of(simulation::site_fields()) + count_of(probe.depths_m);
  }
  return per_value * values * static_cast<double>((scenario.end - scenario.start) / scenario.step);
}

}  // namespace

std::map<std::string, double> estimate_output_bytes(const io::Scenario& scenario) {
  const simulation::Selection selection = selection_for(scenario, scenario.layout);
  const double voxels = selection.volumes.empty() ? 0 : selection.voxels.voxel_count();
  const Counts counts{static_cast<double>(scenario.output.frame_times.size()),
                      static_cast<double>(scenario.layout.terrain.grid.columns()),
                      voxels * count_of(selection.volumes),
                      static_cast<double>(scenario.view.width_px) * scenario.view.height_px};
  const double maps = count_of(selection.maps);
  const double report_pixels = std::min(counts.frames, 24.0) * std::min(counts.columns, 9e4);
  const double report_maps = wants_format(scenario, "hdf5")
                                 ? 0
                                 : fields_bytes({counts.frames, counts.columns, 0, 0}, maps);

  std::map<std::string, double> bytes{
      {"hdf5", fields_bytes(counts, maps)},
      {"vdb", counts.frames * counts.voxel_values},
      {"mesh", mesh_bytes(scenario, counts)},
      {"geotiff", 3 * counts.columns * (counts.frames * count_of(selection.rasters) + 3)},
      {"png", 2 * 0.3 * counts.pixels},
      {"animation", counts.frames * 0.35 * counts.pixels},
      {"report", 1e6 + 1.33 * maps * report_pixels + report_maps}};
  std::erase_if(bytes, [&](const auto& entry) { return !wants_format(scenario, entry.first); });
  bytes["series"] = series_bytes(scenario);
  return bytes;
}

}  // namespace nivis::app
