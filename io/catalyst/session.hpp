// A Catalyst pipeline beside a run. The plug-in is a process of its own, so that no script, driver
// or viewer can crash the run or change its results, and it works while the run goes on.
#pragma once
#include <functional>
#include <memory>

#include "io/scenario/scenario.hpp"
#include "solver/simulation/frame.hpp"
#include "solver/simulation/simulation.hpp"

namespace nivis::io::catalyst {

class Session {
 public:
  // Does nothing if the scenario names no pipeline. Once `stopping` says so, it no longer waits
  // for one that is paused or stuck.
  Session(const Scenario& scenario, const simulation::Simulation& simulation,
          std::function<bool()> stopping);
  ~Session();

  // Loads the pipeline, which writes to `catalyst` in the run's folder. Throws InputError.
  void start(const std::filesystem::path& run_folder);

  // Waits for the pipeline to finish with the last state, then gives it the present one. A
  // pipeline that has failed is warned of and dropped. If `latest` is of the present, its volumes
  // are not sampled again.
  void hand_over_if_due(const simulation::Frame& latest);

  // Lets the pipeline do its last work.
  void finish();

  // Of the run's own time: handing over, and waiting for ParaView.
  [[nodiscard]] const std::vector<simulation::ProcessTime>& times() const { return clock_.times(); }

 private:
  class Plugin;

  void publish(const simulation::Frame& latest);
  void load(const std::filesystem::path& folder);
  bool await_pipeline();

  const Scenario& scenario_;
  const simulation::Simulation& simulation_;
  std::function<bool()> stopping_;
  std::unique_ptr<Plugin> plugin_;
  simulation::Stopwatch clock_;
  std::optional<Time> in_hand_;  // of the state that the pipeline is working on
};

}  // namespace nivis::io::catalyst
