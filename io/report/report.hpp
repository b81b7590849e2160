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
  const simulation::Simulation& simulation;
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

// Holds the maps for the report of a run that writes no fields.h5.
inline constexpr std::string_view report_maps_name = "report_maps.h5";

// Takes the pictures and the frames' maps from the folder's files.
void write_report(const std::filesystem::path& folder, const ReportContents& contents);

}  // namespace nivis::io
