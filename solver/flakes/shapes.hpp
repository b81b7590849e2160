// The look of a flake: triangles in spherical layers, each hanging from a corner of the layer
// inside it (Moeslund et al. 2005; Dale 2006).
#pragma once
#include <vector>

#include "solver/flakes/crystal.hpp"
#include "solver/scene/mesh.hpp"

namespace nivis::flakes {

inline constexpr Index shape_count = 16;

// Shapes of this flake, for instancing. Each has a diameter of 1 about the origin. A larger flake
// has more layers, and a wet one four times the triangles in each.
std::vector<scene::TriangleMesh> shape_library(const Flake& flake, std::uint32_t seed);

}  // namespace nivis::flakes
