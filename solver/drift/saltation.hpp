// The steady drift along the surface: hopping grains, and those suspended below the wind's grid.
// Along its path the flux Q relaxes to what the wind can erode or carry, dQ/ds = (Q_limit - Q) / L
// (Sauermann et al. 2001), and what it gains is taken from the site.
#pragma once
#include <span>

#include "core/boundary_flux.hpp"
#include "solver/drift/launch.hpp"
#include "solver/drift/params.hpp"
#include "solver/scene/scene.hpp"

namespace nivis::drift {

// One value a site.
struct SaltationInputs {
  std::span<const float> heading_x;
  std::span<const float> heading_y;
  std::span<const float> snow_depth_m;
  std::span<const float> eroding_kg_ms;         // the flux up to which the surface gives snow
  std::span<const float> carrying_kg_ms;        // the flux above which snow is dropped
  std::span<const float> settling_m;            // the way over which it is dropped
  std::span<const float> supply_kg_m2s;         // the fastest that the site can give
  std::span<const float> loose_kg_m2s;          // of that, what has just fallen and has no bonds
  std::span<const float> upwind_supply_kg_m2s;  // and the snowfield beyond a site on the edge
};

// Holds a reference to the scene.
class Saltation {
 public:
  // From beyond the scene, to a site on its upwind edge.
  struct Import {
    double kg_s = 0;
    float strength = 0;  // what the wind out there can carry, over what it can at the site
  };

  Saltation(const scene::Scene& scene, const Params& params);

  // `downwind` is the broad direction of the wind. Returns the kg/s that cross the scene's edges.
  Crossing solve(const SaltationInputs& inputs, Vec3 downwind);

  [[nodiscard]] float flux_kg_ms(Index site) const;
  [[nodiscard]] Import imported(Index site) const { return imports_[site]; }
  [[nodiscard]] std::span<const Launch> launches() const { return launches_; }
  // Negative for erosion. Over the scene it adds up to what crosses the edges, less the launches.
  [[nodiscard]] double deposit_kg_m2s(Index site) const;

 private:
  // Where a site's flux goes: along x and along y.
  struct Route {
    std::array<Index, 2> to;
    std::array<float, 2> width_m;
  };

  [[nodiscard]] Route route(const SaltationInputs& inputs, Index site) const;
  [[nodiscard]] float upwind_limit_kg_ms(std::span<const float> limit_kg_ms, Index edge,
                                         Index inward) const;
  [[nodiscard]] Import import_at(const SaltationInputs& inputs, Index site) const;
  bool sweep(const SaltationInputs& inputs, bool eastward, bool northward);
  bool update(const SaltationInputs& inputs, Index site);

  const scene::Scene& scene_;
  Params params_;
  Field<Route> routes_;
  Field<double> in_kg_s_;
  Field<double> out_kg_s_;
  Field<Import> imports_;
  Field<std::uint8_t> stale_;
  std::vector<Launch> launches_;
};

}  // namespace nivis::drift
