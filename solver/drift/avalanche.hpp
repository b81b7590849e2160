// Brings every site back under the critical slope (Feldman and O'Brien 2002). All unstable sites
// shed at once, from the same surface, so the result shows no order of visiting; only they and the
// sites round them are looked at again. Snow carries its mass and its heat. It has no momentum, so
// it stops at the foot of a slope and does not run out across the flat.
#pragma once
#include <vector>

#include "core/archive.hpp"
#include "core/boundary_flux.hpp"
#include "solver/column/columns.hpp"
#include "solver/drift/sluffs.hpp"

namespace nivis::drift {

// Holds a reference to the scene.
class Avalanches {
 public:
  Avalanches(const scene::Scene& scene, const AvalancheParams& params);

  // Returns what slid out of the scene.
  [[nodiscard]] BoundaryFlux step(column::Columns& columns);

  void archive(Archive& archive) {
    archive.keep("avalanches/rested_m", rested_m_);
    sluffs_.archive(archive);
  }

 private:
  struct Release {
    Index site;
    Slide slide;
    column::Parcel snow;
  };

  template <class SiteAt>
  [[nodiscard]] std::vector<Release> find_unstable(Index count, const SiteAt& site_at) const;
  void run_sluffs(column::Columns& columns, BoundaryFlux& flux);
  [[nodiscard]] column::Parcel packed(column::Parcel snow) const;
  void forget_suspects();
  void release(Release& released, column::Columns& columns);
  void deliver(Release& released, const column::Columns& columns, BoundaryFlux& flux);
  void receive(Index site, const column::Parcel& snow);
  void look_again(Index site);

  const scene::Scene& scene_;
  double debris_density_kg_m3_;
  Stability stability_;
  Sluffs sluffs_;
  // The sites that have each site as a neighbour.
  Field<Index> first_arrival_;
  Field<Index> arrivals_;

  Field<float> rested_m_;         // each depth after the last step
  Field<double> depth_m_;         // loose snow included
  Field<column::Parcel> loose_;   // on the move, and not yet laid on the pack
  std::vector<Index> receivers_;  // may repeat a site
  std::vector<Index> suspects_;
  Field<std::uint8_t> is_suspect_;
};

}  // namespace nivis::drift
