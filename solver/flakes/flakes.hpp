// Snow falling through a box of the scene, parcel by parcel. Outside the box the air holds the even
// concentration of the snowfall, and parcels enter wherever that air does.
// Not here: snow that the wind lifts, sublimation, and any effect on the run's snow.
#pragma once
#include <memory>
#include <span>
#include <vector>

#include "solver/flakes/air_box.hpp"
#include "solver/flakes/crystal.hpp"
#include "solver/flakes/inflow.hpp"
#include "solver/flakes/obstacles.hpp"

namespace nivis::flakes {

// Since the start. Released is the sum of the other three.
struct Budget {
  double released_kg = 0;
  double landed_kg = 0;
  double airborne_kg = 0;
  double gone_kg = 0;  // out of the box
};

struct Setting {
  scene::Bounds box;
  scene::TriangleMesh solids;  // ground, objects and the snow on them
  std::function<LocalAir(Vec3)> air_at;
  float air_cell_m = 1;  // the finest detail in that
  Flake flake;
  double snowfall_kg_m2s = 0;
  double parcels = 1e5;  // in the box, were it all air; fewer if there are fewer flakes
};

// Holds a reference to the scene.
class Flakes {
 public:
  // The open air is full from the start. Wakes and shelters take some seconds to settle.
  Flakes(const scene::Scene& scene, const Params& params, const Setting& setting);

  // Adds one parcel, in the box. It is given an id.
  void release(Parcel parcel);
  void advance(double duration_s);

  [[nodiscard]] std::vector<Parcel> parcels() const;
  [[nodiscard]] double time_s() const { return time_s_; }
  [[nodiscard]] double parcel_kg() const { return inflow_.parcel_kg(); }  // of a whole one
  [[nodiscard]] double landed_kg(Index site) const { return parcel_kg() * landed_[site]; }
  [[nodiscard]] Budget budget() const;
  [[nodiscard]] double longest_step_s() const;

 private:
  struct Landing {
    Index site;
    float share;
  };
  // What a step did to one batch.
  struct Outcome {
    std::vector<Landing> landings;
    std::vector<Parcel> parts;
    double gone = 0;
  };

  void step(float dt_s);
  [[nodiscard]] Outcome step_batch(Batch& batch, float dt_s) const;
  [[nodiscard]] bool stays_airborne(Parcel& parcel, float dt_s, Outcome& outcome) const;
  void store(const Parcel& parcel);
  void join_thin_batches();

  Params params_;
  scene::Bounds box_;
  AirBox air_;
  Obstacles obstacles_;
  Inflow inflow_;
  std::vector<std::unique_ptr<Batch>> batches_;
  double time_s_ = 0;
  std::uint32_t steps_ = 0;
  std::uint32_t next_id_ = 0;

  // In whole parcels, which add up exactly.
  double released_ = 0;
  double gone_ = 0;
  Field<double> landed_;
};

}  // namespace nivis::flakes
