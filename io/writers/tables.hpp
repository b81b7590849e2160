// The small tables of a run, which go into CSV files and into the report alike.
#pragma once
#include <filesystem>
#include <string>
#include <variant>
#include <vector>

#include "solver/simulation/roof_loads.hpp"
#include "solver/simulation/season.hpp"

namespace nivis::io {

// Text, or a number that NaN leaves empty.
using Cell = std::variant<std::string, double>;

struct ResultTable {
  std::vector<std::string> header;
  std::vector<std::vector<Cell>> rows;
};

double to_4_decimals(double value);

// A user's text as a CSV cell: quoted where needed, and never a spreadsheet's formula.
std::string csv_cell(std::string_view text);

void write_csv(const std::filesystem::path& file, const ResultTable& table);

// "1995-11-01" from days since 1970-01-01; empty from NaN.
std::string date_text(double day);

ResultTable frames_table(const std::vector<Time>& times);
ResultTable ice_dates_table(const scene::Scene& scene,
                            const std::vector<simulation::IceDates>& dates);
ResultTable loads_table(const scene::Scene& scene, const simulation::RoofLoads& loads);

}  // namespace nivis::io
