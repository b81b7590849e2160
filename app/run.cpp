#include "app/run.hpp"

#include <fmt/core.h>

#include "app/run_frames.hpp"
#include "app/run_identity.hpp"
#include "app/run_progress.hpp"
#include "app/run_record.hpp"
#include "app/run_results.hpp"
#include "app/run_signals.hpp"
#include "core/log.hpp"
#include "io/catalyst/session.hpp"
#include "io/report/report.hpp"
#include "io/scenario/memory.hpp"
#include "io/writers/checkpoint.hpp"
#include "io/writers/files.hpp"
#include "solver/grid/threads.hpp"

namespace nivis::app {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point then) {
  return std::chrono::duration<double>(Clock::now() - then).count();
}

void check_budgets(const simulation::Simulation& simulation) {
  const auto check = [&](std::string_view budget, double error, double limit) {
    if (error <= limit) return;
    throw std::runtime_error(fmt::format(
        "the {} budget does not close at {}: its error is {:.2g}, and may be {:g} at most.\n"
        "This is a fault in nivis. The results so far are kept, but do not rely on them.",
        budget, to_iso8601(simulation.time()), error, limit));
  };
  const simulation::BudgetErrors errors = simulation.budget_errors();
  check("water", errors.water, water_budget_limit);
  check("energy", errors.energy, energy_budget_limit);
}

class Run {
 public:
  explicit Run(const RunRequest& request)
      : scenario_(io::load_scenario(request.scenario, request.overrides, request.last_weather)),
        folder_(request.folder, request.earlier),
        identity_(scenario_),
        simulation_(std::move(scenario_.layout), scenario_.forcing, scenario_.params,
                    scenario_.start, scenario_.step, request.shared_work),
        record_(scenario_, simulation_, folder_),
        frames_(scenario_, simulation_.scene(), folder_) {
    if (folder_.resumes()) {
      io::load_checkpoint(folder_.checkpoint(), [&](Archive& archive) { keep(archive); });
      note(fmt::format("resuming from {}", to_iso8601(simulation_.time())));
    }
    catalyst_.start(folder_.path());
    folder_.claim(count_of(frames_.times()));
    io::write_text(folder_ / "scenario.toml", scenario_.resolved_toml);
  }

  void go() {
    stop_gently_on_signals();
    try {
      advance_to_end();
    } catch (const std::exception&) {
      salvage();
      throw;
    }
    save_checkpoint();
    if (simulation_.time() < scenario_.end) {
      write_results("interrupted");
      catalyst_.finish();
      throw std::runtime_error(
          fmt::format("interrupted at {}. Repeat the command with --resume to go on from there.",
                      to_iso8601(simulation_.time())));
    }
    write_results("finished");
    catalyst_.finish();
  }

 private:
  void advance_to_end() {
    Progress progress(simulation_.time(), scenario_.end);
    Clock::time_point saved = Clock::now();
    while (simulation_.time() < scenario_.end && !stop_requested()) {
      simulation_.step();
      output_time_.start();
      identity_.add_weather(simulation_.conditions());
      record_.add_step();
      write_frame_if_due();
      output_time_.lap("output");
      catalyst_.hand_over_if_due(frames_.latest());
      if (seconds_since(saved) >= scenario_.output.checkpoint_every_s) {
        check_budgets(simulation_);
        save_checkpoint();
        saved = Clock::now();
      }
      progress.show(simulation_.time());
    }
    check_budgets(simulation_);
  }

  void write_frame_if_due() {
    if (!std::ranges::binary_search(scenario_.output.frame_times, simulation_.time())) return;
    if (!scenario_.output.formats.empty()) frames_.write(simulation_);
    record_.series_file.flush();
  }

  void keep(Archive& archive) {
    identity_.archive(archive);  // first, so that nothing is restored into another scene
    simulation_.archive(archive);
    record_.archive(archive);
    frames_.archive(archive);
  }

  void save_checkpoint() {
    output_time_.start();
    frames_.wait();
    io::save_checkpoint(folder_.checkpoint(), [&](Archive& archive) { keep(archive); });
    output_time_.lap("checkpoint");
  }

  // The failure that stopped the run is the one to report, whatever happens here.
  void salvage() {
    try {
      record_.series_file.flush();
      write_results("failed");
    } catch (const std::exception& error) {
      warn(error.what());
    }
  }

  void write_results(const std::string& status) {
    const bool finished = status == "finished";
    output_time_.start();
    const simulation::Seasons seasons = record_.season.seasons();
    frames_.join(seasons);
    write_tables(folder_, simulation_.scene(), record_);
    output_time_.lap("output");
    if (finished) frames_.write_preview();
    output_time_.lap("preview");
    const io::Summary summary = summarise(status);
    io::write_text(folder_ / "summary.json", io::to_json(summary));
    if (!finished) return;
    if (wants_format(scenario_, "report")) write_report(summary, seasons);
    print_results(folder_, simulation_.scene(), record_, summary);
  }

  void write_report(const io::Summary& summary, const simulation::Seasons& seasons) const {
    const scene::Scene& scene = simulation_.scene();
    io::write_report(folder_.path(),
                     {summary, simulation_, record_.trace, seasons, frames_.selection(),
                      frames_.times(), scenario_.assumptions, scenario_.resolved_toml,
                      io::ice_dates_table(scene, record_.season.ice_dates()),
                      io::loads_table(scene, record_.loads)});
  }

  [[nodiscard]] io::Summary summarise(const std::string& status) const {
    std::vector<simulation::ProcessTime> seconds{{"total", seconds_since(began_)}};
    for (const auto& times :
         {simulation_.process_times(), output_time_.times(), catalyst_.times()}) {
      seconds.insert(seconds.end(), times.begin(), times.end());
    }
    return {.scenario = scenario_.name,
            .status = status,
            .start = scenario_.start,
            .reached = simulation_.time(),
            .steps = simulation_.steps_taken(),
            .sites = simulation_.scene().site_count(),
            .voxels = simulation::thermal_voxel_count(simulation_),
            .frames = count_of(frames_.times()),
            .threads = thread_count(),
            .seconds = seconds,
            .peak_memory_MB = io::peak_memory_bytes() / 1e6,
            .budget_errors = simulation_.budget_errors(),
            .scores = record_.scores()};
  }

  Clock::time_point began_ = Clock::now();
  simulation::Stopwatch output_time_;
  io::Scenario scenario_;  // its layout moves into the simulation
  io::RunFolder folder_;
  Identity identity_;
  simulation::Simulation simulation_;
  Record record_;
  FrameWriter frames_;
  io::catalyst::Session catalyst_{scenario_, simulation_, [] { return stop_requested(); }};
};

}  // namespace

void run_scenario(const RunRequest& request) { Run(request).go(); }

}  // namespace nivis::app
