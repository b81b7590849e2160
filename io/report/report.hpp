// report.html: one page of maps, curves, scores and budgets that needs no other file.
#pragma once
#include <filesystem>

#include "io/report/trace.hpp"
#include "io/writers/summary.hpp"
#include "io/writers/tables.hpp"
#include "solver/simulation/frame.hpp"

namespace nivis::io {

struct ReportContents {
  const Summary& summary;
  const scene::Scene& scene;
  const Trace& trace;
  const simulation::Seasons& seasons;
  const simulation::Selection& selection;
  const std::vector<Time>& frame_times;
  const std::vector<std::string>& assumptions;
  const std::string& scenario_toml;
  ResultTable ice_dates;
  ResultTable loads;
};

// The page, with this JSON as its data.
void write_page(const std::filesystem::path& file, std::string_view json);

// Takes the picture and the frames' maps from preview.png and fields.h5, where the folder has them.
void write_report(const std::filesystem::path& folder, const ReportContents& contents);

}  // namespace nivis::io
