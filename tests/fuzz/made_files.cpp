#include "tests/fuzz/made_files.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <fstream>
#include <vector>

#include "io/readers/gdal.hpp"
#include "io/readers/projection.hpp"

namespace nivis::io {
namespace {

// Choices from the fuzzer's bytes. Once they run out, it is always the first.
class Dice {
 public:
  explicit Dice(std::string_view bytes) : bytes_(bytes) {}

  int below(int count) {
    if (bytes_.empty()) return 0;
    const int byte = static_cast<unsigned char>(bytes_.front());
    bytes_.remove_prefix(1);
    return byte % count;
  }

  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[below(static_cast<int>(choices.size()))];
  }

  // Mostly `usual` and some steps more, and now and then an extreme.
  double near(double usual, double step) {
    if (const int roll = below(256); roll < 240) return usual + step * (roll % 16);
    return one_of<double>({0, -1, -9999, 1e-30, 1e-3, 1e5, 5e6, -3e9, 1e30, 1e300, HUGE_VAL, NAN});
  }

 private:
  std::string_view bytes_;
};

const std::string storm =
    "[time]\nstart = 2024-01-13T00:00:00Z\nend = 2024-01-13T01:00:00Z\n[processes]\nwind = "
    "false\ndrift = false\n[weather]\nair_temperature_C = 0\nelevation_m = 0\n";

MadeFile make_mesh(Dice& dice) {
  const bool is_ply = dice.below(2) == 1;
  const int vertices = 3 + dice.below(12);
  const int faces = 1 + dice.below(12);
  const std::string name = is_ply ? "mesh.ply" : "mesh.obj";
  std::string scenario =
      fmt::format("{}{}\nfile = '{}'\n", storm, dice.one_of({"[[object]]", "[terrain]"}), name);
  scenario += dice.one_of({"", "up = 'y'\n", "scale = 0.001\n", "scale = 1e6\n", "base_m = 1\n",
                           "position_m = [3, 4]\nrotation_deg = 30\n"});
  const double size = dice.near(1, 1);
  scenario += fmt::format("[grid]\ncell_m = {}\n", size * 2);

  std::ofstream file(name);
  if (is_ply) {
    file << fmt::format(
        "ply\nformat ascii 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty "
        "float z\nelement face {}\nproperty list uchar int vertex_indices\nend_header\n",
        vertices, faces);
  }
  const std::array corner{dice.near(0, -1), dice.near(0, -1), dice.near(0, -1)};
  for (int v = 0; v < vertices; ++v) {
    file << (is_ply ? "" : "v");
    for (const double from : corner) file << fmt::format(" {}", dice.near(from, size));
    file << '\n';
  }
  for (int f = 0; f < faces; ++f) {
    const int corners = dice.one_of({3, 3, 3, 4, 5, 2, 1});
    file << (is_ply ? std::to_string(corners) : "f");
    for (int c = 0; c < corners; ++c)
      file << ' ' << (c + dice.below(256)) % (vertices + dice.below(256) / 255) + (is_ply ? 0 : 1);
    file << '\n';
  }
  return {name, scenario};
}

MadeFile make_raster(Dice& dice) {
  struct Map {
    const char* crs;
    double west, north, cell;
  };
  const Map map = dice.one_of<Map>({{"", 100, 900, 10},
                                    {"EPSG:32632", 5e5, 52e5, 10},
                                    {"EPSG:4326", 9, 47, 1e-3},
                                    {"EPSG:4326", 179.99, 89.99, 1e-3},
                                    {"EPSG:3857", 1e6, 6e6, 30},
                                    {"EPSG:2232", 3e6, 17e5, 30}});
  const int nx = 1 + dice.below(8);
  const int ny = 1 + dice.below(8);
  const Dataset raster(GetGDALDriverManager()->GetDriverByName("GTiff")->Create(
      "raster.tif", nx, ny, 1, dice.one_of({GDT_Float32, GDT_Float64, GDT_Int16, GDT_Byte}),
      nullptr));
  std::array transform{dice.near(map.west, map.cell),
                       dice.near(map.cell, map.cell / 8),
                       dice.near(0, 0),
                       dice.near(map.north, map.cell),
                       dice.near(0, 0),
                       dice.near(-map.cell, map.cell / 4)};
  raster->SetGeoTransform(transform.data());
  raster->SetProjection(parse_crs(map.crs).value_or("").c_str());
  GDALRasterBand* band = raster->GetRasterBand(1);
  band->SetNoDataValue(dice.near(100, 1));
  band->SetScale(dice.near(1, 0));
  band->SetUnitType(dice.one_of({"m", "", "ft", "US survey foot", "K"}));
  const std::string use = dice.one_of<std::string>(
      {"", "size_m = [80, 50]\nheight_range_m = [0, 500]\n", "crs = 'EPSG:2056'\n",
       "nodata = 101\n", "window_m = [110, 850, 150, 890]\n", "[grid]\ncell_m = 33\n",
       "mask = 'raster.tif'\n", "land_cover = 'raster.tif'\n[terrain.classes]\n101 = 'rock'\n",
       "[[lake]]\nlevel_m = 105\n", "[[lake]]\nbathymetry = 'raster.tif'\n",
       "[[probe]]\nlatitude = 47\nlongitude = 9\n",
       "[[observations]]\nfile = 'raster.tif'\ntime = 2024-01-13\n"});
  std::vector<double> heights(nx * ny);
  for (double& height : heights) height = dice.near(101, -1) + dice.below(16);
  if (band->RasterIO(GF_Write, 0, 0, nx, ny, heights.data(), nx, ny, GDT_Float64, 0, 0, nullptr) !=
      CE_None)
    std::abort();
  return {"raster.tif", storm + "[terrain]\nfile = 'raster.tif'\n" + use};
}

MadeFile make_netcdf(Dice& dice) {
  const Dataset dataset(GetGDALDriverManager()->GetDriverByName("netCDF")->CreateMultiDimensional(
      "record.nc", nullptr, nullptr));
  const auto root = dataset->GetRootGroup();
  using Axes = std::vector<std::shared_ptr<GDALDimension>>;
  const auto time = root->CreateDimension("time", "", "", 1 + (1 + dice.below(30)) % 30);
  const auto y = root->CreateDimension("y", "", "", 1 + dice.below(2));
  const auto x = root->CreateDimension("x", "", "", 1 + dice.below(2));
  const auto pair = root->CreateDimension(dice.one_of({"expver", "level"}), "", "", 2);
  // The values rise by `rise`, and scatter by `step`.
  const auto add = [&](const char* name, const char* unit, Axes along, double first, double rise,
                       double step) {
    const int oddity = dice.below(32);
    if (oddity > 27)
      along = dice.one_of<Axes>({{}, {x}, {y, x}, {time}, {time, pair, y, x}, {x, time}});
    if (oddity == 27)
      unit = dice.one_of({"", "m", "K", "%", "kg m-2 s-1", "days since 1-1-1", "since"});
    const auto type = GDALExtendedDataType::Create(GDT_Float64);
    auto array =
        root->CreateMDArray(oddity == 26 ? fmt::format("other_{}", name) : name, along, type);
    array->SetUnit(unit);
    std::vector<std::size_t> count;
    for (const auto& axis : along) count.push_back(axis->GetSize());
    std::vector<double> values(array->GetTotalElementsCount());
    const bool scatters = oddity % 2 == 1;
    for (double& value : values) {
      value = scatters ? dice.near(first, step) : first;
      first += rise;
    }
    array->Write(std::vector<GUInt64>(4).data(), count.data(), nullptr, nullptr, type,
                 values.data());
    return array;
  };
  const double step_h = dice.one_of({1.0, 3.0, 24.0, 0.001, -1.0});
  const auto axis = add("time", "hours since 2024-01-13", {time}, 0, step_h, 0);
  if (dice.below(4) == 1) {
    axis->CreateAttribute("bounds", {}, GDALExtendedDataType::CreateString())->Write("time_bnds");
    add("time_bnds", "", {time, pair}, 0, step_h / 2, 0);
  }
  add("y", "degrees_north", {y}, 47, -0.25, 0.1);
  add("x", "degrees_east", {x}, 9, 0.25, 0.1);
  const Axes all{time, y, x};
  add("t2m", "K", all, 270, 0, 1);
  add(dice.one_of({"tp", "precipitation_amount"}), "m", all, 0, dice.one_of({0.0, 1e-5}), 1e-4);
  add("u10", "m s**-1", all, -3, 0, 1);
  add("v10", "m s**-1", all, 1, 0, 1);
  add("sp", "Pa", all, 9e4, 0, 100);
  add("huss", "1", all, 1e-3, 0, 1e-3);
  add("orog", "m", {y, x}, 500, 0, 10);
  return {"record.nc", "[weather]\nfile = 'record.nc'\nstamp = 'end'\n"};
}

}  // namespace

MadeFile make_file(std::string_view bytes) {
  start_gdal();
  Dice dice(bytes);
  return dice.one_of({make_mesh, make_raster, make_netcdf})(dice);
}

}  // namespace nivis::io
