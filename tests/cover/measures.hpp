// What the cover's tests measure on a mesh.
#pragma once
#include <algorithm>

#include "solver/cover/params.hpp"
#include "solver/scene/ray_tracer.hpp"

namespace nivis::cover {

// Each edge comes once in each direction.
inline bool is_closed(const scene::TriangleMesh& mesh) {
  std::vector<std::uint64_t> edges;
  std::vector<std::uint64_t> reversed;
  for (const auto& corners : mesh.triangles) {
    for (std::size_t k = 0; k < 3; ++k) {
      edges.push_back(std::uint64_t{corners[k]} << 32U | corners[(k + 1) % 3]);
      reversed.push_back(std::uint64_t{corners[(k + 1) % 3]} << 32U | corners[k]);
    }
  }
  std::sort(edges.data(), edges.data() + edges.size());
  std::sort(reversed.data(), reversed.data() + reversed.size());
  return edges == reversed && std::ranges::adjacent_find(edges) == edges.end();
}

// Of the first surface under a point.
inline float height_m(const scene::RayTracer& rays, Vec3 from_m) {
  const auto hit = rays.first_hit({from_m, {0, 0, -1}});
  return hit ? from_m.z - hit->distance_m : 0;
}

// With nothing but the edge curve.
inline Params plain() {
  Params params;
  params.lip = params.noise = params.smoothing = params.spread = 0;
  return params;
}

}  // namespace nivis::cover
