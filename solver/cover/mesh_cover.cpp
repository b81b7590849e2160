#include "solver/cover/mesh_cover.hpp"

#include "solver/cover/rims.hpp"

namespace nivis::cover {
namespace {

double longer_side_m(const scene::Bounds& bounds) {
  const Vec3 size_m = bounds.high_m - bounds.low_m;
  return math::max(size_m.x, size_m.y);
}

}  // namespace

MeshCover::MeshCover(const scene::TriangleMesh& mesh, const Params& params, double depth_m,
                     Index resolution)
    : params_(params), analysis_(mesh) {
  const scene::Bounds bounds = scene::bounds_of(mesh);
  const PlanGrid grid = grid_over(bounds, longer_side_m(bounds) / resolution);
  const Solid solid{mesh, analysis_.spans, analysis_.rays};
  analysis_.spans = scene::build_span_map(mesh, grid);
  analysis_.limits = limits_for(params, depth_m, grid.cell_m);
  analysis_.depth_m = static_cast<float>(depth_m);
  SiteMap& map = analysis_.map = sites_on(solid, analysis_.limits);
  list_rims(map);
  trace_rims(map, solid, analysis_.limits);
  shedding_.floor = cut_floor(map, analysis_.spans);
  measure_patches(analysis_, params);
  shedding_.routes = find_routes(analysis_);
}

FallenSnow MeshCover::cover(double depth_m, double wetness) const {
  Snowfall snowfall = let_fall(analysis_, shedding_, params_, static_cast<float>(depth_m),
                               static_cast<float>(wetness));
  return {shape_snow(analysis_, params_, std::move(snowfall.load)), snowfall.fallen_m3};
}

Index default_resolution(const scene::TriangleMesh& mesh, const Params& params, double depth_m) {
  constexpr double cells_across_edge = 10;
  const double cells =
      cells_across_edge * longer_side_m(scene::bounds_of(mesh)) / (params.edge_width * depth_m);
  return static_cast<Index>(math::clamp(cells, 256.0, 1024.0));
}

}  // namespace nivis::cover
