#include <CLI/CLI.hpp>
#include <iostream>
#include <memory>

#include "app/commands.hpp"
#include "app/inspect.hpp"
#include "io/scenario/reference.hpp"

namespace nivis::app {

void add_inspect_command(CLI::App& program) {
  struct Options {
    CommonOptions common;
    std::filesystem::path file;
    bool json = false;
    bool csv = false;
  };
  const auto options = std::make_shared<Options>();
  CLI::App* command = program.add_subcommand(
      "inspect", "Show what is understood of a scenario, a weather record, a terrain or a mesh");
  command->add_option("FILE", options->file, "The file")->required();
  auto* json = command->add_flag("--json", options->json, "Print it as JSON");
  command->add_flag("--csv", options->csv, "Print the weather in our column names, in UTC")
      ->excludes(json);
  add_common_options(*command, options->common);
  command->get_option("--output")->description("Has no effect: the findings are printed");
  command->callback([options] {
    if (options->csv) {
      print_weather_csv(options->file, options->common.overrides);
    } else {
      print_findings(options->file, options->common.overrides, options->json);
    }
  });
}

void add_parameters_command(CLI::App& program) {
  program.add_subcommand("parameters", "List every parameter with its default, range and source")
      ->callback([] { std::cout << io::parameter_reference(); });
}

}  // namespace nivis::app
