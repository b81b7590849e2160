// Settles the wind from one direction, and keeps account of the work and of what would not settle.
#pragma once
#include <mutex>
#include <set>
#include <string>

#include "solver/wind/shape.hpp"
#include "solver/wind/stepper.hpp"
#include "solver/wind/wind.hpp"

namespace nivis::wind {

// Holds references to the shaper and the parameters. Several directions may be solved at once.
class Solver {
 public:
  Solver(const Shaper& shaper, const Params& params, double sensor_height_m)
      : shaper_(shaper), params_(params), sensor_height_m_(sensor_height_m) {}

  [[nodiscard]] Inflow inflow(const Domain& domain, double direction_deg) const {
    return {params_, domain.roughness_m, sensor_height_m_, direction_deg};
  }

  // From the solutions on coarser grids over the same snow.
  void solve_cold(Stepper& stepper, const Domain& domain, Snow snow, double direction_deg,
                  double tolerance);
  // From the air that the stepper holds.
  void solve_warm(Stepper& stepper, const Domain& domain, double direction_deg, double tolerance);

  // A run solves each direction many times.
  void warn_once(const std::string& message);

  [[nodiscard]] const Effort& effort() const { return effort_; }

 private:
  void run(Stepper& stepper, const Domain& domain, double direction_deg, double tolerance,
           int& solves);

  const Shaper& shaper_;
  const Params& params_;
  double sensor_height_m_;
  std::recursive_mutex mutex_;
  Effort effort_;
  std::set<std::string> warnings_;
};

}  // namespace nivis::wind
