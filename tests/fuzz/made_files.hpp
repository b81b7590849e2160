// Random bytes would hardly get past Assimp and GDAL. So they are used as the content of files that
// those libraries accept, and the odd values reach our own code.
#pragma once
#include <string>
#include <string_view>

namespace nivis::io {

struct MadeFile {
  std::string name;      // in the working folder
  std::string scenario;  // that uses it, without [site]
};

// A mesh, a raster or a NetCDF record.
MadeFile make_file(std::string_view bytes);

}  // namespace nivis::io
