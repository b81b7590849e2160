// The steady, neutral wind over a scene: one flow for each direction, solved when first needed,
// and again from its last solution when snow has changed the shape of the scene.
#pragma once
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "core/archive.hpp"
#include "core/memo.hpp"
#include "solver/grid/air_flow.hpp"
#include "solver/scene/scene.hpp"
#include "solver/wind/anemometer.hpp"
#include "solver/wind/params.hpp"

namespace nivis::wind {

// The work done since the object was made.
struct Effort {
  int cold_solves = 0;
  int warm_solves = 0;
  int unsettled_solves = 0;  // each was averaged, and a warning given
  int stirred_solves = 0;    // each settled only with added mixing, and a warning was given
  int steps = 0;             // on the finest grid
};

class Wind {
 public:
  // The scene must outlive it. Nothing is solved yet. Flows over the bare scene go through `memo`.
  Wind(const scene::Scene& scene, const Params& params, const Anemometer& anemometer,
       Memo memo = {});
  ~Wind();

  // The flow from the nearest of the library's directions (where the wind comes from, clockwise
  // from +y), over snow this deep on each site. Calm air is any flow times zero. The sites
  // always have their winter roughness, so snow that comes and goes costs no solve.
  std::shared_ptr<const AirFlow> flow(double direction_deg, std::span<const float> snow_depth_m);

  // `outlook` gives the station's directions to come, soonest first. Their flows over the bare
  // scene are then solved side by side, which keeps threads busier than one solve does. No flow
  // changes.
  void foresee(std::function<std::vector<double>()> outlook);

  // Where the approaching wind comes from when the station reads this direction.
  double approaching_deg(double station_deg, std::span<const float> snow_depth_m);

  // The flow from exactly this direction over the bare scene. It does not enter the library.
  std::shared_ptr<const AirFlow> solve(double direction_deg);

  // What to multiply a flow by: the station's speed, unless a measured inflow fixes it.
  [[nodiscard]] double speed_scale_m_s(double station_speed_m_s) const;

  // True inside the scene and its padding.
  [[nodiscard]] bool covers(double x_m, double y_m) const;

  [[nodiscard]] const Effort& effort() const;

  void archive(Archive& archive);

  // The most that a solve and a full library need. Allocates no grid.
  static std::size_t memory_bytes(const scene::Layout& layout, const Params& params);

 private:
  struct Library;
  std::unique_ptr<Library> library_;
};

}  // namespace nivis::wind
