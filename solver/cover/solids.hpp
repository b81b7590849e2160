// Keeps a mesh of snow out of the solids that it lies on and against.
#pragma once
#include "solver/cover/slab.hpp"
#include "solver/cover/snow_shape.hpp"

namespace nivis::cover {

// The span map only knows that the line above each site is in the air. Every vertex that has left
// its site's line is reached from it by a ray, and slides along any face that is in the way.
void keep_out_of_solids(const Analysis& analysis, const SnowLoad& load,
                        std::span<const float> thickness_m, SlabMesh& slab);

}  // namespace nivis::cover
