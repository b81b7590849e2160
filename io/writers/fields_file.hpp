// fields.h5. Appending to an HDF5 file is not safe against a kill, so each frame is a whole file
// of the same form, and the frames are joined when the run stops.
#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "solver/simulation/frame.hpp"
#include "solver/simulation/season.hpp"

namespace nivis::io {

struct FieldsLayout {
  std::string title;
  Time start;
  const scene::Scene& scene;
  const simulation::Selection& selection;
};

void write_fields_frame(const std::filesystem::path& file, const FieldsLayout& layout,
                        const simulation::Frame& frame);

struct FramePart {
  Time time;
  std::filesystem::path file;  // if it is gone, an earlier join holds the frame
};

void join_fields(const std::filesystem::path& file, const FieldsLayout& layout,
                 const std::vector<FramePart>& parts, const simulation::Seasons& seasons);

// One frame of a map, counted from zero.
Field<float> read_map(const std::filesystem::path& file, std::string_view name, int frame);

// Describes fields.h5 to ParaView: the maps draped over the surface, and the volumes.
void write_xdmf(const std::filesystem::path& file, const FieldsLayout& layout,
                const std::vector<Time>& times);

}  // namespace nivis::io
