// What the scene's true triangles do to a parcel: they split it, turn it aside or catch it.
// A parcel moves only along lines that a ray has found free, so it cannot pass a thin wall.
#pragma once
#include <optional>
#include <vector>

#include "solver/flakes/parcel.hpp"
#include "solver/scene/ray_tracer.hpp"
#include "solver/scene/scene.hpp"

namespace nivis::flakes {

// Holds a reference to the scene.
class Obstacles {
 public:
  Obstacles(const scene::Scene& scene, const scene::TriangleMesh& solids);

  // Whether snow with this velocity can have come to the point, or straight down to it.
  [[nodiscard]] bool open_to_sky(Vec3 point_m, Vec3 velocity_m_s) const;

  // If this step would catch some of the parcel's corners and not others, halves it across each
  // axis along which they differ. It becomes the part that holds its position, and the other one
  // or three are appended, without ids.
  void split(Parcel& parcel, float dt_s, std::vector<Parcel>& parts) const;

  // Moves the parcel on by one step. Returns the site, if it lands.
  [[nodiscard]] std::optional<Index> move(Parcel& parcel, float dt_s) const;

  // A parcel no wider than a site is a point, since splitting it would show nothing.
  [[nodiscard]] Footprint unless_too_small(Footprint footprint) const;

 private:
  struct Path {
    Vec3 end_m;                  // short of any surface
    std::optional<Vec3> normal;  // of the one that ended it
  };
  [[nodiscard]] Path follow(Vec3 from_m, Vec3 way_m) const;

  const scene::Scene& scene_;
  scene::RayTracer rays_;
};

}  // namespace nivis::flakes
