// The greatest snow loads on each roof, per horizontal area.
#pragma once
#include "core/archive.hpp"
#include "core/time.hpp"
#include "solver/simulation/fields.hpp"

namespace nivis::simulation {

// A connected surface of one object under the open sky, so no indoor floor.
struct Roof {
  Index object = 0;
  std::vector<Index> sites;
};

// By object, and then by falling area. Surfaces level with the ground are left out.
std::vector<Roof> find_roofs(const scene::Scene& scene);

struct RoofLoad {
  double mean_kPa = 0;  // over the roof, when that was greatest
  Time mean_time;
  double peak_kPa = 0;  // on any one site
  Time peak_time;
  std::int64_t peak_site = 0;
};

class RoofLoads {
 public:
  RoofLoads(const scene::Scene& scene, Time start);

  // After each step.
  void add(Time time, const SiteValues& sites);
  void archive(Archive& archive);

  [[nodiscard]] const std::vector<Roof>& roofs() const { return roofs_; }
  [[nodiscard]] const std::vector<RoofLoad>& loads() const { return loads_; }
  // The greatest median over the dry ground that is under open sky. A mean would count the drifts
  // and what slid off the roofs.
  [[nodiscard]] double ground_kPa() const { return ground_kPa_; }

 private:
  Index swe_field_ = site_field_index("swe_mm");
  std::vector<Roof> roofs_;
  std::vector<Index> open_ground_;  // in any order
  std::vector<RoofLoad> loads_;
  double ground_kPa_ = 0;
};

}  // namespace nivis::simulation
