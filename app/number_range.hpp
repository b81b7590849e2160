#pragma once
#include <fmt/core.h>

#include <CLI/CLI.hpp>

namespace nivis::app {

// Checks an option. CLI11's own range lets NaN through.
inline CLI::Validator within(double least, double most) {
  const std::string range = fmt::format("{} to {}", least, most);
  return {[=](const std::string& text) {
            double value = 0;
            const bool good =
                CLI::detail::lexical_cast(text, value) && value >= least && value <= most;
            return good ? std::string() : fmt::format("give a number from {}, not {}", range, text);
          },
          "[" + range + "]"};
}

}  // namespace nivis::app
