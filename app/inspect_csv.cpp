#include <fmt/core.h>

#include <cmath>

#include "app/inspect.hpp"
#include "core/humidity.hpp"
#include "io/readers/file_kind.hpp"
#include "io/scenario/loose_files.hpp"
#include "io/scenario/scenario.hpp"

namespace nivis::app {
namespace {

void print_rows(const io::WeatherRecord& record) {
  std::vector<const std::vector<float>*> columns;
  std::string line = "time";
  for (const auto& about : weather::quantities) {
    if (!record.has(about.quantity)) continue;
    columns.push_back(&record.columns[about.quantity].values);
    line += fmt::format(",{}", about.key);
  }
  fmt::print("{}\n", line);
  for (std::size_t row = 0; row < record.times.size(); ++row) {
    line = to_iso8601(record.times[row]);
    for (const auto* values : columns)
      line += std::isnan((*values)[row]) ? "," : fmt::format(",{:.6g}", (*values)[row]);
    fmt::print("{}\n", line);
  }
}

// At the station, and stamped at the end of each step.
void print_steps(const io::Scenario& scenario) {
  fmt::print(
      "time,air_temperature_C,relative_humidity_pct,wind_speed_m_s,wind_direction_deg,"
      "rainfall_mm_h,snowfall_mm_h,shortwave_W_m2,longwave_W_m2,pressure_Pa\n");
  for (Time time = scenario.start; time < scenario.end; time += scenario.step) {
    const auto [air, sun, speed_m_s, direction_deg] = scenario.forcing.over(time, scenario.step);
    fmt::print("{},{:.3f},{:.2f},{:.6g},{:.5g},{:.6g},{:.6g},{:.6g},{:.6g},{:.6g}\n",
               to_iso8601(time + scenario.step), air.temperature_K - melting_point_K,
               100 * air.vapour_pressure_Pa / saturation_over_water_Pa(air.temperature_K),
               speed_m_s, direction_deg, air.rainfall_kg_m2s * seconds_per_hour,
               air.snowfall_kg_m2s * seconds_per_hour,
               sun.direct_normal_W_m2 * sun.to_sun.z + sun.diffuse_W_m2, air.longwave_W_m2,
               air.pressure_Pa);
  }
}

}  // namespace

void print_weather_csv(const std::filesystem::path& file,
                       const std::vector<std::string>& overrides) {
  if (io::kind_of(file) == io::FileKind::scenario) {
    print_steps(io::load_scenario(file, overrides));
  } else {
    print_rows(io::load_weather({file}, overrides));
  }
}

}  // namespace nivis::app
