#include <algorithm>
#include <map>

#include "app/inspect_json.hpp"
#include "app/output_size.hpp"
#include "core/constants.hpp"
#include "io/readers/stamps.hpp"

namespace nivis::app {
namespace {

Json weather_of(const io::Scenario& scenario) {
  const auto step_s = static_cast<double>(scenario.step.count());
  double rain_mm = 0;
  double snow_mm = 0;
  // Sums over the steps.
  double air_C = 0;
  double speed_m_s = 0;
  double shortwave_W_m2 = 0;
  double longwave_W_m2 = 0;
  for (Time time = scenario.start; time < scenario.end; time += scenario.step) {
    const auto [air, sun, wind_m_s, direction_deg] = scenario.forcing.over(time, scenario.step);
    rain_mm += air.rainfall_kg_m2s * step_s;
    snow_mm += air.snowfall_kg_m2s * step_s;
    air_C += air.temperature_K - melting_point_K;
    speed_m_s += wind_m_s;
    shortwave_W_m2 += sun.direct_normal_W_m2 * sun.to_sun.z + sun.diffuse_W_m2;
    longwave_W_m2 += air.longwave_W_m2;
  }
  const auto mean = [&](double sum) {
    return rounded(sum * step_s / static_cast<double>((scenario.end - scenario.start).count()));
  };
  return {{"station_elevation_m", rounded(scenario.forcing.station().elevation_m, 1)},
          {"mean_air_temperature_C", mean(air_C)},
          {"mean_wind_m_s", mean(speed_m_s)},
          {"mean_shortwave_W_m2", mean(shortwave_W_m2)},
          {"mean_longwave_W_m2", mean(longwave_W_m2)},
          {"total_precipitation_mm", rounded(rain_mm + snow_mm)},
          {"total_rainfall_mm", rounded(rain_mm)},
          {"total_snowfall_mm", rounded(snow_mm)}};
}

Json output_of(const io::Scenario& scenario) {
  Json by_format;
  double total_MB = 0;
  for (const auto& [format, bytes] : estimate_output_bytes(scenario)) {
    by_format[format] = rounded(bytes / 1e6, 1);
    total_MB += bytes / 1e6;
  }
  return {{"output_MB", rounded(total_MB, 1)}, {"output_by_format_MB", by_format}};
}

Json lakes_of(const scene::Layout& layout) {
  Json lakes = Json::array();
  for (const scene::Lake& lake : layout.lakes) {
    std::vector<double> depths_m;
    for (std::size_t c = 0; c < layout.lake.size(); ++c) {
      if (layout.lake[c] == std::ssize(lakes)) depths_m.push_back(layout.water_depth_m[c]);
    }
    lakes.push_back({{"name", lake.name},
                     {"columns", depths_m.size()},
                     {"level_m", rounded(lake.level_m)},
                     {"area_m2", rounded(static_cast<double>(depths_m.size()) *
                                         layout.terrain.grid.cell_area_m2())},
                     {"mean_depth_m", rounded(mean_of(depths_m))},
                     {"max_depth_m", rounded(std::ranges::max(depths_m))},
                     {"start_surface_temperature_C",
                      rounded(lake.start_profile.front().temperature_K - melting_point_K)}});
  }
  return lakes;
}

Json objects_of(const scene::Layout& layout) {
  Json objects = Json::array();
  for (const scene::Object& object : layout.objects) {
    const auto [low, high] = scene::bounds_of(object.mesh);
    objects.push_back({{"name", object.name},
                       {"triangles", object.mesh.triangles.size()},
                       {"size_m", list_of(high - low)},
                       {"position_m",
                        {rounded(layout.place.origin_x_m + 0.5 * (low.x + high.x)),
                         rounded(layout.place.origin_y_m + 0.5 * (low.y + high.y))}},
                       {"lowest_z_m", rounded(low.z)},
                       {"material", layout.materials[object.material].name}});
  }
  return objects;
}

Json observations_of(const io::Scenario& scenario) {
  Json list = Json::array();
  for (const io::Observations& observations : scenario.observations) {
    Json& entry =
        list.emplace_back(Json{{"name", observations.name}, {"probe", observations.probe}});
    std::map<std::string, std::vector<double>> values;
    for (const io::Measurement& measurement : observations.measurements)
      values[measurement.quantity].push_back(measurement.value);
    for (const auto& [quantity, measured] : values) {
      entry["quantities"][quantity] = {{"values", measured.size()},
                                       {"mean", rounded(mean_of(measured))}};
    }
    if (!values.empty()) {
      const auto [first, last] =
          std::ranges::minmax(observations.measurements, {}, &io::Measurement::time);
      entry.update({{"first_utc", to_iso8601(first.time)}, {"last_utc", to_iso8601(last.time)}});
    }
    if (!observations.winters.empty()) entry["winters"] = observations.winters.size();
    if (observations.map) entry["map_utc"] = to_iso8601(observations.map->time);
  }
  return list;
}

}  // namespace

Json describe_scenario(const io::Scenario& scenario) {
  const scene::Layout& layout = scenario.layout;
  const PlanGrid& grid = layout.terrain.grid;
  const auto [low_m, high_m] = std::ranges::minmax(layout.terrain.z_m);
  Json found{{"kind", "scenario"},
             {"first_utc", to_iso8601(scenario.start)},
             {"last_utc", to_iso8601(scenario.end)},
             {"step", io::duration_text(scenario.step)},
             {"steps", (scenario.end - scenario.start) / scenario.step},
             {"frames", scenario.output.frame_times.size()},
             {"latitude", rounded(layout.place.latitude_deg, 5)},
             {"longitude", rounded(layout.place.longitude_deg, 5)},
             {"epsg", epsg_code(layout.place.crs_wkt)},
             {"grid_north_deg", rounded(layout.place.grid_north_deg)},
             {"columns", grid.nx},
             {"rows", grid.ny},
             {"counted_cells", std::ranges::count(layout.counted, 1)},
             {"cell_m", rounded(grid.cell_m, 5)},
             {"layer_m", layout.layer_m},
             {"min_m", rounded(low_m + layout.place.elevation_offset_m)},
             {"max_m", rounded(high_m + layout.place.elevation_offset_m)},
             {"memory_MB", std::lround(scenario.memory_bytes / 1e6)}};
  found.update(output_of(scenario));
  found.update(weather_of(scenario));
  found.update({{"objects", objects_of(layout)},
                {"lakes", lakes_of(layout)},
                {"observations", observations_of(scenario)},
                {"assumptions", scenario.assumptions}});
  return found;
}

}  // namespace nivis::app
