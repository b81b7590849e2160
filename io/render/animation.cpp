#include "io/render/animation.hpp"

#include <webp/encode.h>
#include <webp/mux.h>

#include <cmath>
#include <fstream>
#include <stdexcept>

namespace nivis::io {

Animation::Animation(int width_px, int height_px, double frames_per_s)
    : width_px_(width_px),
      height_px_(height_px),
      frames_per_s_(frames_per_s),
      encoder_(WebPAnimEncoderNew(width_px, height_px, nullptr), WebPAnimEncoderDelete) {
  if (!encoder_) throw std::bad_alloc();
}

int Animation::time_ms() const {
  return static_cast<int>(std::lround(1000 * frames_ / frames_per_s_));
}

void Animation::add(const Image& image) {
  WebPConfig config;
  WebPPicture picture;
  bool done =
      WebPConfigPreset(&config, WEBP_PRESET_DEFAULT, 85) != 0 && WebPPictureInit(&picture) != 0;
  if (!done) throw std::runtime_error("the WebP library is of another version than its headers");
  config.method = 2;  // of 0 to 6, quick to small
  picture.use_argb = 1;
  picture.width = image.width;
  picture.height = image.height;
  done = WebPPictureImportRGB(&picture, image.rgb.data(), 3 * image.width) != 0 &&
         (std::pair(image.width, image.height) == std::pair(width_px_, height_px_) ||
          WebPPictureRescale(&picture, width_px_, height_px_) != 0) &&
         WebPAnimEncoderAdd(encoder_.get(), &picture, time_ms(), &config) != 0;
  WebPPictureFree(&picture);
  if (!done) throw std::runtime_error("cannot encode a frame of an animation");
  ++frames_;
}

void Animation::write(const std::filesystem::path& webp) {
  WebPData data{};
  const bool done = WebPAnimEncoderAdd(encoder_.get(), nullptr, time_ms(), nullptr) != 0 &&
                    WebPAnimEncoderAssemble(encoder_.get(), &data) != 0;
  std::ofstream out(webp, std::ios::binary);
  out.write(reinterpret_cast<const char*>(data.bytes), static_cast<std::streamsize>(data.size));
  out.close();
  WebPDataClear(&data);
  if (!done || !out) throw std::runtime_error("cannot write " + webp.string());
}

}  // namespace nivis::io
