// Snow on a group of objects, on a grid of their own that is finer than the simulation's.
#pragma once
#include "solver/cover/analysis.hpp"
#include "solver/cover/cover.hpp"

namespace nivis::cover {

// Objects of one porosity whose outlines overlap, seen from above, are covered together.
struct Cluster {
  std::vector<Index> objects;  // numbers in the layout, in order
  scene::Bounds bounds;
  double porosity = 0;

  [[nodiscard]] Vec3 size_m() const { return bounds.high_m - bounds.low_m; }
};

class ObjectCover {
 public:
  // `mesh` is that of the cluster's objects together.
  ObjectCover(const scene::Scene& scene, const Params& params, const Cluster& cluster,
              const scene::TriangleMesh& mesh, double depth_m, double cell_m);

  [[nodiscard]] Surface snow(const SiteValues& values) const;
  [[nodiscard]] Surface dusting(std::span<const float> snow_depth_m) const;

 private:
  // The simulation's sites from which one of ours takes its values.
  struct Sources {
    std::array<Index, 4> sites{};
    std::array<float, 4> weights{};
  };

  [[nodiscard]] Sources sources_of(Index site) const;
  [[nodiscard]] Index patch_under(Index scene_site) const;
  [[nodiscard]] Field<float> sample(std::span<const float> values) const;

  const scene::Scene& scene_;
  Params params_;
  Cluster cluster_;
  Analysis analysis_;
  Surface full_dusting_;
  Field<float> caught_;  // for porous objects: each site's share of the snow below it
  std::vector<Sources> sources_;
  std::vector<std::pair<Index, Index>> patch_of_scene_site_;
};

}  // namespace nivis::cover
