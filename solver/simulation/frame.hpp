// A copy of what a run publishes at one time, which can be written while the run goes on.
#pragma once
#include <string>

#include "core/time.hpp"
#include "solver/simulation/volumes.hpp"

namespace nivis::simulation {

// Which fields are published, as places in site_fields() and volume_fields().
struct Selection {
  std::vector<Index> maps;
  std::vector<Index> rasters;
  std::vector<Index> volumes;
  VoxelGrid voxels;
};

// Maps go by name and volumes by stem; no names means all. Throws InputError.
Selection select_fields(const scene::Layout& layout, const std::vector<std::string>& names,
                        std::optional<double> voxel_m);

struct Frame {
  Time time;
  SiteValues sites;
  Field<float> surfaces_K;            // the temperature of every surface, walls included
  std::vector<Field<float>> volumes;  // for each of volume_fields(), if any is selected

  [[nodiscard]] const Field<float>& on_sites(std::string_view name) const {
    return sites[site_field_index(name)];
  }
};

Frame take_frame(const Simulation& simulation, const Selection& selection);

}  // namespace nivis::simulation
