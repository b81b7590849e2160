// A looping WebP file, encoded frame by frame.
#pragma once
#include <filesystem>
#include <memory>

#include "io/render/image.hpp"

struct WebPAnimEncoder;

namespace nivis::io {

class Animation {
 public:
  Animation(int width_px, int height_px, double frames_per_s);
  // An image of another size is stretched.
  void add(const Image& image);
  void write(const std::filesystem::path& webp);

 private:
  [[nodiscard]] int time_ms() const;

  int width_px_;
  int height_px_;
  double frames_per_s_;
  int frames_ = 0;
  std::shared_ptr<WebPAnimEncoder> encoder_;
};

}  // namespace nivis::io
