#include "io/readers/gdal.hpp"

#include <cpl_minixml.h>
#include <fmt/core.h>

#include <array>
#include <limits>
#include <vector>

#include "core/error.hpp"
#include "io/readers/files.hpp"
#include "io/readers/offline.hpp"
#include "io/readers/text.hpp"

namespace nivis::io {
namespace {

namespace fs = std::filesystem;
using Drivers = std::vector<const char*>;

constexpr std::uintmax_t largest_file = 2000 * gigabyte;

const Drivers raster_drivers{
    "GTiff",    "AAIGrid", "GRASSASCIIGrid", "PNG",     "JPEG",        "BMP",
    "PNM",      "GIF",     "WEBP",           "EXR",     "HFA",         "EHdr",
    "ENVI",     "AIG",     "netCDF",         "GMT",     "BAG",         "GPKG",
    "SRTMHGT",  "USGSDEM", "DTED",           "XYZ",     "JP2OpenJPEG", "GSAG",
    "GSBG",     "GS7BG",   "SAGA",           "RST",     "BT",          "Terragen",
    "Leveller", "HF2",     "PCRaster",       "RRASTER", "ILWIS",       "ZMap",
    "GXF",      "NWT_GRD", "SIGDEM",         "JDEM",    "RMF",         "GRIB",
    nullptr};
const Drivers shape_drivers{"GeoJSON", "ESRI Shapefile", "GPKG", "KML", "FlatGeobuf", "DXF",
                            "GPX",     "MapInfo File",   nullptr};

Dataset open(const fs::path& file, unsigned kind, const Drivers& drivers, std::string_view what) {
  start_gdal();
  require_file(file, what, largest_file);
  CPLErrorReset();
  // An absolute path cannot be taken for a connection string.
  Dataset dataset(
      GDALDataset::Open(fs::absolute(file).c_str(), kind | GDAL_OF_READONLY, drivers.data()));
  if (!dataset) {
    const std::string reason = CPLGetLastErrorMsg();
    throw InputError(fmt::format("{}: this cannot be read as a {}{}. Convert it with {}.",
                                 file.string(), what, reason.empty() ? "" : " (" + reason + ")",
                                 kind == GDAL_OF_VECTOR ? "ogr2ogr" : "gdal_translate"));
  }
  return dataset;
}

bool is_mosaic(const fs::path& file) {
  return opening_of(file).find("<VRTDataset") != std::string::npos;
}

// A mosaic names other files. Each must be a plain local raster before GDAL sees the mosaic.
void check_sources(const fs::path& mosaic) {
  const std::string text = read_text(mosaic, "mosaic", 100 * megabyte);
  const CPLXMLTreeCloser tree(CPLParseXMLString(text.c_str()));
  const auto refuse = [&](std::string_view why) {
    throw InputError(fmt::format("{}: {}. Turn the mosaic into one GeoTIFF with gdal_translate.",
                                 mosaic.string(), why));
  };
  if (!tree || lower_case(text).find("subclass") != std::string::npos)
    refuse("only plain mosaics are read");
  for (std::vector<const CPLXMLNode*> waiting{tree.get()}; !waiting.empty();) {
    const CPLXMLNode* node = waiting.back();
    waiting.pop_back();
    if (node->psNext != nullptr) waiting.push_back(node->psNext);
    if (node->psChild != nullptr) waiting.push_back(node->psChild);
    if (node->eType == CXT_Text || lower_case(node->pszValue) != "sourcefilename") continue;
    const std::string name = CPLGetXMLValue(node, nullptr, "");
    const bool relative = std::string_view(CPLGetXMLValue(node, "relativeToVRT", "0")) == "1";
    const fs::path source = relative ? mosaic.parent_path() / name : fs::path(name);
    if (name.find_first_of(":<") != std::string::npos || name.starts_with("/vsi") ||
        is_mosaic(source)) {
      refuse(fmt::format("its source {:.200} is not a plain local file", name));
    }
    open(source, GDAL_OF_RASTER, raster_drivers, "raster");
  }
}

}  // namespace

void start_gdal() {
  [[maybe_unused]] static const bool started = [] {
    GDALAllRegister();
    CPLSetErrorHandler(CPLQuietErrorHandler);
    Drivers kept{"MEM", "Memory", "VRT"};
    kept.insert(kept.end(), raster_drivers.begin(), raster_drivers.end() - 1);
    kept.insert(kept.end(), shape_drivers.begin(), shape_drivers.end() - 1);
    take_gdal_offline(kept);
    return true;
  }();
}

std::string raster_driver_of(const fs::path& file) {
  if (is_mosaic(file)) return "VRT";
  start_gdal();
  GDALDriverH driver = GDALIdentifyDriverEx(fs::absolute(file).c_str(), GDAL_OF_RASTER,
                                            raster_drivers.data(), nullptr);
  return driver == nullptr ? "" : GDALGetDriverShortName(driver);
}

Dataset open_raster(const fs::path& file) {
  Drivers drivers = raster_drivers;
  if (is_mosaic(file)) {
    start_gdal();
    check_sources(file);
    drivers = {"VRT", nullptr};
  }
  Dataset raster = open(file, GDAL_OF_RASTER, drivers, "raster");
  if (raster->GetRasterCount() == 0) {
    throw InputError(file.string() +
                     ": the file holds several rasters or none. Take out one with gdal_translate.");
  }
  return raster;
}

Dataset open_shapes(const fs::path& file) {
  return open(file, GDAL_OF_VECTOR, shape_drivers, "file of polygons");
}

Dataset open_netcdf(const fs::path& file) {
  Dataset dataset = open(file, GDAL_OF_MULTIDIM_RASTER, {"netCDF", nullptr}, "NetCDF file");
  // In the classic format, which is not compressed, what is cut off would be read as zeros.
  double bytes = 0;
  const auto root = dataset->GetRootGroup();
  for (const std::string& name : root->GetMDArrayNames()) {
    const auto array = root->OpenMDArray(name);
    if (array && array->GetDataType().GetClass() == GEDTC_NUMERIC) {
      // GDAL widens signed bytes to 16 bits. Packed values, which have a scale, are true ones.
      const bool may_be_widened =
          array->GetDataType().GetNumericDataType() == GDT_Int16 && array->GetScale() == 1;
      bytes += static_cast<double>(array->GetTotalElementsCount()) *
               static_cast<double>(may_be_widened ? 1 : array->GetDataType().GetSize());
    }
  }
  if (opening_of(file).starts_with("CDF") && bytes > static_cast<double>(fs::file_size(file)))
    throw InputError(file.string() + ": the file is cut short. Fetch it again.");
  return dataset;
}

OGRSpatialReference reference_of(const std::string& wkt) {
  start_gdal();
  OGRSpatialReference reference;
  if (!wkt.empty()) reference.importFromWkt(wkt.c_str());
  reference.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  return reference;
}

std::string wkt_of(const OGRSpatialReference* reference) {
  if (reference == nullptr || (reference->IsProjected() == 0 && reference->IsGeographic() == 0))
    return {};
  const std::array<const char*, 2> options{"FORMAT=WKT2_2018", nullptr};
  char* text = nullptr;
  reference->exportToWkt(&text, options.data());
  std::string wkt = text;
  CPLFree(text);
  return wkt;
}

namespace {

// Rasters have the northern row first.
void transfer(GDALRWFlag way, GDALDataset& raster, float* values) {
  const int nx = raster.GetRasterXSize();
  const int ny = raster.GetRasterYSize();
  const GSpacing row_bytes = GSpacing{nx} * static_cast<GSpacing>(sizeof(float));
  if (raster.GetRasterBand(1)->RasterIO(way, 0, 0, nx, ny, values + (ny - 1) * nx, nx, ny,
                                        GDT_Float32, 0, -row_bytes, nullptr) != CE_None) {
    throw std::runtime_error(CPLGetLastErrorMsg());
  }
}

}  // namespace

Dataset memory_raster(const PlanGrid& map_grid, const std::string& wkt,
                      const Field<float>& values) {
  start_gdal();
  Dataset raster(GetGDALDriverManager()->GetDriverByName("MEM")->Create(
      "", map_grid.nx, map_grid.ny, 1, GDT_Float32, nullptr));
  if (!raster) throw std::bad_alloc();
  std::array transform{map_grid.west_m, map_grid.cell_m, 0.0, map_grid.north_m(), 0.0,
                       -map_grid.cell_m};
  raster->SetGeoTransform(transform.data());
  raster->SetProjection(wkt.c_str());
  raster->GetRasterBand(1)->SetNoDataValue(std::numeric_limits<double>::quiet_NaN());
  transfer(GF_Write, *raster, const_cast<float*>(values.data()));
  return raster;
}

Field<float> values_of(GDALDataset& raster) {
  Field<float> values(raster.GetRasterXSize() * raster.GetRasterYSize());
  transfer(GF_Read, raster, values.data());
  return values;
}

}  // namespace nivis::io
