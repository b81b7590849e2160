#include "solver/simulation/fields.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <stdexcept>

#include "core/constants.hpp"
#include "solver/column/columns.hpp"
#include "solver/grid/loops.hpp"
#include "solver/simulation/simulation.hpp"

namespace nivis::simulation {
namespace {

using column::Columns;

template <auto value_at>
void each_site(const Simulation& simulation, Index first, std::span<float> values) {
  const Columns& columns = simulation.columns();
  for (Index n = 0; n < count_of(values); ++n) {
    values[n] = static_cast<float>(value_at(columns, first + n));
  }
}

template <auto value_at>
void each_lake_site(const Simulation& simulation, Index first, std::span<float> values) {
  const Columns& columns = simulation.columns();
  for (Index n = 0; n < count_of(values); ++n) {
    const bool on_lake = columns.scene().lake_of(first + n) != scene::none;
    values[n] = on_lake ? static_cast<float>(value_at(columns, first + n)) : 0;
  }
}

template <auto stored>
void copy_of(const Simulation& simulation, Index first, std::span<float> values) {
  const std::span<const float> all = (simulation.columns().*stored)();
  std::ranges::copy(all.subspan(first, values.size()), values.begin());
}

double load_kPa(const Columns& columns, Index site) {
  return kPa_per_mm * columns.snow_water_kg_m2()[site];
}
double wetness(const Columns& columns, Index site) { return columns.top_snow(site).wetness; }
double ground_wetness(const Columns& columns, Index site) { return columns.ground_wetness(site); }
double ice_m(const Columns& columns, Index site) { return columns.ice(site).total_m(); }
double black_ice_m(const Columns& columns, Index site) { return columns.ice(site).black_m; }
double white_ice_m(const Columns& columns, Index site) { return columns.ice(site).white_m; }
double frozen(const Columns& columns, Index site) { return columns.is_open_water(site) ? 0 : 1; }
double water_surface_C(const Columns& columns, Index site) {
  return columns.water_surface_temperature_K(site) - static_cast<float>(melting_point_K);
}

void surface_temperature_C(const Simulation& simulation, Index first, std::span<float> values) {
  copy_of<&Columns::surface_temperature_K>(simulation, first, values);
  for (float& value : values) value -= static_cast<float>(melting_point_K);
}

void runoff_mm_h(const Simulation& simulation, Index first, std::span<float> values) {
  std::copy_n(simulation.site_runoff_kg_m2s().begin() + first, values.size(), values.begin());
  for (float& value : values) value *= static_cast<float>(seconds_per_hour);
}

using enum Extent;
using enum Prominence;

constexpr std::array fields{
    SiteField{{"snow_depth_m", "snow_depth", "m", "Snow depth", "surface_snow_thickness"},
              everywhere,
              raster,
              copy_of<&Columns::snow_depth_m>},
    SiteField{
        {"swe_mm", "swe", "mm", "Snow water equivalent", "lwe_thickness_of_surface_snow_amount"},
        everywhere,
        raster,
        copy_of<&Columns::snow_water_kg_m2>},
    SiteField{{"surface_temperature_C", "surface_temperature", "degC", "Surface temperature",
               "surface_temperature"},
              everywhere,
              area_mean,
              surface_temperature_C},
    SiteField{
        {"runoff_mm_h", "runoff", "mm h-1", "Water leaving the snow's base or the bare surface"},
        everywhere,
        map,
        runoff_mm_h},
    SiteField{{"ice_thickness_m", "ice_thickness", "m", "Lake ice, black plus white",
               "floating_ice_thickness"},
              lakes,
              raster,
              each_lake_site<ice_m>},
    SiteField{{"ice_fraction", "ice_fraction", "1", "Frozen share of the lake's area"},
              lakes,
              area_mean,
              each_lake_site<frozen>},
    SiteField{{"water_surface_temperature_C", "water_surface_temperature", "degC",
               "Temperature of the uppermost water"},
              lakes,
              area_mean,
              each_lake_site<water_surface_C>},
    SiteField{{"black_ice_m", "black_ice", "m", "Black ice: frozen lake water"},
              lakes,
              map,
              each_lake_site<black_ice_m>},
    SiteField{{"white_ice_m", "white_ice", "m", "White ice: frozen slush"},
              lakes,
              map,
              each_lake_site<white_ice_m>},
    SiteField{{"load_kPa", "load", "kPa", "Snow load"}, everywhere, map, each_site<load_kPa>},
    SiteField{{"snow_wetness", "snow_wetness", "1", "Liquid share of the top snow's mass"},
              everywhere,
              map,
              each_site<wetness>},
    SiteField{{"ground_wetness", "ground_wetness", "1",
               "Share of the topsoil's pores filled by water or ice"},
              everywhere,
              map,
              each_site<ground_wetness>},
    SiteField{{"albedo", "albedo", "1", "Albedo", "surface_albedo"},
              everywhere,
              map,
              copy_of<&Columns::albedo>},
};

}  // namespace

std::span<const SiteField> site_fields() { return fields; }

Index site_field_index(std::string_view name) {
  const auto found = std::ranges::find_if(
      fields, [&](const SiteField& field) { return field.quantity.name == name; });
  if (found == fields.end()) throw std::logic_error("no field " + std::string(name));
  return static_cast<Index>(found - fields.begin());
}

void read_sites(const Simulation& simulation, Prominence least, SiteValues& values) {
  const scene::Scene& scene = simulation.scene();
  values.resize(fields.size());
  for (Index f = 0; f < count_of(fields); ++f) {
    if (fields[f].prominence <= least) values[f].resize(scene.site_count());
  }
  for_each_range(scene.site_count(), loop_block, [&](Index begin, Index end) {
    for (Index f = 0; f < count_of(fields); ++f) {
      if (fields[f].prominence > least || !fields[f].exists_in(scene.layout)) continue;
      fields[f].read(simulation, begin, std::span(values[f]).subspan(begin, end - begin));
    }
  });
}

Index shown_site(const scene::Scene& scene, Extent extent, Index column) {
  if (scene.layout.counted[column] == 0) return scene::none;
  if (extent == everywhere) return scene.top_site[column];
  return scene.lake_of(column) == scene::none ? scene::none : column;
}

double mean_over(std::span<const Index> sites, std::span<const float> site_values) {
  const double sum = sum_of(count_of(sites), [site = sites.data(), values = site_values.data()](
                                                 Index n) { return double{values[site[n]]}; });
  return sites.empty() ? 0 : sum / static_cast<double>(sites.size());
}

Field<float> map_of(const scene::Scene& scene, Extent extent, std::span<const float> site_values) {
  Field<float> values(scene.column_count(), std::numeric_limits<float>::quiet_NaN());
  for (Index column = 0; column < scene.column_count(); ++column) {
    const Index site = shown_site(scene, extent, column);
    if (site != scene::none) values[column] = site_values[site];
  }
  return values;
}

}  // namespace nivis::simulation
