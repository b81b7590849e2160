#include "solver/simulation/sharing.hpp"

#include <fmt/core.h>

#include <array>

#include "core/hash.hpp"

namespace nivis::simulation {
namespace {

// A smaller scene is traced sooner than its results are read back.
constexpr Index fewest_columns = 100;

void add_heights(Hash& hash, const HeightField& heights) {
  const PlanGrid& grid = heights.grid;
  hash.add(std::array{grid.nx, grid.ny}).add(std::array{grid.cell_m, grid.west_m, grid.south_m});
  hash.add(heights.z_m);
}

void add_params(Hash& hash, auto& params) {
  params.visit([&](const auto& member, const Param& /*param*/) {
    hash.add(std::array{std::optional<double>(member).value_or(-1)});
  });
}

// The bindings name every member, so that a new one cannot be forgotten here.
void archive_scene(Archive& archive, scene::Scene& scene) {
  auto& [layout, surfaces, sites, top_site] = scene;
  auto& [position_m, normal, area_m2, thickness_m, material, object] = surfaces;
  auto& [column, headroom_m, above, neighbours] = sites;
  int number = 0;
  const auto keep = [&](auto&... fields) {
    (archive.keep(fmt::format("scene/{}", number++), fields), ...);
  };
  keep(position_m, normal, area_m2, thickness_m, material, object, column, headroom_m, above,
       neighbours, top_site);
}

}  // namespace

Memo geometry_memo(const Memo& memo, const scene::Layout& layout) {
  if (!memo || layout.terrain.grid.columns() < fewest_columns) return {};
  Hash hash;
  add_heights(hash, layout.terrain);
  if (layout.surroundings) add_heights(hash, *layout.surroundings);
  hash.add(std::array{layout.place.latitude_deg, layout.place.grid_north_deg});
  hash.add(layout.material).add(layout.lake);
  for (const scene::Object& object : layout.objects) {
    hash.add(object.mesh.vertices_m).add(object.mesh.triangles);
    hash.add(std::array{object.material}).add(std::array{object.porosity});
  }
  return memo.within(fmt::format("scene_{:016x}/", hash.value()));
}

Memo wind_memo(const Memo& geometry, const scene::Layout& layout, wind::Params params,
               const wind::Anemometer& anemometer) {
  Hash hash;
  add_params(hash, params);
  for (wind::Band& band : params.bands) add_params(hash, band);
  for (const wind::InflowRow& row : params.inflow) {
    hash.add(std::array{row.height_m, row.speed_m_s, row.turbulent_energy_m2_s2.value_or(-1)});
  }
  for (const scene::Material& material : layout.materials) {
    hash.add(std::array{material.roughness_m, material.snow_holding_m});
  }
  hash.add(std::array{anemometer.height_m});
  return geometry.within(fmt::format("wind_{:016x}_", hash.value()));
}

scene::Scene recall_scene(const Memo& geometry, scene::Layout layout) {
  scene::Scene scene;
  scene.layout = std::move(layout);
  geometry.recall(
      "surfaces", [&] { scene = scene::build_scene(std::move(scene.layout)); },
      [&](Archive& archive) { archive_scene(archive, scene); });
  return scene;
}

}  // namespace nivis::simulation
