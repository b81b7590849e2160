// Where parcels land, against where the drift process puts falling snow.
#include <fmt/core.h>

#include "tests/flakes/storm.hpp"

int main() {
  using namespace nivis;
  using namespace nivis::flakes;
  const std::vector<std::pair<const char*, std::vector<scene::Bounds>>> scenes{
      {"raised block", {raised_block}},
      {"block with wide eaves", {{{-3, -1, 0}, {-1, 1, 2.5}}, {{-5, -3, 2.5}, {1, 3, 3}}}},
      {"solid block", {solid_block}}};
  for (const auto& [name, boxes] : scenes) {
    for (const double wind_m_s : {1, 2, 3, 6}) {
      const Agreement found = compare_landings(boxes, wind_m_s);
      fmt::print("{}, {} m/s: r {:.3f}, ratio of means {:.3f}, rms difference {:.3f}\n", name,
                 wind_m_s, found.correlation, found.mean_ratio, found.rms);
    }
  }
}
