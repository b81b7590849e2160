// The files that are built and installed with the program.
#pragma once
#include <filesystem>

namespace nivis::io {

// The build tree is laid out as an installation is (cmake/layout.cmake).
inline std::filesystem::path beside_program(const std::filesystem::path& relative) {
  return (std::filesystem::read_symlink("/proc/self/exe").parent_path() / relative)
      .lexically_normal();
}

}  // namespace nivis::io
