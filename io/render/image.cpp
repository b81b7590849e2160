#include "io/render/image.hpp"

#include <gdal_frmts.h>
#include <gdal_priv.h>

#include <algorithm>
#include <stdexcept>

#include "io/render/animation.hpp"

namespace nivis::io {
namespace {

namespace fs = std::filesystem;

// Five dots by seven. Each letter is its five columns, with the top dot in the lowest bit.
constexpr std::string_view letters = " 0123456789-.:CTUm/s";
constexpr std::array<std::array<std::uint8_t, 5>, letters.size()> dots{{
    {0x00, 0x00, 0x00, 0x00, 0x00}, {0x3E, 0x41, 0x41, 0x41, 0x3E}, {0x00, 0x42, 0x7F, 0x40, 0x00},
    {0x62, 0x51, 0x49, 0x49, 0x46}, {0x22, 0x41, 0x49, 0x49, 0x36}, {0x18, 0x14, 0x12, 0x7F, 0x10},
    {0x27, 0x45, 0x45, 0x45, 0x39}, {0x3E, 0x49, 0x49, 0x49, 0x32}, {0x01, 0x71, 0x09, 0x05, 0x03},
    {0x36, 0x49, 0x49, 0x49, 0x36}, {0x26, 0x49, 0x49, 0x49, 0x3E}, {0x00, 0x08, 0x08, 0x08, 0x00},
    {0x00, 0x00, 0x40, 0x00, 0x00}, {0x00, 0x00, 0x24, 0x00, 0x00}, {0x3E, 0x41, 0x41, 0x41, 0x22},
    {0x01, 0x01, 0x7F, 0x01, 0x01}, {0x3F, 0x40, 0x40, 0x40, 0x3F}, {0x7C, 0x04, 0x78, 0x04, 0x78},
    {0x20, 0x10, 0x08, 0x04, 0x02}, {0x48, 0x54, 0x54, 0x54, 0x24},
}};

bool transfer(GDALDataset& dataset, GDALRWFlag way, const Image& image) {
  auto* bytes = const_cast<std::uint8_t*>(image.rgb.data());
  return dataset.RasterIO(way, 0, 0, image.width, image.height, bytes, image.width, image.height,
                          GDT_Byte, 3, nullptr, 3, GSpacing{3} * image.width, 1,
                          nullptr) == CE_None;
}

Image read_png(const fs::path& file) {
  GDALRegister_PNG();
  const GDALDatasetUniquePtr png(GDALDataset::Open(file.c_str(), GDAL_OF_RASTER));
  if (!png) throw std::runtime_error("cannot read " + file.string());
  Image image{png->GetRasterXSize(), png->GetRasterYSize(), {}};
  image.rgb.resize(std::size_t{3} * image.width * image.height);
  if (!transfer(*png, GF_Read, image)) throw std::runtime_error("cannot read " + file.string());
  return image;
}

}  // namespace

void Image::fill(int left, int top, int across, int down, Colour colour) {
  for (int j = std::max(top, 0); j < std::min(top + down, height); ++j) {
    for (int i = std::max(left, 0); i < std::min(left + across, width); ++i) {
      std::ranges::copy(colour, &rgb[std::size_t{3} * (j * width + i)]);
    }
  }
}

void add_label(Image& image, std::string_view text, double x, double y) {
  const int dot = std::max(1, image.width / 500);
  const int across = dot * (6 * static_cast<int>(text.size()) + 5);
  const int down = dot * 13;
  int left = static_cast<int>(x * (image.width - across));
  const int top = static_cast<int>(y * (image.height - down));
  image.fill(left, top, across, down, {28, 39, 51});
  left += 3 * dot;
  for (const char letter : text) {
    for (const unsigned column : dots.at(letters.find(letter))) {
      for (int row = 0; row < 7; ++row) {
        if ((column >> row & 1) == 0) continue;
        image.fill(left, top + (3 + row) * dot, dot, dot, {255, 255, 255});
      }
      left += dot;
    }
    left += dot;
  }
}

void write_png(const fs::path& file, const Image& image) {
  GDALRegister_MEM();
  GDALRegister_PNG();
  GDALDriverManager& drivers = *GetGDALDriverManager();
  const GDALDatasetUniquePtr pixels(
      drivers.GetDriverByName("MEM")->Create("", image.width, image.height, 3, GDT_Byte, nullptr));
  const std::array<const char*, 2> options{"ZLEVEL=3", nullptr};
  if (!transfer(*pixels, GF_Write, image) ||
      !GDALDatasetUniquePtr(drivers.GetDriverByName("PNG")->CreateCopy(
          file.c_str(), pixels.get(), 0, const_cast<char**>(options.data()), nullptr, nullptr))) {
    throw std::runtime_error("cannot write " + file.string());
  }
}

void write_animation(const fs::path& file, const std::vector<fs::path>& frames) {
  // Eight seconds in all, at between 2 and 25 frames a second.
  const int frame_ms = std::clamp(8000 / static_cast<int>(frames.size()), 40, 500);
  // Its size is that of its last frame, since a resumed run may have changed it.
  const Image last = read_png(frames.back());
  Animation animation(last.width, last.height, 1000.0 / frame_ms);
  for (const fs::path& frame : frames) animation.add(read_png(frame));
  animation.write(file);
}

}  // namespace nivis::io
