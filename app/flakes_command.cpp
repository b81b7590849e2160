#include <CLI/CLI.hpp>
#include <memory>

#include "app/commands.hpp"
#include "app/flakes_film.hpp"
#include "app/number_range.hpp"

namespace nivis::app {
void add_flakes_command(CLI::App& program) {
  const auto options = std::make_shared<FlakeOptions>();
  CLI::App* command = program.add_subcommand("flakes", "Write falling flakes, frame by frame");
  command->option_defaults()->always_capture_default();
  command->add_option("--frames", options->frames, "Number of frames")->check(within(1, 1e5));
  command->add_option("--fps", options->frames_per_s, "Frames a second")->check(within(1, 1000));
  command
      ->add_option("--parcels", options->parcels, "Points in the box, if it holds as many flakes")
      ->check(within(100, 2e7));
  command->option_defaults()->always_capture_default(false);
  command->add_option("SCENARIO", options->scenario, "A scenario file (.toml)")->required();
  command->add_option("--at", options->at, "The moment (default: that of the heaviest snowfall)");
  command
      ->add_option("--centre-m", options->centre_m, "X,Y of the box, in the terrain's coordinates")
      ->expected(2)
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(within(-1e8, 1e8));
  command
      ->add_option("--size-m", options->size_m,
                   "X,Y,Z of the box; Z is above its highest ground and snow")
      ->expected(3)
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(within(0.5, 2000));
  command
      ->add_option("--band", options->bands,
                   "Add a wind between two heights: BOTTOM_M,TOP_M,SPEED_M_S,FROM_DEG")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(within(-360, 1e4));
  command->add_option("--formats", options->formats, "Of ply, vtp and webp (default: all)")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->transform(CLI::IsMember({"ply", "vtp", "webp"}, CLI::ignore_case));
  add_common_options(*command, options->common);
  command->callback([options] { film_flakes(*options); });
}

}  // namespace nivis::app
