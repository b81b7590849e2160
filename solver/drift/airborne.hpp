// The steady concentration c of snow in the air over the scene:
//   div((u - w z) c - K grad c) = -psi c
// in flux form, since a semi-Lagrangian scalar loses mass. w is the fall speed, K the eddy
// viscosity and psi the rate of sublimation. Air crosses the scene in seconds, so c has no history.
#pragma once
#include <functional>
#include <span>

#include "core/boundary_flux.hpp"
#include "solver/drift/contacts.hpp"
#include "solver/drift/launch.hpp"
#include "solver/grid/plan_grid.hpp"

namespace nivis::drift {

// A site's exchange with the air over it, upward: min(w (saturation - c), supply).
struct Lifting {
  std::span<const float> saturation_kg_m3;
  std::span<const float> supply_kg_m2s;
  std::span<const Launch> launches;
};

class Airborne {
 public:
  explicit Airborne(const PlanGrid& scene_grid) : scene_grid_(scene_grid) {}

  // Snow that comes from above with c = 1, and stays wherever it lands.
  void solve_falling(Carriage carriage);

  // Snow that the sites give and take back. Fills in each site's net gain, and returns the kg/s
  // that enter with the wind or are lost to it and to sublimation. With the launches, the two add
  // up exactly.
  Crossing solve_lifted(Carriage carriage, const Lifting& lifting,
                        std::span<double> deposit_kg_m2s);

  // Of the last solve.
  [[nodiscard]] float at_site(Index site) const;
  [[nodiscard]] float at_point(Vec3 point_m) const;

 private:
  // What the sites of one contact give to their cell and take from it.
  struct Exchange {
    SweptSystem::Slot slot;
    float own;  // the cell's terms without its sites
    float source;
    float saturation_kg_m3;
  };

  void assemble(bool lands, float guess);
  void open_exchanges(std::span<const Contact> contacts, const Lifting& lifting);
  void exchange(std::span<const Contact> contacts, const Lifting& lifting);
  [[nodiscard]] float wanted_kg_m2s(const Exchange& exchange) const;
  double release(std::span<const Launch> launches);
  void relax(const std::function<void()>& before_each_sweep);
  [[nodiscard]] double loss_kg_s() const;
  [[nodiscard]] SweptSystem::Slot slot_of(Index air_cell) const;

  PlanGrid scene_grid_;
  Carriage carriage_;
  Reach x_;
  Reach y_;
  SweptSystem system_;
  Contacts contacts_;
  std::vector<Exchange> exchanges_;
  Field<float> loss_m3_s_;     // of each cell, out of the scene and to vapour; by j, k and i
  Field<double> inflow_kg_s_;  // of each row
};

}  // namespace nivis::drift
