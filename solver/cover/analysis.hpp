// All that the shape of snow on a solid depends on, apart from how much there is.
#pragma once
#include "solver/cover/edge_distance.hpp"
#include "solver/cover/mesh_sites.hpp"
#include "solver/cover/params.hpp"

namespace nivis::cover {

// Past this many columns a map is refused.
inline constexpr double most_columns = 8192.0 * 8192;

struct PatchSize {
  float radius_m = 0;  // the greatest distance from a drop: the paper's r_max
  float crest_m = 0;   // the same, after smoothing
};

struct Analysis {
  explicit Analysis(const scene::TriangleMesh& solids) : rays(solids) {}

  scene::RayTracer rays;  // against what the snow must not enter
  scene::SpanMap spans;   // of the same
  SiteMap map;
  Limits limits;
  float depth_m = 0;  // for which the limits were set
  EdgeDistance edges;
  std::vector<PatchSize> patches;
  Field<float> relief_m;  // the extra depth that levels buried steps and rounds ridges
  Field<float> room_m;    // the greatest depth that stays below whatever is above
};

Limits limits_for(const Params& params, double depth_m, double cell_m);

// Centred on the bounds, and just covering them.
PlanGrid grid_over(const scene::Bounds& bounds, double cell_m);

// Completes an analysis whose map has its rims.
void measure_patches(Analysis& analysis, const Params& params);

// Snow that has no edges to round off and no steps to level.
void measure_ground(Analysis& analysis);

}  // namespace nivis::cover
