#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <fstream>
#include <memory>

#include "app/commands.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "io/scenario/draft.hpp"

namespace nivis::app {
namespace {

namespace fs = std::filesystem;

struct InitOptions {
  CommonOptions common;
  std::vector<fs::path> files;
};

void init(const InitOptions& options) {
  fs::path target = options.common.output;
  if (!target.empty() && target.extension() != ".toml") target /= "scenario.toml";
  if (fs::exists(target))
    throw InputError(target.string() + ": the file exists. Give another --output, or delete it.");
  const fs::path folder = target.empty() ? target : fs::absolute(target).parent_path();
  const io::Draft draft = io::draft_scenario(options.files, options.common.overrides, folder);
  if (target.empty()) {
    fmt::print("{}", draft.toml);
  } else {
    fs::create_directories(folder);
    if (!(std::ofstream(target) << draft.toml << std::flush))
      throw std::runtime_error("Cannot write " + target.string());
    note("Wrote " + target.string());
  }
  if (!draft.needed.empty())
    note(fmt::format("Fill in the lines marked NEEDED: {}.", fmt::join(draft.needed, ", ")));
}

}  // namespace

void add_init_command(CLI::App& program) {
  const auto options = std::make_shared<InitOptions>();
  CLI::App* command = program.add_subcommand("init", "Write a commented scenario for these files");
  command
      ->add_option("FILE", options->files, "Weather, terrain, meshes, lake tables and observations")
      ->required();
  add_common_options(*command, options->common);
  command->get_option("--output")->description("A new .toml file or a folder (default: print it)");
  command->callback([options] { init(*options); });
}

}  // namespace nivis::app
