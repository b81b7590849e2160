#include "io/catalyst/session.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>

#include <csignal>

#include "core/error.hpp"
#include "core/log.hpp"
#include "io/catalyst/child.hpp"
#include "io/catalyst/publication.hpp"
#include "io/readers/own_files.hpp"
#include "io/writers/file_lock.hpp"

namespace nivis::io::catalyst {
namespace {

namespace fs = std::filesystem;

fs::path find_plugin() {
  fs::path plugin = beside_program(NIVIS_PLUGIN_FROM_PROGRAM);
  if (fs::exists(plugin)) return plugin;
  throw InputError(fmt::format(
      "output.catalyst needs ParaView, and this nivis was built without it: {} is missing.\n"
      "scripts/run installs ParaView and builds that, and the package nivis-catalyst holds it.\nOr "
      "delete output.catalyst.",
      plugin.string()));
}

std::array<int, 2> socket_pair() {
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
  return ends;
}

// Makes a folder, and returns those that were not there, innermost first.
std::vector<fs::path> make_folders(const fs::path& folder) {
  std::vector<fs::path> made;
  std::error_code error;
  for (fs::path path = folder; !fs::exists(path, error) && !error; path = path.parent_path()) {
    made.push_back(path);
  }
  make_output_folder(folder);
  return made;
}

}  // namespace

class Session::Plugin {
 public:
  enum class Answer { ready, ended, given_up };

  Plugin(const scene::Scene& scene, std::optional<double> voxel_m) : publication(scene, voxel_m) {}

  void start(const CatalystOptions& options, const fs::path& folder) {
    const fs::path pipelines = beside_program(NIVIS_PIPELINES_FROM_PROGRAM);
    const auto [near_end, far_end] = socket_pair();
    socket_.emplace(near_end);
    const Descriptor passed(far_end);
    // An absolute path replaces what stands before it.
    const std::vector<std::string> words{find_plugin(), pipelines / options.script, pipelines,
                                         options.live};
    child_.emplace(words, folder, std::vector<int>{publication.descriptor(), passed}, SIGKILL);
  }

  void go_on() { send(*socket_, "", 1, MSG_NOSIGNAL); }
  void ask_to_end() { shutdown(*socket_, SHUT_WR); }
  std::string how_it_ended() { return child_->wait(); }

  Answer await(const std::function<bool()>& stopping) {
    constexpr int glance_ms = 200;
    constexpr int glances_before_note = 100;
    int glances_of_grace = 15;
    pollfd watched{*socket_, POLLIN, 0};
    for (int glances = 1; poll(&watched, 1, glance_ms) <= 0; ++glances) {
      if (stopping() && --glances_of_grace == 0) return Answer::given_up;
      if (glances == glances_before_note) note("waiting for ParaView, which is busy or paused");
    }
    char byte = 0;
    return recv(*socket_, &byte, 1, 0) == 1 ? Answer::ready : Answer::ended;
  }

  Publication publication;

 private:
  std::optional<Descriptor> socket_;
  std::optional<Child> child_;
};

Session::Session(const Scenario& scenario, const simulation::Simulation& simulation,
                 std::function<bool()> stopping)
    : scenario_(scenario), simulation_(simulation), stopping_(std::move(stopping)) {}

Session::~Session() = default;

void Session::start(const fs::path& run_folder) {
  if (!scenario_.output.catalyst) return;
  const fs::path folder = fs::absolute(run_folder / "catalyst");
  const std::vector<fs::path> made = make_folders(folder);
  try {
    load(folder);
  } catch (const InputError&) {
    std::error_code not_empty;
    for (const fs::path& path : made) fs::remove(path, not_empty);
    throw;
  }
}

void Session::load(const fs::path& folder) {
  const CatalystOptions& options = *scenario_.output.catalyst;
  clock_.start();
  plugin_ = std::make_unique<Plugin>(simulation_.scene(), scenario_.output.voxel_m);
  publish({});
  clock_.lap("catalyst");
  plugin_->start(options, folder);
  const bool ready = plugin_->await([] { return false; }) == Plugin::Answer::ready;
  clock_.lap("paraview");
  if (ready) return;
  const std::string ending = plugin_->how_it_ended();
  throw InputError(
      fmt::format("output.catalyst: the pipeline {} {} at its start; its own message is above.\n"
                  "Mend that, or delete output.catalyst.",
                  options.script.string(), ending.empty() ? "quit" : ending));
}

void Session::publish(const simulation::Frame& latest) {
  const std::vector<Time>& times = scenario_.output.catalyst->times;
  const auto number = std::ranges::upper_bound(times, simulation_.time()) - times.begin();
  plugin_->publication.update(simulation_, latest, number, scenario_.start);
}

void Session::hand_over_if_due(const simulation::Frame& latest) {
  if (!plugin_) return;
  const bool due = std::ranges::binary_search(scenario_.output.catalyst->times, simulation_.time());
  if (!due || !await_pipeline()) return;
  publish(latest);
  plugin_->go_on();
  in_hand_ = simulation_.time();
  clock_.lap("catalyst");
}

bool Session::await_pipeline() {
  clock_.start();
  const Plugin::Answer answer = in_hand_ ? plugin_->await(stopping_) : Plugin::Answer::ready;
  clock_.lap("paraview");
  if (answer == Plugin::Answer::ready) return true;
  if (answer == Plugin::Answer::ended) {
    const std::string ending = plugin_->how_it_ended();
    warn(fmt::format("the Catalyst pipeline {} at {}. The run goes on without it.",
                     ending.empty() ? "quit" : ending, to_iso8601(*in_hand_)));
  }
  plugin_.reset();
  return false;
}

void Session::finish() {
  if (!plugin_ || !await_pipeline()) return;
  plugin_->ask_to_end();
  if (plugin_->await(stopping_) == Plugin::Answer::ended) {
    const std::string ending = plugin_->how_it_ended();
    if (!ending.empty()) warn(fmt::format("the Catalyst pipeline {} at its end", ending));
  }
  plugin_.reset();
  clock_.lap("paraview");
}

}  // namespace nivis::io::catalyst
