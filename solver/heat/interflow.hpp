// Water in the soil creeps downhill, and from wet columns to drier ones, along each skin layer.
//
// In a soil whose conductivity K falls exponentially with suction (Gardner 1958), Darcy's flux
// along a slope is K sin(slope) - L grad K, with L the capillary length.
#pragma once
#include "solver/column/state.hpp"

namespace nivis::heat {

class Interflow {
 public:
  Interflow(const scene::Scene& scene, const column::State& state);

  void step(float dt_s, column::State& state) const;

  // What a column sends to a neighbour, over its K and the layer's thickness. Zero at the scene's
  // edge, and where either of the two is sealed or under a lake.
  struct Links {
    Field<float> on_per_m;    // from each column to the next along the axis
    Field<float> back_per_m;  // and from that one to it
  };

 private:
  Index nx_;
  float interval_s_;
  Links east_;
  Links north_;
  Field<float> all_ways_per_m_;
  bool has_links_ = false;
};

}  // namespace nivis::heat
