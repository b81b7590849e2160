#include "app/sweep.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "app/run.hpp"
#include "app/run_progress.hpp"
#include "app/run_signals.hpp"
#include "app/sweep_checks.hpp"
#include "app/sweep_processes.hpp"
#include "app/sweep_tickets.hpp"
#include "core/log.hpp"
#include "io/readers/weather_reader.hpp"
#include "io/scenario/memory.hpp"
#include "io/sweep/results.hpp"
#include "io/sweep/shared_work.hpp"
#include "io/writers/files.hpp"
#include "io/writers/summary.hpp"
#include "solver/grid/threads.hpp"

namespace nivis::app {
namespace {

namespace fs = std::filesystem;
using Status = io::MemberResult::Status;

void send_output_to(const fs::path& log) {
  fs::create_directories(log.parent_path());
  if (std::freopen(log.c_str(), "a", stdout) == nullptr)
    throw io::write_error(log, std::strerror(errno));
  dup2(STDOUT_FILENO, STDERR_FILENO);
}

// One rank's part of the sweep. Rank 0 also checks the input, and writes the results.
class Sweep {
 public:
  Sweep(const SweepRequest& request, Tickets& tickets)
      : tickets_(tickets),
        cores_(request.cores.value_or(tickets.ranks() > 1 ? 1 : thread_count())),
        plan_(request.file, request.overrides),
        folder_(request.folder) {
    set_thread_count(1);  // until a member has its own process
    const Example example = [&] {
      const Silence on_other_ranks(tickets.rank() > 0);
      return load_example(plan_, weather_);
    }();
    fitting_ = static_cast<int>(std::clamp<double>(
        io::available_memory_bytes() / example.scenario.memory_bytes, 1, cores_));
    if (tickets.rank() > 0) return;
    objective_ = objective_column(plan_, example.scenario);
    folder_.require_outside(plan_.scenario());
    if (folder_.claim(request.earlier)) require_same_sweep(folder_, plan_, example);
    save_sweep_identity(folder_, plan_, example);
  }

  // Members side by side are quicker than threads within one, so threads only fill spare cores.
  void run_members() {
    int member = tickets_.take();
    const int share = tickets_.ranks() > 1 ? plan_.size() / tickets_.ranks() : unfinished_count();
    const int at_once = std::clamp(share, 1, fitting_);
    Processes processes;
    for (; member < plan_.size() && !stop_requested(); member = tickets_.take()) {
      if (has_finished(member)) continue;
      processes.start(member, [&] { run_member(member, cores_ / at_once); });
      if (processes.running() == at_once) book(processes.wait());
    }
    while (processes.running() > 0) book(processes.wait());
  }

  void write_results() {
    const io::SweepResults results(plan_, folder_, objective_);
    const int pending = results.count(Status::pending);
    const int failed = results.count(Status::failed);
    if (pending == 0) folder_.remove_shared_work();
    results.write_table();
    results.write_report();
    write_best(results);
    print(results);
    if (pending > 0) {
      throw std::runtime_error(fmt::format(
          "{} of {} members have not finished. Repeat the command with --resume to go on.", pending,
          plan_.size()));
    }
    if (failed > 0) {
      throw std::runtime_error(
          fmt::format("{} of {} members failed. {} says why, and --resume tries them again.",
                      failed, plan_.size(), folder_.table().string()));
    }
    if (!objective_.empty() && !results.best()) {
      throw std::runtime_error(fmt::format(
          "no member has {}. Check that it was observed within the run, or choose another "
          "objective and repeat the command with --resume.",
          objective_));
    }
  }

 private:
  [[nodiscard]] bool has_finished(int member) const {
    return io::read_member_result(folder_.result(member)).status == Status::finished;
  }

  // Counts no further than matters for sharing out the cores.
  [[nodiscard]] int unfinished_count() const {
    int count = 0;
    for (int member = plan_.size() - 1; member >= 0 && count < cores_; --member) {
      count += has_finished(member) ? 0 : 1;
    }
    return count;
  }

  // In the member's own process.
  void run_member(int member, int threads) {
    send_output_to(folder_.log(member));
    fs::remove(folder_.result(member));
    set_thread_count(threads);
    const fs::path run = folder_.run(member);
    const fs::path checkpoint = run / io::checkpoint_name;
    if (fs::exists(checkpoint) || io::read_status(run / "summary.json") != "finished") {
      run_scenario({plan_.scenario(), plan_.run_overrides(member), run, io::Earlier::resume,
                    io::shared_work_in(folder_.shared_work()), &weather_});
    }
    fs::remove(checkpoint);  // the largest file, and nothing resumes from it now
    io::write_member_result(folder_.result(member), io::digest_run(run));
  }

  void book(const Processes::Ended& ended) const {
    const std::string name = fmt::format("member {} of {} ({})", ended.member + 1, plan_.size(),
                                         plan_.describe(ended.member));
    if (has_finished(ended.member))
      return note(fmt::format("{} took {}", name, duration_text(ended.seconds)));
    if (stop_requested()) return note(name + " was stopped");
    warn(fmt::format("{} failed: {}", name, ended.error));
    try {
      io::write_member_result(folder_.result(ended.member),
                              {Status::failed, ended.error, {}, {}, {}});
    } catch (const std::exception& error) {
      warn(error.what());  // the other members may have more luck
    }
  }

  void write_best(const io::SweepResults& results) {
    if (!results.best()) return static_cast<void>(fs::remove(folder_.best()));
    const Silence notes_were_given(true);
    const io::Scenario best =
        io::load_scenario(plan_.scenario(), plan_.overrides(*results.best()), &weather_);
    io::write_text(folder_.best(), fmt::format("# Member {}, the best of its sweep.\n{}",
                                               *results.best() + 1, best.resolved_toml));
  }

  void print(const io::SweepResults& results) const {
    fmt::print("{}: {} of {} members finished\n", plan_.file().stem().string(),
               results.count(Status::finished), plan_.size());
    for (const std::vector<io::Cell>& row : results.spread().rows) {
      const auto& name = std::get<std::string>(row[0]);
      if (name != objective_ && name != "max.swe_mm" && name != "max.ice_thickness_m" &&
          name != "max.roof_load_kPa")
        continue;
      fmt::print("  spread    {}: {:.4g} to {:.4g}, median {:.4g}\n", name,
                 std::get<double>(row[1]), std::get<double>(row[5]), std::get<double>(row[3]));
    }
    if (results.best()) fmt::print("  best      {}\n", results.best_text());
    fmt::print("  results   {} (open report.html first)\n", folder_.path().string());
  }

  Tickets& tickets_;
  int cores_;
  io::SweepPlan plan_;
  io::SweepFolder folder_;
  io::LastWeather weather_;
  int fitting_ = 1;  // members that the cores and the memory allow at once
  std::string objective_;
};

}  // namespace

void run_sweep(const SweepRequest& request) {
  Tickets tickets;
  std::optional<Sweep> sweep;
  try {
    sweep.emplace(request, tickets);
  } catch (const InputError&) {
    if (tickets.rank() == 0) throw;
    // Rank 0 reports bad input, unless only this rank's machine lacks a file.
    if (tickets.take() == Tickets::none) return;
    throw;
  }
  stop_gently_on_signals();
  sweep->run_members();
  tickets.finish();
  if (tickets.rank() == 0) sweep->write_results();
}

}  // namespace nivis::app
