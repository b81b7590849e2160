// The height-span stage alone: an even snowfall on a mesh, with no simulation.
#pragma once
#include "solver/cover/shedding.hpp"
#include "solver/cover/surface.hpp"

namespace nivis::cover {

struct FallenSnow {
  Surface snow;
  double fallen_m3 = 0;  // on the mesh, whether it stayed or not
};

class MeshCover {
 public:
  // Analyses the mesh for snow up to this depth, with `resolution` cells along its longer side.
  MeshCover(const scene::TriangleMesh& mesh, const Params& params, double depth_m,
            Index resolution);

  [[nodiscard]] const PlanGrid& grid() const { return analysis_.map.grid; }

  [[nodiscard]] FallenSnow cover(double depth_m, double wetness = 0) const;

 private:
  Params params_;
  Analysis analysis_;
  Shedding shedding_;
};

// Enough cells to draw the curve of an edge, between 256 and 1024.
Index default_resolution(const scene::TriangleMesh& mesh, const Params& params, double depth_m);

}  // namespace nivis::cover
