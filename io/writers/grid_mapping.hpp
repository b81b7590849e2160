// A projection in the terms of the CF conventions (version 1.8, appendix F).
#pragma once
#include <map>
#include <string>
#include <vector>

namespace nivis::io {

struct GridMapping {
  std::string name;  // empty if CF has none for this projection
  std::map<std::string, std::vector<double>> parameters;
};

GridMapping grid_mapping_of(const std::string& crs_wkt);

}  // namespace nivis::io
