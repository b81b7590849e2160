// A ray-traced picture of a scene in winter: sun, soft shadows, sky light and one bounce.
#pragma once
#include <filesystem>

#include "io/render/thermal.hpp"
#include "solver/cover/cover.hpp"
#include "solver/cover/view.hpp"

namespace nivis::io {

struct PreviewSetting {
  cover::View view;
  double origin_x_m = 0;  // of the scene, in the map coordinates of the view's target
  double origin_y_m = 0;
  // A sun that is down or very low is raised, at the same bearing, until it lights the scene.
  Vec3 towards_sun{-0.45F, -0.8F, 0.4F};
  bool plinth = true;  // shows the terrain as a solid block
};

// A scene set up once, for either kind of picture. The camera depends on the bare scene alone, so
// it stands still over a run.
class Studio {
 public:
  Studio(const cover::Surface& bare_scene, const cover::Meshes& meshes,
         const PreviewSetting& setting);

  [[nodiscard]] Image photograph() const;
  [[nodiscard]] Image thermogram(const SurfaceTemperatures& surfaces) const;

 private:
  cover::View view_;
  Stage stage_;
  Camera camera_;
};

void write_preview(const std::filesystem::path& png, const cover::Surface& bare_scene,
                   const cover::Meshes& meshes, const PreviewSetting& setting);

}  // namespace nivis::io
