// Pictures in memory, and their files.
#pragma once
#include <array>
#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

namespace nivis::io {

using Colour = std::array<std::uint8_t, 3>;

struct Image {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgb;  // row by row from the top

  // What lies outside the picture is left out.
  void fill(int left, int top, int across, int down, Colour colour);
};

// White on a dark strip, in letters that scale with the picture. It knows digits and " -.:CTUm/s".
// `x` and `y` are shares of the room left round the text: 0 is left or top, 1 right or bottom.
void add_label(Image& image, std::string_view text, double x, double y);

void write_png(const std::filesystem::path& file, const Image& image);

// An animated WebP that loops over PNG files of one size.
void write_animation(const std::filesystem::path& file,
                     const std::vector<std::filesystem::path>& frames);

}  // namespace nivis::io
