#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <memory>

#include "app/commands.hpp"
#include "app/flakes_film.hpp"

namespace nivis::app {
namespace {

// CLI11's own range lets "nan" through.
CLI::Validator between(double least, double most) {
  return {
      [=](const std::string& text) {
        double value = 0;
        const bool good = CLI::detail::lexical_cast(text, value) && value >= least && value <= most;
        return good ? "" : fmt::format("give a number from {} to {}, not {}", least, most, text);
      },
      ""};
}

}  // namespace

void add_flakes_command(CLI::App& program) {
  const auto options = std::make_shared<FlakeOptions>();
  CLI::App* command = program.add_subcommand("flakes", "Write falling flakes, frame by frame");
  command->option_defaults()->always_capture_default();
  command->add_option("--frames", options->frames, "Number of frames")->check(between(1, 1e5));
  command->add_option("--fps", options->frames_per_s, "Frames a second")->check(between(1, 1000));
  command
      ->add_option("--parcels", options->parcels, "Points in the box, if it holds as many flakes")
      ->check(between(100, 2e7));
  command->option_defaults()->always_capture_default(false);
  command->add_option("scenario", options->scenario, "The scenario")->required();
  command->add_option("--at", options->at, "The moment (default: that of the heaviest snowfall)");
  command
      ->add_option("--centre-m", options->centre_m, "X,Y of the box, in the terrain's coordinates")
      ->expected(2)
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(between(-1e8, 1e8));
  command
      ->add_option("--size-m", options->size_m,
                   "X,Y,Z of the box; Z is above its highest ground and snow")
      ->expected(3)
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(between(0.5, 2000));
  command
      ->add_option("--band", options->bands,
                   "Add a wind between two heights: BOTTOM_M,TOP_M,SPEED_M_S,FROM_DEG")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(between(-360, 1e4));
  command->add_option("--formats", options->formats, "Of ply, vtp and webp (default: all)")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->transform(CLI::IsMember({"ply", "vtp", "webp"}, CLI::ignore_case));
  add_common_options(*command, options->common);
  command->callback([options] { film_flakes(*options); });
}

}  // namespace nivis::app
