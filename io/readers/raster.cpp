#include "io/readers/raster.hpp"

#include <fmt/core.h>
#include <gdal_alg.h>
#include <gdal_utils.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/error.hpp"
#include "io/readers/gdal.hpp"
#include "io/readers/units.hpp"

namespace nivis::io {
namespace {

constexpr float no_value = std::numeric_limits<float>::quiet_NaN();

CPLStringList arguments(const std::vector<std::string>& words) {
  CPLStringList list;
  for (const std::string& word : words) list.AddString(word.c_str());
  return list;
}

std::string text(double number) { return fmt::format("{}", number); }

MapBox own_extent(GDALDataset& raster) {
  std::array<double, 6> t{};
  raster.GetGeoTransform(t.data());
  std::vector<MapPoint> corners;
  for (const int row : {0, raster.GetRasterYSize()}) {
    for (const int column : {0, raster.GetRasterXSize()}) {
      corners.push_back({t[0] + column * t[1] + row * t[2], t[3] + column * t[4] + row * t[5]});
    }
  }
  return box_round(corners);
}

// GDAL's search from a gap takes as long as the gap is wide. So in a large grid each empty block
// first gets one value, from the filled grid of the blocks.
void seed_wide_gaps(const PlanGrid& grid, Field<float>& values) {
  constexpr Index block = 4;
  const PlanGrid coarse{(grid.nx + block - 1) / block, (grid.ny + block - 1) / block,
                        grid.cell_m * block, grid.west_m, grid.south_m};
  Field<float> known(coarse.columns(), no_value);
  for (Index c = 0; c < grid.columns(); ++c) {
    if (!std::isnan(values[c]))
      known[coarse.column(c % grid.nx / block, c / grid.nx / block)] = values[c];
  }
  Field<float> filled = known;
  fill_gaps(coarse, filled);
  for (Index c = 0; c < coarse.columns(); ++c) {
    if (std::isnan(known[c]))
      values[grid.column(c % coarse.nx * block, c / coarse.nx * block)] = filled[c];
  }
}

}  // namespace

Raster::Raster(const std::filesystem::path& file, const RasterOptions& options)
    : file_(file.string()), source_(open_raster(file)) {
  place(options);
  find_scale(options);
}

void Raster::place(const RasterOptions& options) {
  std::vector<std::string> words{"-of", "VRT", "-b", "1"};
  std::array<double, 6> transform{};
  if (options.size_m) {
    const auto [x_m, y_m] = *options.size_m;
    words.insert(words.end(),
                 {"-a_ullr", text(-x_m / 2), text(y_m / 2), text(x_m / 2), text(-y_m / 2)});
  } else if (source_->GetGeoTransform(transform.data()) != CE_None) {
    throw InputError(file_ +
                     ": the picture has no scale. Add under [terrain]: size_m = [east, north] for "
                     "the ground that it covers, and height_range_m = [black, white].");
  } else {
    own_crs_ = options.crs.empty() ? wkt_of(source_->GetSpatialRef()) : options.crs;
  }
  if (options.nodata) words.insert(words.end(), {"-a_nodata", text(*options.nodata)});
  GDALTranslateOptions* translation = GDALTranslateOptionsNew(arguments(words).List(), nullptr);
  placed_ =
      Dataset(GDALDataset::FromHandle(GDALTranslate("", source_.get(), translation, nullptr)));
  GDALTranslateOptionsFree(translation);
  if (!placed_)
    throw InputError(
        fmt::format("{}: {}. Convert it with gdal_translate.", file_, CPLGetLastErrorMsg()));
  placed_->SetProjection("");

  const MapBox box = own_extent(*placed_);
  if (!std::isnormal(box.width()) || !std::isnormal(box.height())) {
    throw InputError(file_ + ": its cells have no size. Correct the header.");
  }
  const bool fits_globe =
      box.west >= -180 && box.east <= 360 && box.south >= -90 && box.north <= 90;
  if (own_crs_.empty() && !options.size_m && fits_globe && box.width() / columns() < 0.02 &&
      box.west != 0 && box.west != -box.east) {
    throw InputError(
        file_ +
        ": it has no coordinate system, and its cells seem to be in degrees. If so, add "
        "crs = \"EPSG:4326\"; if they are metres, add size_m = [east, north].");
  }
  crs_ = metric_crs(own_crs_, box.centre());
  extent_m_ = reprojected(box, own_crs_, crs_);
}

void Raster::find_scale(const RasterOptions& options) {
  GDALRasterBand* band = source_->GetRasterBand(1);
  if (options.height_range_m) {
    const GDALDataType type = band->GetRasterDataType();
    const double white =
        GDALDataTypeIsInteger(type) != 0 ? std::exp2(GDALGetDataTypeSizeBits(type)) - 1 : 1;
    offset_ = (*options.height_range_m)[0];
    scale_ = ((*options.height_range_m)[1] - offset_) / white;
    states_height_unit_ = true;
    return;
  }
  std::optional<double> metres = options.metres_per_value;
  if (const OGRSpatialReference reference = reference_of(own_crs_);
      !metres && reference.IsCompound() != 0) {
    metres = reference.GetTargetLinearUnits("VERT_CS");
  }
  std::string unit = band->GetUnitType();
  std::ranges::replace(unit, ' ', '_');  // "US survey foot"
  if (const auto conversion = conversion_between(unit, "m"); !metres && conversion)
    metres = conversion->scale;
  states_height_unit_ = metres.has_value();
  scale_ = band->GetScale() * metres.value_or(1);
  offset_ = band->GetOffset() * metres.value_or(1);
}

int Raster::columns() const { return source_->GetRasterXSize(); }
int Raster::rows() const { return source_->GetRasterYSize(); }

std::array<double, 2> Raster::cell_sides_m() const {
  return {extent_m_.width() / columns(), extent_m_.height() / rows()};
}

double Raster::cell_m() const {
  const auto [east_m, north_m] = cell_sides_m();
  return std::sqrt(east_m * north_m);
}

Field<float> Raster::sampled(const MapGrid& onto, Sampling sampling) const {
  const bool coarser = onto.grid.cell_m > 1.4 * cell_m();
  const char* for_heights = coarser ? "average" : "bilinear";
  const char* for_classes = coarser ? "mode" : "near";
  std::vector<std::string> words{"-r", sampling == Sampling::heights ? for_heights : for_classes,
                                 "-et", "0.01", "-novshift"};
  if (!coarser) words.insert(words.end(), {"-wo", "XSCALE=1", "-wo", "YSCALE=1"});
  const bool reprojects = !own_crs_.empty() && !onto.crs.empty() && own_crs_ != onto.crs;
  if (reprojects) words.insert(words.end(), {"-s_srs", own_crs_});

  const Dataset target = memory_raster(onto.grid, reprojects ? onto.crs : "",
                                       Field<float>(onto.grid.columns(), no_value));
  GDALWarpAppOptions* warp = GDALWarpAppOptionsNew(arguments(words).List(), nullptr);
  GDALDatasetH source = placed_.get();
  const bool done = GDALWarp(nullptr, target.get(), 1, &source, warp, nullptr) != nullptr;
  GDALWarpAppOptionsFree(warp);
  if (!done)
    throw InputError(
        fmt::format("{}: {}. Fetch or convert the raster again.", file_, CPLGetLastErrorMsg()));
  Field<float> values = values_of(*target);
  for (float& value : values) value = static_cast<float>(value * scale_ + offset_);
  return values;
}

RasterValues Raster::survey() const {
  GDALRasterBand* band = placed_->GetRasterBand(1);
  RasterValues found{std::numeric_limits<double>::infinity(),
                     -std::numeric_limits<double>::infinity(), 0};
  std::vector<double> values(columns());
  std::vector<std::uint8_t> valid(columns());
  for (int row = 0; row < rows(); ++row) {
    const auto read = [&](GDALRasterBand* from, void* into, GDALDataType type) {
      return from->RasterIO(GF_Read, 0, row, columns(), 1, into, columns(), 1, type, 0, 0,
                            nullptr) == CE_None;
    };
    if (!read(band, values.data(), GDT_Float64) ||
        !read(band->GetMaskBand(), valid.data(), GDT_Byte)) {
      throw InputError(fmt::format("{}: {}. Fetch the raster again.", file_, CPLGetLastErrorMsg()));
    }
    for (int column = 0; column < columns(); ++column) {
      if (valid[column] == 0 || std::isnan(values[column])) {
        ++found.nodata_cells;
        continue;
      }
      found.least = std::min(found.least, values[column] * scale_ + offset_);
      found.most = std::max(found.most, values[column] * scale_ + offset_);
    }
  }
  return found;
}

void fill_gaps(const PlanGrid& grid, Field<float>& values) {
  constexpr int smoothing_passes = 20;
  const auto is_gap = [](float value) { return std::isnan(value); };
  constexpr double most_searched_cells = 1e9;
  const auto gaps = static_cast<double>(std::ranges::count_if(values, is_gap));
  if (gaps * (grid.nx + grid.ny) > most_searched_cells) seed_wide_gaps(grid, values);
  // GDAL looks along rays, and can miss far corners; a second round fills those from the first.
  for (int round = 0; round < 4 && std::ranges::any_of(values, is_gap); ++round) {
    Field<float> known(values.size());
    std::ranges::transform(values, known.begin(),
                           [&](float value) { return is_gap(value) ? 0.0F : 1.0F; });
    const Dataset raster = memory_raster(grid, "", values);
    const Dataset mask = memory_raster(grid, "", known);
    GDALFillNodata(raster->GetRasterBand(1), mask->GetRasterBand(1), grid.nx + grid.ny, 0,
                   smoothing_passes, arguments({"TEMP_FILE_DRIVER=MEM"}).List(), nullptr, nullptr);
    values = values_of(*raster);
  }
}

std::vector<double> interpolated(const std::vector<MapPoint>& points,
                                 const std::vector<double>& values,
                                 const std::vector<MapPoint>& targets) {
  start_gdal();
  // From one of the points, since the triangulation loses digits far from zero.
  const MapPoint zero = points.front();
  std::vector<double> x;
  std::vector<double> y;
  for (const auto& [east, north] : points) {
    x.push_back(east - zero[0]);
    y.push_back(north - zero[1]);
  }
  const std::unique_ptr<GDALTriangulation, decltype(&GDALTriangulationFree)> mesh(
      GDALTriangulationCreateDelaunay(static_cast<int>(x.size()), x.data(), y.data()),
      GDALTriangulationFree);
  const bool usable =
      mesh && mesh->nFacets > 0 &&
      GDALTriangulationComputeBarycentricCoefficients(mesh.get(), x.data(), y.data()) != 0;

  std::vector<double> result;
  int last_facet = 0;
  for (const MapPoint& target : targets) {
    const double east = target[0] - zero[0];
    const double north = target[1] - zero[1];
    if (int facet = 0; usable && GDALTriangulationFindFacetDirected(mesh.get(), last_facet, east,
                                                                    north, &facet) != 0) {
      std::array<double, 3> weight{};
      GDALTriangulationComputeBarycentricCoordinates(mesh.get(), facet, east, north, weight.data(),
                                                     &weight[1], &weight[2]);
      const auto& corner = mesh->pasFacets[facet].anVertexIdx;
      result.push_back(weight[0] * values[corner[0]] + weight[1] * values[corner[1]] +
                       weight[2] * values[corner[2]]);
      last_facet = facet;
    } else {
      const auto distance = [&](MapPoint point) {
        return std::hypot(point[0] - target[0], point[1] - target[1]);
      };
      result.push_back(values[std::ranges::min_element(points, {}, distance) - points.begin()]);
    }
  }
  return result;
}

}  // namespace nivis::io
