#include "solver/wind/solver.hpp"

#include <fmt/format.h>

#include "core/log.hpp"
#include "solver/wind/steady.hpp"

namespace nivis::wind {

void Solver::solve_cold(Stepper& stepper, const Domain& domain, Snow snow, double direction_deg,
                        double tolerance) {
  start_from_coarser(stepper, domain, shaper_.coarser_domains(snow), inflow(domain, direction_deg),
                     tolerance);
  run(stepper, domain, direction_deg, tolerance, effort_.cold_solves);
}

void Solver::solve_warm(Stepper& stepper, const Domain& domain, double direction_deg,
                        double tolerance) {
  run(stepper, domain, direction_deg, tolerance, effort_.warm_solves);
}

void Solver::warn_once(const std::string& message) {
  const std::scoped_lock lock(mutex_);
  if (warnings_.insert(message).second) warn(message);
}

void Solver::run(Stepper& stepper, const Domain& domain, double direction_deg, double tolerance,
                 int& solves) {
  const Outcome outcome = settle(stepper, domain, tolerance);
  const std::scoped_lock lock(mutex_);
  ++solves;
  effort_.steps += outcome.steps;
  if (!outcome.settled) {
    ++effort_.unsettled_solves;
    warn(
        fmt::format("The wind from {:.0f} degrees did not settle, with {:.0f} times the usual "
                    "sideways mixing: in places it still moves by {:.1f} % of the "
                    "approaching wind. Its mean is used.",
                    direction_deg, outcome.stirring, 100 * outcome.change));
  } else if (outcome.stirring > 1) {
    ++effort_.stirred_solves;
    warn_once(
        fmt::format("The wind from {:.0f} degrees settled only with {:.0f} times the usual "
                    "sideways mixing, which smooths its wakes and speed-ups.",
                    direction_deg, outcome.stirring));
  }
}

}  // namespace nivis::wind
