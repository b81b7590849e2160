#include "io/readers/projection.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "core/constants.hpp"
#include "core/error.hpp"
#include "io/readers/gdal.hpp"
#include "io/readers/text.hpp"

namespace nivis::io {
namespace {

std::string local_crs(MapPoint longitude_latitude) {
  const bool on_globe =
      std::abs(longitude_latitude[0]) <= 360 && std::abs(longitude_latitude[1]) <= 90;
  if (!on_globe) {
    throw InputError(
        fmt::format("The point {}, {} is not a longitude and a latitude. Check its crs.",
                    longitude_latitude[0], longitude_latitude[1]));
  }
  return *parse_crs(fmt::format("+proj=tmerc +lon_0={:.7f} +lat_0={:.7f} +datum=WGS84 +units=m",
                                longitude_latitude[0], longitude_latitude[1]));
}

// Where steps of one map unit east and north lead, in true metres east and north.
std::array<MapPoint, 2> unit_steps(const std::string& crs, MapPoint at) {
  constexpr double step = 100;
  constexpr double earth_radius_m = 6'378'137;
  const auto points = reprojected({at, {at[0] + step, at[1]}, {at[0], at[1] + step}}, crs,
                                  longitude_latitude_crs());
  // The ellipsoid's two radii of curvature.
  constexpr double eccentricity_squared = 0.00669438;
  const double latitude = radians_per_degree * points[0][1];
  const double w2 = 1 - eccentricity_squared * std::sin(latitude) * std::sin(latitude);
  const double east_m = earth_radius_m / std::sqrt(w2) * std::cos(latitude) * radians_per_degree;
  const double north_m =
      earth_radius_m * (1 - eccentricity_squared) / std::pow(w2, 1.5) * radians_per_degree;
  const auto to = [&](MapPoint point) {
    return MapPoint{std::remainder(point[0] - points[0][0], 360) * east_m / step,
                    (point[1] - points[0][1]) * north_m / step};
  };
  return {to(points[1]), to(points[2])};
}

}  // namespace

MapBox box_round(const std::vector<MapPoint>& points) {
  const auto [west, east] = std::ranges::minmax(points, {}, [](MapPoint p) { return p[0]; });
  const auto [south, north] = std::ranges::minmax(points, {}, [](MapPoint p) { return p[1]; });
  return {west[0], south[1], east[0], north[1]};
}

std::optional<std::string> parse_crs(const std::string& text) {
  OGRSpatialReference reference = reference_of("");
  const std::string definition = parse_number(text) ? "EPSG:" + text : std::string(trimmed(text));
  if (reference.SetFromUserInput(definition.c_str(),
                                 OGRSpatialReference::SET_FROM_USER_INPUT_LIMITATIONS_get()) !=
      OGRERR_NONE) {
    return {};
  }
  std::string wkt = wkt_of(&reference);
  return wkt.empty() ? std::nullopt : std::optional(wkt);
}

const std::string& longitude_latitude_crs() {
  static const std::string wkt = *parse_crs("EPSG:4326");
  return wkt;
}

std::optional<int> epsg_of(const std::string& crs) {
  if (crs.empty()) return {};
  OGRSpatialReference reference = reference_of(crs);
  reference.StripVertical();
  if (reference.GetAuthorityCode(nullptr) == nullptr) {
    if (OGRSpatialReference* match = reference.FindBestMatch(70)) {
      reference = *match;
      match->Release();
    }
  }
  const char* code = reference.GetAuthorityCode(nullptr);
  const auto number = parse_number(code == nullptr ? "" : code);
  return number ? std::optional(static_cast<int>(*number)) : std::nullopt;
}

bool is_in_degrees(const std::string& crs) { return reference_of(crs).IsGeographic() != 0; }

bool is_in_feet(const std::string& crs) {
  const OGRSpatialReference reference = reference_of(crs);
  return reference.IsProjected() != 0 && std::abs(reference.GetLinearUnits() - 0.3048) < 1e-3;
}

std::vector<MapPoint> reprojected(std::vector<MapPoint> points, const std::string& from,
                                  const std::string& to) {
  if (from.empty() || to.empty() || from == to) return points;
  const OGRSpatialReference source = reference_of(from);
  const OGRSpatialReference target = reference_of(to);
  const std::unique_ptr<OGRCoordinateTransformation> transformation(
      OGRCreateCoordinateTransformation(&source, &target));
  for (MapPoint& point : points) {
    const MapPoint given = point;
    // GDAL wraps Web Mercator round the globe a turn at a time, for ever if the point is far
    // enough.
    const bool is_earthly = std::abs(point[0]) + std::abs(point[1]) < 1e9;
    if (!is_earthly || !transformation ||
        transformation->Transform(1, point.data(), &point[1]) == 0) {
      throw InputError(
          fmt::format("The point {}, {} of {} has no place in {}. Check its crs, and that east "
                      "comes before north.",
                      given[0], given[1], source.GetName(), target.GetName()));
    }
  }
  return points;
}

MapPoint reprojected(MapPoint point, const std::string& from, const std::string& to) {
  return reprojected(std::vector<MapPoint>{point}, from, to)[0];
}

MapBox reprojected(const MapBox& box, const std::string& from, const std::string& to) {
  const auto [x, y] = box.centre();
  // The middles of the sides, so that a box that is slightly turned or tapered keeps its size.
  return box_round(
      reprojected({{box.west, y}, {box.east, y}, {x, box.south}, {x, box.north}}, from, to));
}

std::string metric_crs(const std::string& crs, MapPoint centre) {
  if (crs.empty()) return crs;
  const MapPoint on_globe = reprojected(centre, crs, longitude_latitude_crs());
  if (is_in_degrees(crs)) return local_crs(on_globe);
  std::string metric = crs;
  if (OGRSpatialReference reference = reference_of(crs); reference.GetLinearUnits() != 1) {
    reference.StripVertical();
    reference.SetLinearUnitsAndUpdateParameters(SRS_UL_METER, 1);
    metric = wkt_of(&reference);
  }
  const auto [east, north] = unit_steps(metric, reprojected(centre, crs, metric));
  const auto is_metre = [](MapPoint step) {
    return std::abs(std::hypot(step[0], step[1]) - 1) < 0.01;
  };
  const bool right_handed = east[0] * north[1] > east[1] * north[0];
  return is_metre(east) && is_metre(north) && right_handed ? metric : local_crs(on_globe);
}

double grid_north_deg(const std::string& crs, MapPoint point) {
  if (crs.empty()) return 0;
  const MapPoint north = unit_steps(crs, point)[1];
  return std::atan2(north[0], north[1]) / radians_per_degree;
}

}  // namespace nivis::io
