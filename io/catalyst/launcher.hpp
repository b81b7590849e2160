#pragma once
#include <unistd.h>

#include <cstdlib>
#include <string>
#include <vector>

namespace nivis::io::catalyst {

// Removes what mpirun or srun put into the environment. A rank joins its job only once, so the MPI
// that ParaView starts must not try as well.
inline void forget_launcher() {
  std::vector<std::string> names;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (text.starts_with("OMPI_") || text.starts_with("PMI") || text.starts_with("SLURM_")) {
      names.emplace_back(text.substr(0, text.find('=')));
    }
  }
  for (const std::string& name : names) unsetenv(name.c_str());
}

}  // namespace nivis::io::catalyst
