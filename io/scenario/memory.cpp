#include "io/scenario/memory.hpp"

#include <cpl_vsi.h>
#include <fmt/core.h>

#include <fstream>

namespace nivis::io {

double available_memory_bytes() {
  // GDAL knows the machine, the limit on the address space, and control groups of version 1.
  auto bytes = static_cast<double>(CPLGetUsablePhysicalRAM());
  const auto limit_by = [&](const std::filesystem::path& file) {
    if (double limit = 0; std::ifstream(file) >> limit) bytes = std::min(bytes, limit);
  };
  // In version 2, every group above the process's own may set a limit.
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    std::filesystem::path group = "/sys/fs/cgroup";
    limit_by(group / "memory.max");
    for (const auto& part : std::filesystem::path(line.substr(4)))
      limit_by((group /= part) / "memory.max");
  }
  return bytes;
}

// getrusage would also count what the program that started this one held.
double peak_memory_bytes() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != "VmHWM:";) continue;
  double kibibytes = 0;
  status >> kibibytes;
  return 1024 * kibibytes;
}

void require_memory(double bytes, const std::string& what, const Section& section,
                    const std::string& key, const std::string& fix) {
  const double available = available_memory_bytes();
  if (bytes <= available) return;
  section.fail(
      key, fmt::format("gives {}: that needs about {:.1f} GB of memory, and there is {:.1f} GB. {}",
                       what, bytes / 1e9, available / 1e9, fix));
}

}  // namespace nivis::io
