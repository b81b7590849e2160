#include "app/flakes_shot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/constants.hpp"
#include "core/error.hpp"
#include "io/readers/stamps.hpp"
#include "solver/column/columns.hpp"
#include "solver/scene/surface_rays.hpp"

namespace nivis::app {
namespace {

Vec3 middle_of(const scene::Bounds& box) { return 0.5F * (box.low_m + box.high_m); }

// Their middle, unless the box might lie indoors there: then just south of them, or else north.
Vec3 place_at_objects(const PlanGrid& grid, const scene::Bounds& objects,
                      const std::vector<double>& size_m) {
  const Vec3 middle_m = middle_of(objects);
  const Vec3 span_m = objects.high_m - objects.low_m;
  if (size_m[0] > span_m.x || size_m[1] > span_m.y || size_m[2] > span_m.z) return middle_m;
  const Vec3 aside_m{0, (span_m.y + static_cast<float>(size_m[1])) / 2, 0};
  for (const Vec3 place_m : {middle_m - aside_m, middle_m + aside_m}) {
    if (grid.contains(place_m.x, place_m.y)) return place_m;
  }
  return middle_m;
}

// In scene coordinates.
std::array<double, 2> box_centre_m(const io::Scenario& scenario, const std::vector<double>& given_m,
                                   const std::vector<double>& size_m) {
  const scene::Place& place = scenario.layout.place;
  const PlanGrid& grid = scenario.layout.terrain.grid;
  std::array centre_m{(grid.west_m + grid.east_m()) / 2, (grid.south_m + grid.north_m()) / 2};
  if (const scene::TriangleMesh objects = scene::solid_mesh(scenario.layout);
      !objects.triangles.empty()) {
    const scene::Bounds bounds = scene::bounds_of(objects);
    const Vec3 place_m =
        size_m.empty() ? middle_of(bounds) : place_at_objects(grid, bounds, size_m);
    if (grid.contains(place_m.x, place_m.y)) centre_m = {place_m.x, place_m.y};
  }
  if (scenario.view.target_x_m) centre_m[0] = *scenario.view.target_x_m - place.origin_x_m;
  if (scenario.view.target_y_m) centre_m[1] = *scenario.view.target_y_m - place.origin_y_m;
  if (!given_m.empty()) centre_m = {given_m[0] - place.origin_x_m, given_m[1] - place.origin_y_m};
  if (!grid.contains(centre_m[0], centre_m[1])) {
    throw InputError(fmt::format(
        "the centre of the box is outside the terrain.\nGive --centre-m X,Y with X from {} to {} "
        "and Y from {} to {}.",
        grid.west_m + place.origin_x_m, grid.east_m() + place.origin_x_m,
        grid.south_m + place.origin_y_m, grid.north_m() + place.origin_y_m));
  }
  return centre_m;
}

// The lowest and highest ground under the box.
std::pair<float, float> ground_range_m(const HeightField& terrain, const scene::Bounds& box) {
  const PlanGrid& grid = terrain.grid;
  const auto lines = [&](double low_m, double high_m, double edge_m) {
    std::vector<double> places_m{low_m, high_m};
    for (auto n = static_cast<Index>(std::ceil((low_m - edge_m) / grid.cell_m - 0.5));
         edge_m + (n + 0.5) * grid.cell_m < high_m; ++n) {
      places_m.push_back(edge_m + (n + 0.5) * grid.cell_m);
    }
    return places_m;
  };
  float lowest_m = terrain.at(box.low_m.x, box.low_m.y);
  float highest_m = lowest_m;
  for (const double y_m : lines(box.low_m.y, box.high_m.y, grid.south_m)) {
    for (const double x_m : lines(box.low_m.x, box.high_m.x, grid.west_m)) {
      lowest_m = std::min(lowest_m, terrain.at(x_m, y_m));
      highest_m = std::max(highest_m, terrain.at(x_m, y_m));
    }
  }
  return {lowest_m, highest_m};
}

float highest_object_m(const scene::Layout& layout, const scene::Bounds& box, float at_least_m) {
  for (const scene::Object& object : layout.objects) {
    const auto [low_m, high_m] = scene::bounds_of(object.mesh);
    if (low_m.x < box.high_m.x && high_m.x > box.low_m.x && low_m.y < box.high_m.y &&
        high_m.y > box.low_m.y) {
      at_least_m = std::max(at_least_m, high_m.z);
    }
  }
  return at_least_m;
}

Time parse_moment(const std::string& text) {
  io::TimeColumn column("--at", {.zone = io::TimeZone(), .order = {}, .table = {}});
  const std::optional<io::WrittenTime> written = io::parse_time(text);
  if (!written || written->order_open || !written->local(io::DateOrder::day_first)) {
    throw InputError(
        fmt::format("--at {} is no time, or can be read in two ways.\nWrite it like "
                    "2025-01-15T06:00+01:00; without an offset it is UTC.",
                    text));
  }
  column.add(text, 1);
  return column.in_utc().front();
}

}  // namespace

scene::Bounds choose_box(const io::Scenario& scenario, const std::vector<double>& centre_m,
                         const std::vector<double>& size_m) {
  constexpr double usual_width_m = 32;
  constexpr float usual_height_m = 10;
  const PlanGrid& grid = scenario.layout.terrain.grid;
  const auto [x_m, y_m] = box_centre_m(scenario, centre_m, size_m);
  const double half_x_m = (size_m.empty() ? usual_width_m : size_m[0]) / 2;
  const double half_y_m = (size_m.empty() ? usual_width_m : size_m[1]) / 2;
  scene::Bounds box{{static_cast<float>(std::max(x_m - half_x_m, grid.west_m)),
                     static_cast<float>(std::max(y_m - half_y_m, grid.south_m)), 0},
                    {static_cast<float>(std::min(x_m + half_x_m, grid.east_m())),
                     static_cast<float>(std::min(y_m + half_y_m, grid.north_m())), 0}};
  const auto [lowest_m, highest_m] = ground_range_m(scenario.layout.terrain, box);
  box.high_m.z = size_m.empty() ? std::max(highest_m + usual_height_m,
                                           highest_object_m(scenario.layout, box, highest_m) + 3)
                                : highest_m + static_cast<float>(size_m[2]);
  box.low_m.z =
      lowest_m - 0.01F * (box.high_m.z - lowest_m) - 2 * scene::clearance_m(grid, box.high_m);
  return box;
}

scene::Bounds raised_over_snow(scene::Bounds box, const simulation::Simulation& simulation) {
  const PlanGrid& grid = simulation.scene().grid();
  const Index first = grid.column_at(box.low_m.x, box.low_m.y);
  const Index last = grid.column_at(box.high_m.x, box.high_m.y);
  float deepest_m = 0;
  for (Index j = first / grid.nx; j <= last / grid.nx; ++j) {
    for (Index i = first % grid.nx; i <= last % grid.nx; ++i) {
      deepest_m = std::max(deepest_m, simulation.columns().snow_depth_m()[grid.column(i, j)]);
    }
  }
  box.high_m.z += deepest_m;
  return box;
}

Time choose_moment(const io::Scenario& scenario, const scene::Bounds& box, const std::string& at) {
  const scene::Layout& layout = scenario.layout;
  const Vec3 middle_m = middle_of(box);
  const double elevation_m =
      layout.terrain.z_m[layout.terrain.grid.column_at(middle_m.x, middle_m.y)] +
      layout.place.elevation_offset_m;
  const auto snowfall_until = [&](Time end) {
    const weather::Forcing& forcing = scenario.forcing;
    return forcing.at_elevation(forcing.over(end - scenario.step, scenario.step), elevation_m)
        .snowfall_kg_m2s;
  };
  Time heaviest = scenario.start + scenario.step;
  float most_kg_m2s = 0;
  for (Time end = heaviest; end <= scenario.end; end += scenario.step) {
    const float falling_kg_m2s = snowfall_until(end);
    if (falling_kg_m2s >= 0.999F * most_kg_m2s) heaviest = end;
    most_kg_m2s = std::max(most_kg_m2s, falling_kg_m2s);
  }
  if (most_kg_m2s <= 0) {
    throw InputError(
        "no snow falls on the box in this scenario.\nGive it some, for example with "
        "--set weather.snowfall_mm_h=2.");
  }
  if (at.empty()) return heaviest;

  const Time asked = parse_moment(at);
  if (asked < scenario.start || asked > scenario.end) {
    throw InputError(fmt::format("--at {} is outside the scenario.\nGive a time from {} to {}.",
                                 to_iso8601(asked), to_iso8601(scenario.start),
                                 to_iso8601(scenario.end)));
  }
  const auto steps = (asked - scenario.start + scenario.step - Duration(1)) / scenario.step;
  const Time end = scenario.start + std::max<std::int64_t>(steps, 1) * scenario.step;
  if (snowfall_until(end) <= 0) {
    throw InputError(
        fmt::format("no snow falls on the box at {}.\nIt snows hardest at {}, which is "
                    "taken if you leave --at out.",
                    to_iso8601(asked), to_iso8601(heaviest)));
  }
  return end;
}

io::FlakeView choose_view(const io::Scenario& scenario, const simulation::Simulation& simulation,
                          const scene::Bounds& box, const scene::TriangleMesh& solids,
                          double flakes_a_parcel) {
  const Vec3 size_m = box.high_m - box.low_m;
  const double bearing = scenario.view.azimuth_deg.value_or(205) * radians_per_degree;
  const Vec3 back_m{static_cast<float>(0.48 * size_m.x * std::sin(bearing)),
                    static_cast<float>(0.48 * size_m.y * std::cos(bearing)), 0};
  const float height_m = 0.14F * std::min(length(back_m), 2 * size_m.z);

  io::FlakeView view{.eye_m = middle_of(box) + back_m, .target_m = middle_of(box)};
  const HeightField& terrain = scenario.layout.terrain;
  const Index column = terrain.grid.column_at(view.target_m.x, view.target_m.y);
  view.target_m.z = terrain.at(view.target_m.x, view.target_m.y) +
                    simulation.columns().snow_depth_m()[column] + height_m;
  view.eye_m.z = box.high_m.z;
  const auto ground = scene::RayTracer(solids).first_hit({view.eye_m, {0, 0, -1}});
  if (ground) view.eye_m.z -= ground->distance_m - height_m;
  // Halfway, in logarithms, to the size at which the points would cover as much as their flakes.
  view.enlargement = static_cast<float>(std::pow(flakes_a_parcel, 0.25));
  return view;
}

}  // namespace nivis::app
