#include "solver/cover/dusting.hpp"

#include <cmath>

#include "core/constants.hpp"
#include "solver/scene/ray_tracer.hpp"

namespace nivis::cover {
namespace {

// The share of a narrow cone round the zenith from which snow reaches a point.
float exposure(const scene::RayTracer& rays, Vec3 point_m) {
  constexpr Index samples = 8;
  constexpr Index in_hemisphere = 16 * samples;  // the first are within 15 degrees of the zenith
  Index open = 0;
  for (Index k = 0; k < samples; ++k) {
    open +=
        rays.blocked({point_m, scene::hemisphere_direction({0, 0, 1}, k, in_hemisphere)}) ? 0 : 1;
  }
  return static_cast<float>(open) / samples;
}

}  // namespace

Surface dusting(const scene::TriangleMesh& mesh, const Params& params) {
  const scene::RayTracer rays(mesh);
  const auto steepest_z = static_cast<float>(std::cos(params.max_slope_deg * radians_per_degree));
  const auto [low_m, high_m] = scene::bounds_of(mesh);
  // Far from the origin, the rounding of a float is the larger.
  const float gap_m = 1e-4F * length(high_m - low_m) + 3e-7F * length(high_m);
  Surface coat{{}, {{"dusting", {}}}, {{"snow"}}};
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    const Vec3 area_m2 = scene::area_vector_m2(mesh, t);
    if (length(area_m2) == 0) continue;
    auto corners = mesh.triangles[t];
    if (area_m2.z < 0) std::swap(corners[1], corners[2]);
    const Vec3 normal = std::copysign(1.0F, area_m2.z) * normalised(area_m2);
    if (normal.z >= steepest_z || normal.z < 0.01F) continue;

    const auto& v = mesh.vertices_m;
    const Vec3 centre_m = (1.0F / 3) * (v[corners[0]] + v[corners[1]] + v[corners[2]]);
    std::array<float, 3> weights{};
    for (std::size_t k = 0; k < 3; ++k) {
      // From a little inside the corner, where the neighbouring faces are out of the way.
      const Vec3 probe_m = v[corners[k]] + 0.1F * (centre_m - v[corners[k]]) + gap_m * normal;
      weights[k] = exposure(rays, probe_m) * normal.z / steepest_z;
    }
    if (weights[0] + weights[1] + weights[2] == 0) continue;
    const auto first = static_cast<std::uint32_t>(coat.mesh.vertices_m.size());
    coat.mesh.triangles.push_back({first, first + 1, first + 2});
    for (std::size_t k = 0; k < 3; ++k) {
      coat.mesh.vertices_m.push_back(v[corners[k]] + gap_m * normal);
      coat.attributes[0].values.push_back(weights[k]);
    }
  }
  return coat;
}

}  // namespace nivis::cover
