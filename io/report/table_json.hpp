// A table as the reports' scripts read it.
#pragma once
#include <nlohmann/json.hpp>

#include "io/writers/tables.hpp"

namespace nivis::io {

template <class Json>
Json json_of(const ResultTable& table) {
  Json rows = Json::array();
  for (const std::vector<Cell>& row : table.rows) {
    Json& cells = rows.emplace_back();
    for (const Cell& cell : row)
      std::visit([&](const auto& value) { cells.push_back(value); }, cell);
  }
  return {{"header", table.header}, {"rows", rows}};
}

}  // namespace nivis::io
