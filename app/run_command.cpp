#include <CLI/CLI.hpp>
#include <iostream>
#include <memory>

#include "app/commands.hpp"
#include "app/run.hpp"
#include "app/sweep.hpp"
#include "io/writers/field_reference.hpp"
#include "solver/grid/threads.hpp"

namespace nivis::app {
namespace {

// What a run and a sweep both take.
struct Options : CommonOptions {
  std::filesystem::path file;
  bool resume = false;
  bool overwrite = false;

  [[nodiscard]] std::filesystem::path folder() const {
    return output.empty() ? "results" / file.stem() : output;
  }
  [[nodiscard]] io::Earlier earlier() const {
    if (resume) return io::Earlier::resume;
    return overwrite ? io::Earlier::overwrite : io::Earlier::refuse;
  }
};

void add_options(CLI::App& command, Options& options, const std::string& about_resume) {
  add_common_options(command, options);
  CLI::Option* resume = command.add_flag("--resume", options.resume, about_resume);
  command.add_flag("--overwrite", options.overwrite, "Replace the results in the folder")
      ->excludes(resume);
  command.footer("Without --output, the results go to results/NAME, after the file.");
}

}  // namespace

void add_run_command(CLI::App& program) {
  const auto options = std::make_shared<Options>();
  CLI::App& command = *program.add_subcommand("run", "Simulate a scenario");
  command.add_option("SCENARIO", options->file, "A scenario file (.toml)")->required();
  add_options(command, *options, "Go on from the folder's checkpoint, to the same or a later end");
  command.callback([options] {
    run_scenario({options->file, options->overrides, options->folder(), options->earlier()});
  });
}

void add_sweep_command(CLI::App& program) {
  const auto options = std::make_shared<Options>();
  CLI::App& command =
      *program.add_subcommand("sweep", "Run a scenario with many settings, alone or under mpirun");
  command.add_option("SWEEP", options->file, "A sweep file (.toml)")->required();
  add_options(command, *options, "Run only the members that have not finished");
  command.callback([options, &command] {
    const auto cores =
        command.count("--threads") > 0 ? std::optional(thread_count()) : std::nullopt;
    run_sweep({options->file, options->overrides, options->folder(), options->earlier(), cores});
  });
}

void add_fields_command(CLI::App& program) {
  program.add_subcommand("fields", "List every field that a run writes")->callback([] {
    std::cout << io::field_reference();
  });
}

}  // namespace nivis::app
