// Where parcels come from: air that holds the snowfall's even concentration, in the box at the
// start and outside it ever after.
#pragma once
#include <vector>

#include "solver/flakes/air_box.hpp"
#include "solver/flakes/crystal.hpp"
#include "solver/flakes/obstacles.hpp"

namespace nivis::flakes {

// Holds references to the air and the obstacles. Its parcels have no ids yet.
class Inflow {
 public:
  struct Snow {
    scene::Bounds box;
    AirView air;
    Flake flake;
    double snowfall_kg_m2s = 0;
    double parcels = 0;
  };
  Inflow(const Snow& snow, const Params& params, const Obstacles& obstacles);

  [[nodiscard]] double parcel_kg() const { return parcel_kg_; }
  [[nodiscard]] std::vector<Parcel> fill() const;
  [[nodiscard]] std::vector<Parcel> entering(std::uint32_t step, float dt_s) const;

 private:
  // A piece of the box's surface, or of its volume: corner + a share of each side.
  struct Patch {
    Vec3 corner_m;
    Vec3 sides_m;
    Vec3 inward{};
    float fastest_m_s = 0;  // that any parcel enters it
    float trials_per_s = 0;
  };
  class Dice;

  [[nodiscard]] std::vector<Patch> divide(Vec3 corner_m, Vec3 sides_m) const;
  void add_side(Vec3 inward);
  [[nodiscard]] Parcel draw(const Patch& patch, Dice& dice) const;
  [[nodiscard]] std::vector<Parcel> collect(const std::vector<Patch>& patches, std::uint32_t step,
                                            const auto& expected, const auto& accept) const;

  Snow snow_;
  Params params_;
  const Obstacles& obstacles_;
  double parcel_kg_ = 0;
  float parcels_per_m3_ = 0;
  std::vector<Patch> sides_;
};

}  // namespace nivis::flakes
