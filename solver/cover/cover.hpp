// Gives the simulated snow and ice of a scene their shape, as meshes in scene coordinates.
// The scene is analysed once; each frame then depends only on what its sites hold.
#pragma once
#include <memory>
#include <span>

#include "solver/cover/params.hpp"
#include "solver/cover/surface.hpp"
#include "solver/scene/scene.hpp"

namespace nivis::cover {

// One value for each of the scene's sites.
struct SiteValues {
  std::span<const float> snow_depth_m;   // vertical
  std::span<const float> wetness;        // liquid share of the snow's mass, 0 to 1
  std::span<const float> temperature_K;  // of the surface, whatever it is made of
  std::span<const float> ice_m;          // black and white lake ice; zero on land
};

// Each is empty where there is none of it.
struct Meshes {
  Surface snow;   // closed
  Surface ice;    // closed
  Surface water;  // a sheet at each lake's level
};

// How many cells of the meshes lie along one side of a column.
Index ground_refinement(const PlanGrid& grid, const Params& params);

class Cover {
 public:
  // The scene must outlive the cover.
  Cover(const scene::Scene& scene, const Params& params);
  ~Cover();

  // The ground, with its lake beds, and the objects.
  [[nodiscard]] const Surface& bare_scene() const;

  [[nodiscard]] Meshes meshes(const SiteValues& sites) const;

  // The objects' faces that are too steep for a cover, with a `dusting` weight that follows the
  // snow round each object. The faces are the same in every frame.
  [[nodiscard]] Surface dusting(std::span<const float> snow_depth_m) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace nivis::cover
