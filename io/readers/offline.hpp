// A raster can name others: in a mosaic, or in a file of overviews or a mask beside it. GDAL opens
// those with every driver that it has, so its ways to the network are closed at their root.
#pragma once
#include <vector>

namespace nivis::io {

// Leaves GDAL with these drivers only, and with local files only.
void take_gdal_offline(const std::vector<const char*>& drivers);

}  // namespace nivis::io
