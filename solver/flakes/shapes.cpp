#include "solver/flakes/shapes.hpp"

#include <algorithm>
#include <cmath>

#include "core/noise.hpp"
#include "solver/flakes/tumbling.hpp"

namespace nivis::flakes {
namespace {

scene::TriangleMesh layered_shape(Index layers, Index triangles_per_layer, std::uint32_t number,
                                  std::uint32_t seed) {
  std::uint32_t draws = 0;
  const auto draw = [&] { return random_share(number, ++draws, seed); };
  const auto any_direction = [&] {
    const float first = draw();
    return direction_from(first, draw());
  };

  scene::TriangleMesh mesh{.vertices_m = {Vec3{}}, .triangles = {}};
  Index inner = 0;  // the first corner of the layer inside
  for (Index layer = 0; layer < layers; ++layer) {
    const Index own = count_of(mesh.vertices_m);
    for (Index t = 0; t < triangles_per_layer; ++t) {
      const auto root = static_cast<std::uint32_t>(inner) +
                        static_cast<std::uint32_t>(draw() * static_cast<float>(own - inner));
      const Vec3 outward = layer == 0 ? any_direction() : normalised(mesh.vertices_m[root]);
      const auto next = static_cast<std::uint32_t>(mesh.vertices_m.size());
      for (int corner = 0; corner < 2; ++corner) {
        // The angle narrows outward, so that all triangles are about one size.
        const float spread = 1.5F / static_cast<float>(layer + 2);
        const Vec3 way = normalised(outward + spread * any_direction());
        mesh.vertices_m.push_back((static_cast<float>(layer) + 0.5F + draw()) * way);
      }
      mesh.triangles.push_back({root, next, next + 1});
    }
    inner = own;
  }

  const float radius = length(std::ranges::max(mesh.vertices_m, {}, length));
  for (Vec3& vertex : mesh.vertices_m) vertex = (0.5F / radius) * vertex;
  return mesh;
}

}  // namespace

std::vector<scene::TriangleMesh> shape_library(const Flake& flake, std::uint32_t seed) {
  constexpr double layer_m = 4e-4;
  constexpr Index dry_triangles = 24;
  const auto layers =
      static_cast<Index>(std::clamp(std::ceil(flake.size_m / 2 / layer_m), 2.0, 12.0));
  std::vector<scene::TriangleMesh> shapes;
  shapes.reserve(shape_count);
  for (Index number = 0; number < shape_count; ++number) {
    shapes.push_back(layered_shape(layers, dry_triangles * (flake.wet ? 4 : 1), number, seed));
  }
  return shapes;
}

}  // namespace nivis::flakes
