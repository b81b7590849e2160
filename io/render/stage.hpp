// The meshes of a preview as one traced scene, and the light that they send to the eye.
#pragma once
#include "solver/cover/cover.hpp"
#include "solver/scene/ray_tracer.hpp"

namespace nivis::io {

// Two numbers in [0, 1) for the sun's disc, and two for the sky.
using Dice = std::array<float, 4>;

// What one ray sees. The two terms that depend on the dice are kept apart, to be filtered.
struct Shade {
  Vec3 point_m;
  Vec3 normal;       // zero for the sky
  Vec3 colour;       // the share of light that is scattered
  Vec3 mirrored;     // the sky itself, or what a lake reflects
  float facing = 0;  // cosine of the sun's angle to the normal
  float sunlit = 0;  // the share of the sun's disc in view
  Vec3 ambient;      // from the sky and other surfaces

  // Linear red, green and blue; white snow in the sun is about 1.
  [[nodiscard]] Vec3 radiance() const;
};

class Stage {
 public:
  // With `base_m`, walls join the outline of the terrain to that level.
  Stage(const cover::Surface& bare_scene, const cover::Meshes& meshes, Vec3 towards_sun,
        std::optional<float> base_m);

  [[nodiscard]] Shade shade(const scene::Ray& ray, const Dice& dice) const;

  struct Seen {
    Vec3 point_m;
    Vec3 normal;
  };
  // Where a ray meets the scene itself, and not the sky or the plinth.
  [[nodiscard]] std::optional<Seen> see(const scene::Ray& ray) const;

 private:
  struct Paint {
    Vec3 colour;
    Vec3 normal;  // zero where the triangle's own is used
    float gloss = 0;
    float ice = 0;   // how plainly frost and cracks show
    float snow = 0;  // optical depth of the snow over the colour
  };
  struct Painted {
    scene::TriangleMesh mesh;
    std::vector<Paint> paint;      // of each vertex
    std::size_t plinth_begin = 0;  // its triangles
    std::size_t plinth_end = 0;
  };
  struct Spot {
    Vec3 point_m;  // just off the surface
    Paint paint;
  };

  static Painted paint(const cover::Surface& bare_scene, const cover::Meshes& meshes,
                       std::optional<float> base_m);
  [[nodiscard]] std::optional<Spot> trace(const scene::Ray& ray) const;
  [[nodiscard]] bool is_sunlit(const Spot& spot, Vec3 towards_sun) const;
  [[nodiscard]] Vec3 light_along(const scene::Ray& ray) const;

  Painted painted_;
  scene::RayTracer rays_;
  Vec3 towards_sun_;
  float gap_m_;
  float floe_m_;  // the distance between cracks in ice
};

}  // namespace nivis::io
