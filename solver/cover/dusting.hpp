#pragma once
#include "solver/cover/params.hpp"
#include "solver/cover/surface.hpp"

namespace nivis::cover {

// The faces that are too steep for a cover, with a `dusting` weight for a thin coat of snow:
// 1 at the steepest slope that holds a cover, and 0 on walls and under shelter.
Surface dusting(const scene::TriangleMesh& mesh, const Params& params);

}  // namespace nivis::cover
