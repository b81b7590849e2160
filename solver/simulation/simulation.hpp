// The whole state of a run, and its time step.
#pragma once
#include <memory>
#include <span>
#include <vector>

#include "core/archive.hpp"
#include "core/memo.hpp"
#include "core/time.hpp"
#include "solver/flakes/crystal.hpp"
#include "solver/grid/air_flow.hpp"
#include "solver/scene/scene.hpp"
#include "solver/simulation/budget.hpp"
#include "solver/simulation/params.hpp"
#include "solver/simulation/stopwatch.hpp"
#include "weather/forcing.hpp"

namespace nivis::column {
class Columns;
}

namespace nivis::simulation {

// What a simulation of this layout needs at most. Allocates nothing of that size.
double estimate_memory_bytes(const scene::Layout& layout, const Params& params);

class Simulation {
 public:
  // Through `memo`, runs share their scene, its visibility and its bare winds. It changes no
  // result.
  Simulation(scene::Layout layout, weather::Forcing forcing, const Params& params, Time start,
             Duration step, const Memo& memo = {});
  ~Simulation();

  // Throws std::runtime_error, naming process, field, place and time, at a non-finite value.
  void step();

  // Saves the state, or restores it into a simulation made from the same arguments.
  void archive(Archive& archive);

  [[nodiscard]] Time time() const;
  [[nodiscard]] std::int64_t steps_taken() const;
  [[nodiscard]] const scene::Scene& scene() const;
  [[nodiscard]] const column::Columns& columns() const;
  // What is changed through this between steps is not booked, and shows in the budgets.
  [[nodiscard]] column::Columns& columns();
  [[nodiscard]] BudgetErrors budget_errors() const;
  [[nodiscard]] const Budget& budget() const;
  [[nodiscard]] Stores stores() const;
  [[nodiscard]] std::vector<ProcessTime> process_times() const;

  // Over the last step. From site_runoff_kg_m2s on, they are not restored, and wait for the next
  // step.
  [[nodiscard]] const weather::Conditions& conditions() const;
  [[nodiscard]] flakes::Flake flake() const;
  [[nodiscard]] double runoff_kg_m2s() const;  // mean over the counted columns
  [[nodiscard]] std::span<const float> site_runoff_kg_m2s() const;
  [[nodiscard]] std::span<const float> site_snowfall_kg_m2s() const;  // in the open
  [[nodiscard]] const AirFlow* air_flow() const;  // null where the wind is not resolved
  [[nodiscard]] float air_flow_scale_m_s() const;
  [[nodiscard]] Vec3 wind_m_s(Vec3 point_m) const;
  [[nodiscard]] float airborne_snow_kg_m3(Vec3 point_m) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace nivis::simulation
