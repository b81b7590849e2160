#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cmath>

#include "io/readers/mesh_reader.hpp"
#include "io/readers/outline.hpp"
#include "tests/input_files.hpp"

namespace nivis::io {
namespace {

using GeometryFiles = InputFiles;

// A pyramid on a square of 2, one high, standing on y = 0. Its material file is absent.
constexpr const char* pyramid =
    "mtllib gone.mtl\nv -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nv 0 1 0\n"
    "f 1 2 3 4\nf 1 5 2\nf 2 5 3\nf 3 5 4\nf 4 5 1\n";

TEST_F(GeometryFiles, AMeshWithYUpIsStoodUpright) {
  const MeshFile read = read_mesh(write("pyramid.obj", pyramid), {{}, 0.5});
  EXPECT_EQ(read.up, UpAxis::y);
  EXPECT_EQ(read.mesh.triangles.size(), 6);
  EXPECT_EQ(scene::bounds_of(read.mesh).low_m, (Vec3{-0.5F, -0.5F, 0}));
  EXPECT_EQ(scene::bounds_of(read.mesh).high_m, (Vec3{0.5F, 0.5F, 0.5F}));
  EXPECT_EQ(count_edges(read.mesh, 1e-5).open, 0);
  EXPECT_EQ(scene::bounds_of(read_mesh(folder / "pyramid.obj", {UpAxis::z, {}}).mesh).low_m.z, -1);
}

TEST_F(GeometryFiles, AMeshInMapCoordinatesKeepsItsCentimetres) {
  const MeshFile read = read_mesh(write("far.obj",
                                        "v 581311.02 4785270.11 900\nv 581313.05 4785270.11 900\nv "
                                        "581311.02 4785271.33 900.4\nf 1 2 3\n"));
  const auto [low, high] = scene::bounds_of(read.mesh);
  EXPECT_NEAR(read.origin_m[1] + low.y, 4785270.11, 1e-3);
  EXPECT_NEAR(high.y - low.y, 1.22, 1e-3);
  EXPECT_NEAR(high.z, 900.4, 1e-3);
  EXPECT_EQ(count_edges(read.mesh, 1e-5).open, 3);
}

TEST_F(GeometryFiles, AMeshWithoutFacesIsRefused) {
  EXPECT_THAT(refusal([&] { read_mesh(write("words.obj", "Dear reader, this is not a mesh.\n")); }),
              Says("words.obj", "Export"));
}

TEST_F(GeometryFiles, AFaceWithoutItsVerticesIsRefused) {
  const std::string vertices =
      "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float "
      "z\n"
      "element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n";
  EXPECT_EQ(read_mesh(write("good.ply", vertices + "3 0 1 2\n")).mesh.triangles.size(), 1);
  for (const char* face : {"3 0 1 3\n", "4 0 1 2 700000000\n", "0\n"})
    EXPECT_THAT(refusal([&] { read_mesh(write("bad.ply", vertices + face)); }),
                Says("bad.ply", "vertex"));
}

TEST_F(GeometryFiles, InstancesCountTowardsTheLimitOfTriangles) {
  write("zeros.bin", std::string(360'000, '\0'));  // 10 000 triangles
  const auto forest = [&](int trees) {
    std::string numbers = "0";
    std::string nodes = R"({"mesh": 0})";
    for (int tree = 1; tree < trees; ++tree) {
      numbers += "," + std::to_string(tree);
      nodes += R"(,{"mesh": 0})";
    }
    return write("forest.gltf", R"({"asset": {"version": "2.0"}, "scene": 0,
        "buffers": [{"uri": "zeros.bin", "byteLength": 360000}],
        "bufferViews": [{"buffer": 0, "byteLength": 360000}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 30000, "type": "VEC3"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "scenes": [{"nodes": [)" + numbers +
                                    R"(]}], "nodes": [)" + nodes + "]}");
  };
  EXPECT_EQ(read_mesh(forest(2)).mesh.triangles.size(), 20'000);
  EXPECT_THAT(refusal([&] { read_mesh(forest(5001)); }), Says("limit of 50000000 triangles"));
}

TEST_F(GeometryFiles, CellsInDegreesGiveTheSlopesOfTheGround) {
  // At 60 N a degree is 55 800 m east and 111 412 m north.
  const auto plane = [](double east, double north) {
    return 1000 + 0.1 * 55'800 * (east - 10) + 0.2 * 111'412 * (north - 60);
  };
  const auto file = write_grid("degrees.asc", 40, 40, 0.0005, 9.99, 59.99, plane);
  EXPECT_THAT(refusal([&] { Raster(file, {}); }), Says("degrees", "EPSG:4326"));

  RasterOptions options;
  options.crs = longitude_latitude_crs();
  const Raster raster(file, options);
  EXPECT_NEAR(raster.cell_sides_m()[0], 27.9, 0.05);
  const Field<float> z_m = raster.sampled({{2, 2, 50, -50, -50}, raster.crs()}, Sampling::heights);
  EXPECT_NEAR((z_m[1] - z_m[0]) / 50, 0.1, 0.001);
  EXPECT_NEAR((z_m[2] - z_m[0]) / 50, 0.2, 0.001);
}

TEST_F(GeometryFiles, CellsThatAreNotSquareGiveTheSlopesOfTheGround) {
  const Raster raster(write("oblong.asc",
                            "ncols 4\nnrows 3\nxllcorner 0\nyllcorner 0\ndx 10\ndy 30\n"
                            "12 13 14 15\n6 7 8 9\n0 1 2 3\n"),
                      {});
  const Field<float> z_m = raster.sampled({{2, 2, 10, 10, 30}, ""}, Sampling::heights);
  EXPECT_NEAR((z_m[1] - z_m[0]) / 10, 0.1, 1e-5);
  EXPECT_NEAR((z_m[2] - z_m[0]) / 10, 0.2, 1e-5);
}

TEST_F(GeometryFiles, APictureTakesTheScaleThatItIsGiven) {
  const auto file = write("map.pgm", std::string("P5 2 1 255\n") + '\0' + '\xFF');
  EXPECT_THAT(refusal([&] { Raster(file, {}); }), Says("size_m", "height_range_m"));
  RasterOptions options;
  options.size_m = {200, 100};
  options.height_range_m = {400, 900};
  const Raster raster(file, options);
  EXPECT_EQ(raster.cell_m(), 100);
  EXPECT_THAT(raster.sampled({{2, 1, 100, -100, -50}, ""}, Sampling::heights),
              testing::ElementsAre(400, 900));
}

TEST(Gaps, AVeryWideOneIsFilledFromItsEdges) {
  const PlanGrid grid{20'001, 5, 1, 0, 0};
  Field<float> z_m(grid.columns(), NAN);
  for (Index j = 0; j < grid.ny; ++j) {
    z_m[grid.column(0, j)] = 100;
    z_m[grid.column(grid.nx - 1, j)] = 200;
  }
  fill_gaps(grid, z_m);
  EXPECT_TRUE(std::ranges::all_of(z_m, [](float z) { return z > 99.9F && z < 200.1F; }));
  EXPECT_NEAR(z_m[grid.column(10'000, 2)], 150, 20);
}

TEST(Projection, GridNorthIsApartFromTrueNorth) {
  // The convergence is the difference in longitude times the sine of the latitude.
  const std::string utm = *parse_crs("EPSG:32632");
  EXPECT_NEAR(grid_north_deg(utm, reprojected(MapPoint{11, 30}, longitude_latitude_crs(), utm)), 1,
              0.002);
  EXPECT_EQ(metric_crs(utm, {500'000, 5'000'000}), utm);
  EXPECT_THROW(metric_crs(*parse_crs("EPSG:3857"), {1e30, 0}), InputError);
  EXPECT_THAT(refusal([] { metric_crs(longitude_latitude_crs(), {500'000, 5'000'000}); }),
              Says("Check its crs"));
}

TEST(Projection, StretchedMetresAndFeetAreReplaced) {
  const auto true_length_m = [](const char* code, MapPoint from) {
    const std::string crs = *parse_crs(code);
    const auto ends = reprojected({from, {from[0] + 1000, from[1]}}, crs, metric_crs(crs, from));
    return std::hypot(ends[1][0] - ends[0][0], ends[1][1] - ends[0][1]);
  };
  EXPECT_NEAR(true_length_m("EPSG:3857", {0, 8'399'738}), 501.3, 0.5);  // Web Mercator at 60 N
  EXPECT_NEAR(true_length_m("EPSG:2232", {3'000'000, 1'700'000}), 304.8, 0.01);
}

// Counts as reached if anything connects to it.
class LoopbackListener {
 public:
  LoopbackListener() : socket_(socket(AF_INET, SOCK_STREAM, 0)) {
    address_.sin_family = AF_INET;
    address_.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    socklen_t size = sizeof address_;
    auto* address = reinterpret_cast<sockaddr*>(&address_);
    listening_ = bind(socket_, address, size) == 0 && listen(socket_, 8) == 0 &&
                 getsockname(socket_, address, &size) == 0;
  }
  ~LoopbackListener() { close(socket_); }

  [[nodiscard]] bool listening() const { return listening_; }
  [[nodiscard]] std::string url() const {
    return "http://127.0.0.1:" + std::to_string(ntohs(address_.sin_port)) + "/dem.tif";
  }
  [[nodiscard]] bool was_reached() const {
    pollfd waiting{socket_, POLLIN, 0};
    return poll(&waiting, 1, 0) > 0;
  }

 private:
  int socket_;
  sockaddr_in address_{};
  bool listening_ = false;
};

std::string mosaic_of(const std::string& source) {
  return "<VRTDataset rasterXSize=\"2\" "
         "rasterYSize=\"2\"><GeoTransform>0,10,0,20,0,-10</GeoTransform>"
         "<VRTRasterBand dataType=\"Float32\" band=\"1\"><SimpleSource><SourceFilename "
         "relativeToVRT=\"1\">" +
         source + "</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>";
}

TEST_F(GeometryFiles, NoFileReachesTheNetwork) {
  const LoopbackListener listener;
  ASSERT_TRUE(listener.listening());
  const std::string url = listener.url();
  write("service.xml",
        "<WCS_GDAL><ServiceURL>" + url + "</ServiceURL><CoverageName>x</CoverageName></WCS_GDAL>");
  for (const std::string& name :
       {url, "/vsicurl/" + url, "NETCDF:\"" + url + "\":z", std::string("service.xml")}) {
    EXPECT_THROW(Raster(folder / name, {}), InputError) << name;
    EXPECT_THROW(static_cast<void>(Raster(write("mosaic.vrt", mosaic_of(name)), {}).survey()),
                 InputError)
        << name;
  }
  EXPECT_FALSE(parse_crs(url));
  read_outline(
      write("shore.geojson", R"({"type": "Polygon", "coordinates": [[[0,0],[1,0],[1,1],[0,0]]],
      "crs": {"type": "link", "properties": {"type": "proj4", "href": ")" +
                                 url + "\"}}}"));
  EXPECT_FALSE(listener.was_reached());

  write_grid("tile.asc", 2, 2, 10, 0, 0, [](double x, double /*y*/) { return x; });
  EXPECT_EQ(Raster(write("mosaic.vrt", mosaic_of("tile.asc")), {}).survey().most, 15);
}

TEST_F(GeometryFiles, NoFileBesideARasterReachesTheNetwork) {
  const LoopbackListener listener;
  ASSERT_TRUE(listener.listening());
  const std::string url = listener.url();
  const auto dem =
      write_grid("dem.asc", 4, 4, 5, 0, 0, [](double /*x*/, double /*y*/) { return 7; });
  for (const std::string& source : {"NETCDF:\"" + url + "\":z", "/vsicurl/" + url,
                                    "/vsicurl_streaming/" + url, "/vsicurl?url=" + url, url}) {
    write("dem.asc.aux.xml",
          "<PAMDataset><Metadata domain=\"OVERVIEWS\"><MDI key=\"OVERVIEW_FILE\">" + source +
              "</MDI></Metadata></PAMDataset>");
    EXPECT_THAT(Raster(dem, {}).sampled({{1, 1, 20, 0, 0}, ""}, Sampling::heights),
                testing::ElementsAre(7));
    ASSERT_FALSE(listener.was_reached()) << source;
  }
}

}  // namespace
}  // namespace nivis::io
