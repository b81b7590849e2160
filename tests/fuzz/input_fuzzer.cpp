// A libFuzzer harness. NIVIS_FUZZ names the readers: tables, scenario or geometry. Any input must
// be read or refused with InputError; whatever else happens is a fault.
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <string_view>

#include "core/error.hpp"
#include "io/readers/file_kind.hpp"
#include "io/readers/lake_tables.hpp"
#include "io/scenario/draft.hpp"
#include "io/scenario/scenario.hpp"
#include "tests/fuzz/made_files.hpp"

namespace nivis::io {
namespace {

constexpr std::string_view column = "[site]\nlatitude = 47\nlongitude = 9\n";
constexpr std::string_view made_up_day =
    "[time]\nstart = 2024-01-13T00:00:00Z\nend = "
    "2024-01-13T06:00:00Z\n[weather]\nair_temperature_C = 0\n";

template <class Read>
void read_or_refuse(Read read) {
  try {
    read();
  } catch (const InputError&) {
    return;
  }
}

void load(std::string_view head, std::string_view tail) {
  std::ofstream("case.toml") << head << tail;
  read_or_refuse([] {
    const Scenario scenario = load_scenario("case.toml", {});
    const auto [air, sun, speed_m_s, direction_deg] =
        scenario.forcing.over(scenario.start, scenario.step);
    if (!std::isfinite(air.temperature_K + air.vapour_pressure_Pa + air.pressure_Pa +
                       air.rainfall_kg_m2s + air.snowfall_kg_m2s + air.longwave_W_m2 +
                       sun.direct_normal_W_m2 + sun.diffuse_W_m2 + speed_m_s + direction_deg)) {
      std::abort();
    }
  });
}

// One input in eight goes to `nivis init` instead of a run. A form feed parts two files, which are
// joined as weather.
void fuzz_tables(std::string_view text) {
  const std::size_t split = std::min(text.find('\f'), text.size());
  std::ofstream("input.csv", std::ios::binary) << text.substr(0, split);
  const std::string weather =
      "[weather]\ntime_zone = 'UTC'\nwind_speed_m_s = 3\nfile = ['input.csv'";
  if (split < text.size()) {
    std::ofstream("more.csv", std::ios::binary) << text.substr(split + 1);
    return load(column, weather + ", 'more.csv']\n");
  }
  read_or_refuse([&] {
    switch (table_kind_of("input.csv")) {
      case TableKind::weather:
        if (text.size() % 8 != 0) return load(column, weather + "]\n");
        return static_cast<void>(draft_scenario({"input.csv"}, {}, ""));
      case TableKind::hypsography:
        return static_cast<void>(read_hypsography("input.csv").column_depths_m(16));
      case TableKind::soundings:
        return static_cast<void>(read_soundings("input.csv"));
      case TableKind::water_profile:
        read_water_profile("input.csv", Time(), {TimeZone(), {}, ""});
        [[fallthrough]];
      case TableKind::observations:
        load(column, std::string(made_up_day) + "[[observations]]\nfile = 'input.csv'\n");
    }
  });
}

void fuzz_geometry(std::string_view bytes) {
  const MadeFile made = make_file(bytes);
  if (bytes.size() % 8 != 0) return load(column, made.scenario);
  read_or_refuse(
      [&] { draft_scenario({made.name}, {"site.latitude=47", "site.longitude=9"}, ""); });
}

// The seeds name these files.
void fuzz_scenario(std::string_view text) {
  if (!std::filesystem::exists("curve.csv")) {
    std::ofstream("dem.asc") << "ncols 3\nnrows 3\nxllcorner 0\nyllcorner 0\ncellsize 10\n"
                                "5 6 7\n4 1 6\n3 4 5\n";
    std::ofstream("logger.csv") << "When,T,Gauge\n13.01.2024 00:00,30,1\n13.01.2024 01:00,,1.5\n"
                                   "13.01.2024 02:00,28,2\n13.01.2024 03:00,27,2\n";
    std::ofstream("part.obj") << "v 0 0 0\nv 4 0 0\nv 0 4 0\nv 0 0 2\nf 1 2 4\nf 2 3 4\n";
    std::ofstream("curve.csv") << "depth_m,area_m2\n0,400\n3,0\n";
  }
  load(text, "");
}

void fuzz(std::string_view readers, std::string_view bytes) {
  if (readers == "scenario") return fuzz_scenario(bytes);
  if (readers == "geometry") return fuzz_geometry(bytes);
  fuzz_tables(bytes);
}

}  // namespace
}  // namespace nivis::io

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const char* readers = std::getenv("NIVIS_FUZZ");
  nivis::io::fuzz(readers == nullptr ? "tables" : readers,
                  {reinterpret_cast<const char*>(data), size});
  return 0;
}
