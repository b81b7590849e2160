// What a run publishes about its sites. Each field is declared once, in fields.cpp; the writers
// and the reference page loop over those declarations.
#pragma once
#include <span>
#include <string_view>
#include <vector>

#include "core/constants.hpp"
#include "solver/scene/scene.hpp"

namespace nivis::simulation {

class Simulation;

// The load of a millimetre of water.
inline constexpr double kPa_per_mm = gravity_m_s2 / 1000;

struct Quantity {
  std::string_view name;  // with its unit: of a column or variable
  std::string_view stem;  // without: of a file or VDB grid
  std::string_view unit;  // as UDUNITS spells it
  std::string_view meaning;
  std::string_view standard_name = {};  // in the CF conventions
};

enum class Extent { everywhere, lakes };

// Every field is a map in fields.h5 and is given for probes. An area_mean is in series.csv too, and
// a raster is also written as GeoTIFF.
enum class Prominence { raster, area_mean, map };

struct SiteField {
  Quantity quantity;
  Extent extent;
  Prominence prominence;
  // The present values of sites first, first + 1...
  void (*read)(const Simulation& simulation, Index first, std::span<float> values);

  [[nodiscard]] float at(const Simulation& simulation, Index site) const {
    float value = 0;
    read(simulation, site, {&value, 1});
    return value;
  }
  [[nodiscard]] bool exists_in(const scene::Layout& layout) const {
    return extent == Extent::everywhere || !layout.lakes.empty();
  }
};

std::span<const SiteField> site_fields();

// The place in site_fields() of a field that must exist.
Index site_field_index(std::string_view name);

// For each of site_fields(), one value a site.
using SiteValues = std::vector<Field<float>>;

// Reads the fields that the scene has, down to the `least` prominent.
void read_sites(const Simulation& simulation, Prominence least, SiteValues& values);

// The site that maps and means show for a column: its top one, or for a lake's field the lake.
// None where the column is not counted or the field has no meaning.
Index shown_site(const scene::Scene& scene, Extent extent, Index column);

// Zero over no sites.
double mean_over(std::span<const Index> sites, std::span<const float> site_values);

// From one value a site to one a column, with NaN where no site is shown.
Field<float> map_of(const scene::Scene& scene, Extent extent, std::span<const float> site_values);

}  // namespace nivis::simulation
