// Debian 12's GDAL does this translation only inside its own netCDF writer.
#include "io/writers/grid_mapping.hpp"

#include <ogr_spatialref.h>

#include <cmath>
#include <string_view>

namespace nivis::io {
namespace {

struct Parameter {
  const char* in_wkt;
  const char* in_cf;
};

struct Projection {
  const char* name;
  std::vector<Parameter> parameters;
};

std::map<std::string_view, Projection> projections_by_wkt_name() {
  constexpr auto latitude = "latitude_of_projection_origin";
  constexpr auto longitude = "longitude_of_projection_origin";
  constexpr auto meridian = "longitude_of_central_meridian";
  constexpr auto parallel = "standard_parallel";
  constexpr auto scale = "scale_factor_at_projection_origin";
  const Projection oblique_mercator{"oblique_mercator",
                                    {{SRS_PP_LATITUDE_OF_CENTER, latitude},
                                     {SRS_PP_LONGITUDE_OF_CENTER, longitude},
                                     {SRS_PP_AZIMUTH, "azimuth_of_central_line"},
                                     {SRS_PP_SCALE_FACTOR, scale}}};
  return {{SRS_PT_TRANSVERSE_MERCATOR,
           {"transverse_mercator",
            {{SRS_PP_LATITUDE_OF_ORIGIN, latitude},
             {SRS_PP_CENTRAL_MERIDIAN, meridian},
             {SRS_PP_SCALE_FACTOR, "scale_factor_at_central_meridian"}}}},
          {SRS_PT_HOTINE_OBLIQUE_MERCATOR_AZIMUTH_CENTER, oblique_mercator},
          {SRS_PT_LAMBERT_CONFORMAL_CONIC_2SP,
           {"lambert_conformal_conic",
            {{SRS_PP_LATITUDE_OF_ORIGIN, latitude},
             {SRS_PP_CENTRAL_MERIDIAN, meridian},
             {SRS_PP_STANDARD_PARALLEL_1, parallel},
             {SRS_PP_STANDARD_PARALLEL_2, parallel}}}},
          {SRS_PT_ALBERS_CONIC_EQUAL_AREA,
           {"albers_conical_equal_area",
            {{SRS_PP_LATITUDE_OF_CENTER, latitude},
             {SRS_PP_LONGITUDE_OF_CENTER, meridian},
             {SRS_PP_STANDARD_PARALLEL_1, parallel},
             {SRS_PP_STANDARD_PARALLEL_2, parallel}}}},
          {SRS_PT_LAMBERT_AZIMUTHAL_EQUAL_AREA,
           {"lambert_azimuthal_equal_area",
            {{SRS_PP_LATITUDE_OF_CENTER, latitude}, {SRS_PP_LONGITUDE_OF_CENTER, longitude}}}},
          {SRS_PT_POLAR_STEREOGRAPHIC,
           {"polar_stereographic",
            {{SRS_PP_LATITUDE_OF_ORIGIN, parallel},
             {SRS_PP_CENTRAL_MERIDIAN, "straight_vertical_longitude_from_pole"}}}}};
}

// CF wants the pole, and either the parallel of true scale or the scale at the pole.
void complete_polar(GridMapping& mapping, const OGRSpatialReference& crs) {
  const double parallel_deg = mapping.parameters["standard_parallel"].front();
  mapping.parameters["latitude_of_projection_origin"] = {std::copysign(90.0, parallel_deg)};
  if (std::abs(parallel_deg) < 90) return;
  mapping.parameters.erase("standard_parallel");
  mapping.parameters["scale_factor_at_projection_origin"] = {
      crs.GetNormProjParm(SRS_PP_SCALE_FACTOR, 1)};
}

}  // namespace

GridMapping grid_mapping_of(const std::string& crs_wkt) {
  const OGRSpatialReference crs(crs_wkt.c_str());
  const char* method = crs.GetAttrValue("PROJECTION");
  const auto projections = projections_by_wkt_name();
  const auto found = projections.find(method == nullptr ? "" : method);
  if (found == projections.end()) return {};

  GridMapping mapping{found->second.name,
                      {{"semi_major_axis", {crs.GetSemiMajor()}},
                       {"inverse_flattening", {crs.GetInvFlattening()}},
                       {"longitude_of_prime_meridian", {crs.GetPrimeMeridian()}},
                       {"false_easting", {crs.GetNormProjParm(SRS_PP_FALSE_EASTING)}},
                       {"false_northing", {crs.GetNormProjParm(SRS_PP_FALSE_NORTHING)}}}};
  for (const Parameter& parameter : found->second.parameters) {
    mapping.parameters[parameter.in_cf].push_back(crs.GetNormProjParm(parameter.in_wkt));
  }
  if (found->first == SRS_PT_POLAR_STEREOGRAPHIC) complete_polar(mapping, crs);
  return mapping;
}

}  // namespace nivis::io
