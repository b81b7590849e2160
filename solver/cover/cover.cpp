#include "solver/cover/cover.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "solver/cover/ground_cover.hpp"
#include "solver/cover/object_cover.hpp"

namespace nivis::cover {
namespace {

bool overlap(const scene::Bounds& a, const scene::Bounds& b) {
  return a.low_m.x <= b.high_m.x && b.low_m.x <= a.high_m.x && a.low_m.y <= b.high_m.y &&
         b.low_m.y <= a.high_m.y;
}

std::vector<Cluster> clusters_of(const std::vector<scene::Object>& objects) {
  std::vector<Cluster> clusters;
  for (Index object = 0; object < count_of(objects); ++object) {
    if (objects[object].mesh.triangles.empty()) continue;
    Cluster grown{{object}, scene::bounds_of(objects[object].mesh), objects[object].porosity};
    const auto touches = [&](const Cluster& other) {
      return other.porosity == grown.porosity && overlap(other.bounds, grown.bounds);
    };
    for (auto other = std::ranges::find_if(clusters, touches); other != clusters.end();
         other = std::ranges::find_if(clusters, touches)) {
      grown.objects.insert(grown.objects.end(), other->objects.begin(), other->objects.end());
      grown.bounds = scene::bounds_of(
          {{grown.bounds.low_m, grown.bounds.high_m, other->bounds.low_m, other->bounds.high_m},
           {}});
      clusters.erase(other);
    }
    std::ranges::sort(grown.objects);
    clusters.push_back(std::move(grown));
  }
  return clusters;
}

// By default about a hundred cells across each cluster, within a budget for them all, and never
// coarser than half of the simulation's cell.
double cell_for(const Cluster& cluster, double all_clusters_m2, const scene::Scene& scene,
                const Params& params) {
  constexpr double usual_columns = 100000;
  const Vec3 size_m = cluster.size_m();
  if (!params.object_cell_m) {
    const double cell_m =
        std::max({size_m.x / 100.0, size_m.y / 100.0, std::sqrt(all_clusters_m2 / usual_columns)});
    return math::clamp(cell_m, 1e-5, scene.grid().cell_m / 2);
  }
  const double cell_m = *params.object_cell_m;
  if ((size_m.x / cell_m + 1) * (size_m.y / cell_m + 1) > most_columns) {
    throw InputError("cover.object_cell_m gives more than 8192 x 8192 cells. Make it larger.");
  }
  return cell_m;
}

// The terrain's triangles, sorted into a group for each material.
Surface terrain_surface(const scene::Layout& layout, const HeightField& bed) {
  Surface terrain{scene::height_mesh(bed), {}, {}};
  std::vector<decltype(terrain.mesh.triangles)> by_material(layout.materials.size());
  for (const auto& triangle : terrain.mesh.triangles) {
    const Vec3 corner_m = terrain.mesh.vertices_m[triangle[0]];
    const Index column = layout.terrain.grid.column_at(corner_m.x, corner_m.y);
    by_material[layout.material[column]].push_back(triangle);
  }
  auto& sorted = terrain.mesh.triangles;
  sorted.clear();
  for (std::size_t material = 0; material < by_material.size(); ++material) {
    if (by_material[material].empty()) continue;
    terrain.groups.push_back({layout.materials[material].name, sorted.size()});
    sorted.insert(sorted.end(), by_material[material].begin(), by_material[material].end());
  }
  return terrain;
}

// Steps and gaps are judged once, for snow of this depth: 0.3 m, or less in a small scene.
double typical_depth_m(const PlanGrid& grid) {
  return math::min(0.3, grid.cell_m * math::max(grid.nx, grid.ny) / 50);
}

}  // namespace

struct Cover::Parts {
  const scene::Scene& scene;
  GroundCover ground;
  std::vector<ObjectCover> objects;
  Surface bare;
};

Cover::Cover(const scene::Scene& scene, const Params& params) {
  const scene::Layout& layout = scene.layout;
  const double depth_m = typical_depth_m(scene.grid());
  parts_ = std::make_unique<Parts>(Parts{scene, GroundCover(scene, params, depth_m), {}, {}});

  const std::vector<Cluster> clusters = clusters_of(layout.objects);
  double area_m2 = 0;
  for (const Cluster& cluster : clusters) area_m2 += cluster.size_m().x * cluster.size_m().y;
  for (const Cluster& cluster : clusters) {
    scene::TriangleMesh mesh;
    for (const Index object : cluster.objects) scene::append(mesh, layout.objects[object].mesh);
    parts_->objects.emplace_back(scene, params, cluster, mesh, depth_m,
                                 cell_for(cluster, area_m2, scene, params));
  }

  parts_->bare = terrain_surface(layout, parts_->ground.bed());
  for (const scene::Object& object : layout.objects) {
    append(parts_->bare, {object.mesh, {}, {{layout.materials[object.material].name}}});
  }
}

Cover::~Cover() = default;

const Surface& Cover::bare_scene() const { return parts_->bare; }

Meshes Cover::meshes(const SiteValues& sites) const {
  Surface on_objects;
  for (const ObjectCover& objects : parts_->objects) append(on_objects, objects.snow(sites));

  // What the objects' shapes cannot hold is left to the ground, so that the whole is kept.
  const double simulated_m3 =
      parts_->scene.grid().cell_area_m2() *
      std::accumulate(sites.snow_depth_m.begin(), sites.snow_depth_m.end(), 0.0);
  Meshes meshes = parts_->ground.meshes(sites, simulated_m3 - volume_m3(on_objects.mesh));
  if (!on_objects.empty()) append(meshes.snow, on_objects);
  return meshes;
}

Surface Cover::dusting(std::span<const float> snow_depth_m) const {
  Surface coat;
  for (const ObjectCover& objects : parts_->objects) append(coat, objects.dusting(snow_depth_m));
  return coat;
}

}  // namespace nivis::cover
