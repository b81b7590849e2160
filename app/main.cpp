#include <CLI/CLI.hpp>
#include <cstdio>
#include <exception>
#include <string>

#include "app/commands.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "solver/grid/threads.hpp"

namespace nivis::app {

void add_threads_option(CLI::App& command) {
  command.add_option_function<int>("--threads", set_thread_count, "Threads (default: all cores)")
      ->check(CLI::Range(1, 4096));
}

void add_common_options(CLI::App& command, CommonOptions& options) {
  command.add_option("--output", options.output, "Where to write the results");
  command.add_option("--set", options.overrides, "Override a scenario key: table.key=value")
      ->allow_extra_args(false);
  add_threads_option(command);
}

namespace {

constexpr int exit_failed = 1;
constexpr int exit_bad_input = 2;

int run_program(int argc, char** argv) {
  CLI::App program("nivis puts a winter on a terrain or a 3D scene.", "nivis");
  program.set_version_flag("--version", "nivis " NIVIS_VERSION);
  program.require_subcommand(1);
  add_run_command(program);
  add_sweep_command(program);
  add_inspect_command(program);
  add_init_command(program);
  add_wind_command(program);
  add_cover_command(program);
  add_flakes_command(program);
  add_parameters_command(program);
  add_fields_command(program);
  try {
    program.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return program.exit(error) == 0 ? 0 : exit_bad_input;
  }
  return 0;
}

}  // namespace
}  // namespace nivis::app

int main(int argc, char** argv) {
  using namespace nivis;
  try {
    return app::run_program(argc, argv);
  } catch (const InputError& error) {
    note(std::string("error: ") + error.what());
    return app::exit_bad_input;
  } catch (const std::exception& error) {
    std::fflush(stdout);  // so that a log shows the results, and then what went wrong
    note(std::string("error: ") + error.what());
    return app::exit_failed;
  }
}
