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
  const auto print = [](const std::string& name, const Agreement& found) {
    fmt::print("{}: r {:.3f}, ratio of means {:.3f}, rms difference {:.3f}\n", name,
               found.correlation, found.mean_ratio, found.rms);
  };
  for (const auto& [name, boxes] : scenes) {
    for (const double wind_m_s : {1, 2, 3, 6}) {
      print(fmt::format("{}, {} m/s", name, wind_m_s), compare_landings(boxes, wind_m_s));
    }
    // A quarter of the wind and of the fall speed, 1.24 m/s, keep the paths of the air and the
    // flakes' glide. The way that a flake needs to follow the wind goes with their product.
    print(fmt::format("{}, as at 6 m/s with 1/16 of the inertia", name),
          compare_landings(boxes, 6.0 / 4, 1.24 / 4));
  }
}
