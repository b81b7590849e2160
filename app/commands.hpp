// Each command adds its options and its action to the command line.
#pragma once
#include <filesystem>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace nivis::app {

struct CommonOptions {
  std::filesystem::path output;
  std::vector<std::string> overrides;  // table.key=value
};

// It takes effect by itself.
void add_threads_option(CLI::App& command);

// --output and --set, into `options`; and --threads.
void add_common_options(CLI::App& command, CommonOptions& options);

void add_run_command(CLI::App& program);
void add_sweep_command(CLI::App& program);
void add_fields_command(CLI::App& program);
void add_inspect_command(CLI::App& program);
void add_init_command(CLI::App& program);
void add_parameters_command(CLI::App& program);
void add_wind_command(CLI::App& program);
void add_cover_command(CLI::App& program);
void add_flakes_command(CLI::App& program);

}  // namespace nivis::app
