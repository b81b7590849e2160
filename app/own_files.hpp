// The files that are built and installed with the program.
#pragma once
#include <filesystem>
#include <string_view>

namespace nivis::app {

// In lib/nivis, beside the bin folder that the program runs from.
inline std::filesystem::path private_file(std::string_view name) {
  const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe");
  return program.parent_path().parent_path() / "lib" / "nivis" / name;
}

}  // namespace nivis::app
