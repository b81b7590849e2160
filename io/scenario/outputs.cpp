#include "io/scenario/outputs.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <set>

#include "io/readers/text.hpp"

namespace nivis::io {
namespace {

using namespace std::chrono_literals;

MapPoint deepest_point(const Section& entry, const scene::Layout& layout) {
  if (layout.lakes.empty()) entry.fail("at", "needs a [[lake]]. Add one, or give position_m.");
  Keys names;
  for (const scene::Lake& lake : layout.lakes) names.push_back(lake.name);
  // Of several lakes, it is in the one that it names or is named after.
  const std::string wanted = entry.choice("lake", names).value_or(*entry.text("name"));
  const auto lake = std::ranges::find(names, wanted) - names.begin();
  const PlanGrid& grid = layout.terrain.grid;
  const auto depth_m = [&](Index c) {
    return lake == std::ssize(names) || layout.lake[c] == lake ? layout.water_depth_m[c] : 0;
  };
  // Of equally deep columns, the one nearest their middle.
  float greatest_m = 0;
  for (Index c = 0; c < grid.columns(); ++c) greatest_m = std::max(greatest_m, depth_m(c));
  std::vector<MapPoint> points;
  for (Index c = 0; c < grid.columns(); ++c) {
    if (depth_m(c) == greatest_m)
      points.push_back({grid.centre_x_m(c % grid.nx), grid.centre_y_m(c / grid.nx)});
  }
  const MapPoint middle = box_round(points).centre();
  return std::ranges::min(points, {}, [&](MapPoint point) {
    return std::hypot(point[0] - middle[0], point[1] - middle[1]);
  });
}

Probe read_probe(const Section& entry, const scene::Layout& layout, Keys& names) {
  entry.allow({"name", "position_m", "latitude", "longitude", "z_m", "at", "lake", "depths_m"});
  entry.allow_one_of({"at", "position_m", "latitude"});
  Probe probe;
  probe.name = read_name(entry, "probe", names);
  probe.z_m = entry.number("z_m", any_coordinate);
  probe.depths_m = entry.numbers("depths_m", {0, 2000});

  const PlanGrid& grid = layout.terrain.grid;
  const bool all_water = std::ranges::count(layout.lake, scene::none) == 0;
  std::optional<MapPoint> position_m;
  if (const auto given = entry.numbers("position_m", any_coordinate); given.size() == 3) {
    position_m = {given[0] - layout.place.origin_x_m, given[1] - layout.place.origin_y_m};
    probe.z_m = given[2];
  } else {
    position_m = read_position(entry, layout);
  }
  if (entry.choice("at", {"deepest"}) || (!position_m && (all_water || entry.has("lake"))))
    position_m = deepest_point(entry, layout);
  if (grid.columns() == 1) position_m = MapPoint{};
  if (!position_m)
    entry.fail("position_m",
               "is missing. Give it, or latitude and longitude, or on a lake at = \"deepest\".");
  require_inside(entry, *position_m, layout);
  probe.x_m = (*position_m)[0];
  probe.y_m = (*position_m)[1];
  return probe;
}

// About ten frames, at a round interval. The longest are fifths of a year, since whole years would
// show one season only.
Duration default_frame_interval(const Schedule& schedule) {
  const Duration span = schedule.period.end - schedule.period.start;
  for (const Duration round : {Duration(1min),
                               {10min},
                               {1h},
                               {3h},
                               {6h},
                               {12h},
                               {24h},
                               {2 * 24h},
                               {7 * 24h},
                               {14 * 24h},
                               {30 * 24h},
                               {90 * 24h},
                               {292 * 24h},
                               {584 * 24h},
                               {1168 * 24h},
                               {2336 * 24h}}) {
    if (round % schedule.step == 0s && span / round <= 15) return round;
  }
  return std::max<std::int64_t>(1, span / schedule.step / 10) * schedule.step;
}

// Counted from the start, with one more at the end.
std::vector<Time> read_interval(const Section& output, const std::string& key,
                                const Schedule& schedule) {
  const auto [start, end] = schedule.period;
  const Duration every = output.duration(key, default_frame_interval(schedule));
  constexpr std::int64_t most_frames = 1'000'000;
  if (every == 0s || every % schedule.step != 0s || (end - start) / every > most_frames) {
    output.fail(key,
                fmt::format("must be a whole number of steps of {}, and give at most {} frames.",
                            duration_text(schedule.step), most_frames));
  }
  std::vector<Time> times;
  for (Time time = start + every; time < end; time += every) times.push_back(time);
  times.push_back(end);
  return times;
}

std::vector<Time> read_frame_times(const Section& output, const Schedule& schedule,
                                   const TimeZone& zone) {
  const auto [start, end] = schedule.period;
  std::set<Time> times;
  for (const WrittenTime& written : output.times("at")) {
    const Time time = in_utc(written, zone);
    if (time < start || time > end) {
      output.fail("at", fmt::format("holds {}, outside the run from {} to {}. Delete it.",
                                    to_iso8601(time), to_iso8601(start), to_iso8601(end)));
    }
    times.insert(start +
                 std::max<std::int64_t>(1, (time - start + schedule.step - 1s) / schedule.step) *
                     schedule.step);
  }
  if (times.empty() || output.has("every")) {
    for (const Time time : read_interval(output, "every", schedule)) times.insert(time);
  }
  return {times.begin(), times.end()};
}

std::filesystem::path read_pipeline(const Section& output) {
  const Keys own{"overview", "drifts", "lake"};
  const std::string given = *output.text("catalyst");
  if (std::ranges::count(own, lower_case(given)) > 0) return lower_case(given) + ".py";
  std::filesystem::path script = std::filesystem::absolute(*output.path("catalyst"));
  std::error_code unreadable;
  if (!std::filesystem::is_regular_file(script, unreadable)) {
    output.fail("catalyst", fmt::format("names no file: {}.\nGive a Python script, or one of {}.",
                                        script.string(), fmt::join(own, ", ")));
  }
  if (script.stem().string().find('.') != std::string::npos) {
    output.fail("catalyst", fmt::format("names {}, which ParaView cannot import.\nRename it, so "
                                        "that its only dot is that of \".py\".",
                                        script.filename().string()));
  }
  output.assume(fmt::format("output.catalyst: a run executes {} as a program, with your rights.",
                            script.string()));
  return script;
}

std::string read_live_address(const Section& output) {
  std::string address = output.text("catalyst_live").value_or("");
  if (address.empty()) return address;
  const std::size_t colon = address.rfind(':');
  const char* end = address.data() + address.size();
  std::uint16_t port = 0;
  const bool has_host = colon != std::string::npos && colon > 0;
  if (!has_host || std::from_chars(&address[colon + 1], end, port).ptr != end || port == 0) {
    output.fail("catalyst_live", "needs a host and a port, as in \"localhost:22222\".");
  }
  return address;
}

std::optional<CatalystOptions> read_catalyst(const Section& output, const Schedule& schedule,
                                             const std::vector<Time>& frame_times) {
  if (!output.has("catalyst")) {
    for (const char* key : {"catalyst_every", "catalyst_live"}) {
      if (output.has(key)) output.fail(key, "needs a pipeline. Add catalyst = \"overview\".");
    }
    return {};
  }
  if (output.text("catalyst")->empty()) return {};  // so that --set can turn it off
  return CatalystOptions{read_pipeline(output),
                         output.has("catalyst_every")
                             ? read_interval(output, "catalyst_every", schedule)
                             : frame_times,
                         read_live_address(output)};
}

}  // namespace

std::vector<Probe> read_probes(const Section& root, const scene::Layout& layout) {
  std::vector<Probe> probes;
  Keys names;
  for (const Section& entry : root.entries("probe"))
    probes.push_back(read_probe(entry, layout, names));
  return probes;
}

OutputOptions read_output(const Section& output, const Schedule& schedule, const TimeZone& zone,
                          GroundKind kind) {
  output.allow({"every", "at", "formats", "fields", "voxel_m", "checkpoint_every", "catalyst",
                "catalyst_every", "catalyst_live"});
  OutputOptions options;
  options.frame_times = read_frame_times(output, schedule, zone);

  Keys formats{"hdf5", "vdb", "mesh", "geotiff", "png", "report"};
  const bool has_scenery = kind == GroundKind::shape || kind == GroundKind::file;
  if (!output.has("formats")) output.set("formats", has_scenery ? formats : Keys{"hdf5", "report"});
  formats.emplace_back("animation");  // only when asked for: it renders every frame
  for (const std::string& given : output.texts("formats")) {
    options.formats.push_back(lower_case(given));
    if (std::ranges::find(formats, options.formats.back()) == formats.end()) {
      output.fail("formats",
                  fmt::format("cannot hold \"{}\". {}", given, suggestion(given, formats)));
    }
  }
  options.fields = output.texts("fields");
  options.voxel_m = output.number("voxel_m", {1e-4, 1e4});
  options.checkpoint_every_s =
      static_cast<double>(output.duration("checkpoint_every", 5min).count());
  options.catalyst = read_catalyst(output, schedule, options.frame_times);
  return options;
}

}  // namespace nivis::io
