#include "solver/wind/wind.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <list>
#include <string>
#include <utility>

#include "core/constants.hpp"
#include "solver/wind/channelling.hpp"
#include "solver/wind/floor.hpp"
#include "solver/wind/solver.hpp"
#include "solver/wind/steady.hpp"

namespace nivis::wind {
namespace {

// Bytes for each stored cell.
constexpr std::size_t solve_bytes = 110;
constexpr std::size_t flow_bytes = 32;
constexpr std::size_t packed_bytes = 10;
// Finished flows are kept up to this much; the others are rebuilt from their packed air.
constexpr std::size_t kept_flows_bytes = std::size_t{512} << 20;

std::size_t flows_to_keep(Lattice lattice, const Params& params) {
  return std::clamp<std::size_t>(kept_flows_bytes / (flow_bytes * lattice.stored_cells()), 1,
                                 params.directions);
}

std::size_t solves_at_once(Lattice lattice, const Params& params) {
  constexpr std::size_t most_bytes = std::size_t{1} << 30;
  return std::clamp<std::size_t>(most_bytes / (solve_bytes * lattice.stored_cells()), 1,
                                 std::min(thread_count(), params.directions));
}

// The last solution for one direction.
struct Entry {
  static constexpr std::int64_t never = -1;

  std::int64_t shape_number = never;  // 0 is the bare scene
  PackedAir air;                      // over the bare scene it is not saved, but solved again
};

}  // namespace

struct Wind::Library {
  Library(const scene::Scene& the_scene, const Params& the_params, const Anemometer& the_anemometer)
      : scene(the_scene),
        params(the_params),
        anemometer(the_anemometer),
        shaper(scene, params),
        solver(shaper, params, anemometer.height_m),
        no_snow_m(scene.site_count()),
        snow_m(no_snow_m),
        entries(params.directions) {}

  [[nodiscard]] bool has_changed_shape(std::span<const float> now_m) const;
  const Shape& present_shape();
  [[nodiscard]] PackedAir solve_bare(const Domain& domain, double direction_deg);
  [[nodiscard]] std::vector<std::int64_t> bare_batch(std::int64_t first) const;
  [[nodiscard]] PackedAir bare_air(double direction_deg);
  [[nodiscard]] Air present_air(Entry& entry, double direction_deg);
  [[nodiscard]] std::int64_t number_of(double direction_deg) const {
    const std::int64_t count = params.directions;
    return (std::llround(direction_deg / apart_deg()) % count + count) % count;
  }
  [[nodiscard]] double apart_deg() const { return 360.0 / params.directions; }
  [[nodiscard]] bool holds_station() const {
    return anemometer.position_m && params.inflow.empty() &&
           scene.grid().contains((*anemometer.position_m)[0], (*anemometer.position_m)[1]);
  }
  [[nodiscard]] float station_factor(const AirFlow& flow, double direction_deg,
                                     const Inflow& inflow);
  [[nodiscard]] AirFlow finish(const Shape& over, Air air, double direction_deg);

  const scene::Scene& scene;
  Params params;
  Anemometer anemometer;
  Shaper shaper;
  Solver solver;
  Field<float> no_snow_m;
  Memo memo;
  std::function<std::vector<double>()> outlook;

  // Saved.
  std::int64_t shape_number = 0;
  Field<float> snow_m;  // that the present shape was made for
  std::vector<Entry> entries;
  std::vector<double> readings_deg = std::vector<double>(params.directions, std::nan(""));

  // Follows from what is saved.
  std::optional<Shape> shape;
  std::vector<PackedAir> foreseen =
      std::vector<PackedAir>(params.directions);    // bare, not yet used
  std::list<std::shared_ptr<const AirFlow>> flows;  // the last used first
};

// Snow that rises evenly only lifts the floor, until it begins to bury objects.
bool Wind::Library::has_changed_shape(std::span<const float> now_m) const {
  const auto change_m = [now = now_m.data(), before = snow_m.data()](Index s) {
    return now[s] - before[s];
  };
  const auto rise_m =
      static_cast<float>(sum_of(scene.column_count(), change_m) / scene.column_count());

  const double cell_m = shaper.plan().finest_cell_m;
  const auto limit_m = static_cast<float>(params.reshape_cells * cell_m);
  if (!scene.layout.objects.empty() && std::abs(rise_m) > 2 * limit_m) return true;
  // A few cells' worth of sites must have moved, so that one pile at a wall's foot does not count.
  const double moved_m2 =
      scene.grid().cell_area_m2() *
      sum_of(scene.site_count(), [=, headroom_m = scene.sites.headroom_m.data()](Index s) {
        return math::min(std::abs(change_m(s) - rise_m) - limit_m, headroom_m[s]) > 0 ? 1.0F : 0.0F;
      });
  const double scene_m2 = scene.column_count() * scene.grid().cell_area_m2();
  return moved_m2 > std::max(8 * cell_m * cell_m, 0.002 * scene_m2);
}

const Shape& Wind::Library::present_shape() {
  if (!shape) shape = shaper.shape({snow_m, true});
  return *shape;
}

PackedAir Wind::Library::solve_bare(const Domain& domain, double direction_deg) {
  Stepper stepper(domain, solver.inflow(domain, direction_deg));
  solver.solve_cold(stepper, domain, {no_snow_m, true}, direction_deg, params.run_tolerance);
  return pack(domain.grid->lattice, stepper.air());
}

// This direction first, and then others that will be needed, as many as may be solved at once.
std::vector<std::int64_t> Wind::Library::bare_batch(std::int64_t first) const {
  std::vector<std::int64_t> batch{first};
  const std::size_t most = solves_at_once(shaper.plan().lattice(), params);
  if (most == 1 || !outlook || memo || shape_number > 0) return batch;
  const int turns = holds_station() && params.station_turn_limit_deg > 0 ? 2 : 0;
  for (const double coming_deg : outlook()) {
    for (int turn = -turns; turn <= turns && batch.size() < most; ++turn) {
      const std::int64_t number = number_of(coming_deg + turn * apart_deg());
      const bool solved = !entries[number].air.empty() || !foreseen[number].empty();
      if (!solved && std::ranges::count(batch, number) == 0) batch.push_back(number);
    }
  }
  return batch;
}

PackedAir Wind::Library::bare_air(double direction_deg) {
  PackedAir& air = foreseen[number_of(direction_deg)];
  const auto solve = [&] {
    std::optional<Shape> bare;
    if (shape_number > 0) bare = shaper.shape({no_snow_m, true});
    const Domain& domain = (bare ? *bare : present_shape()).domain;
    const std::vector<std::int64_t> batch = bare_batch(number_of(direction_deg));
    for_each_task(count_of(batch), [&](Index n) {
      foreseen[batch[n]] = solve_bare(domain, static_cast<double>(batch[n]) * apart_deg());
    });
  };
  if (air.empty()) {
    memo.recall(fmt::format("from_{}", direction_deg), solve, [&](Archive& archive) {
      archive.keep("wind/unit", air.unit);
      archive.keep("wind/air", air.values);
    });
  }
  return std::exchange(air, {});
}

// Brings the entry up to the present shape.
Air Wind::Library::present_air(Entry& entry, double direction_deg) {
  if (shape_number == 0) entry.shape_number = 0;
  if (entry.shape_number == 0 && entry.air.empty()) entry.air = bare_air(direction_deg);
  const Domain& domain = present_shape().domain;
  Stepper stepper(domain, solver.inflow(domain, direction_deg));
  if (entry.shape_number != shape_number) {
    if (entry.air.empty()) {
      solver.solve_cold(stepper, domain, {snow_m, true}, direction_deg, params.run_tolerance);
    } else {
      unpack(entry.air, domain, stepper.air());
      solver.solve_warm(stepper, domain, direction_deg, params.run_tolerance);
    }
    entry = {shape_number, pack(domain.grid->lattice, stepper.air())};
  }
  // Always from the packed air, so that a flow is the same whenever it is made.
  unpack(entry.air, domain, stepper.air());
  return std::move(stepper).finish();
}

// What makes the wind at a station inside the terrain the station's own.
float Wind::Library::station_factor(const AirFlow& flow, double direction_deg,
                                    const Inflow& inflow) {
  if (!holds_station()) return 1;
  const Vec3 wind_m_s = anemometer.reading_m_s(flow);
  const double factor = length(inflow.velocity_m_s(anemometer.height_m)) /
                        (std::hypot(wind_m_s.x, wind_m_s.y) + tiny);
  const double bounded =
      std::clamp(factor, 1 / params.station_factor_limit, params.station_factor_limit);
  if (bounded != factor) {
    solver.warn_once(
        fmt::format("The wind from {:.0f} degrees is {} at the station than was measured: the "
                    "station is too {} to be matched within wind.station_factor_limit = {}.",
                    direction_deg, factor > 1 ? "slower" : "faster",
                    factor > 1 ? "sheltered" : "exposed", params.station_factor_limit));
  }
  return static_cast<float>(bounded);
}

AirFlow Wind::Library::finish(const Shape& over, Air air, double direction_deg) {
  AirFlow flow = to_flow(over.domain, std::move(air));
  const float factor =
      station_factor(flow, direction_deg, solver.inflow(over.domain, direction_deg));
  if (factor != 1) scale(flow, factor);
  read_surfaces(flow, over.probes, static_cast<float>(anemometer.height_m));
  return flow;
}

Wind::Wind(const scene::Scene& scene, const Params& params, const Anemometer& anemometer, Memo memo)
    : library_(std::make_unique<Library>(scene, params, anemometer)) {
  library_->memo = std::move(memo);
}

Wind::~Wind() = default;

std::shared_ptr<const AirFlow> Wind::flow(double direction_deg,
                                          std::span<const float> snow_depth_m) {
  Library& library = *library_;
  if (library.has_changed_shape(snow_depth_m)) {
    ++library.shape_number;
    library.snow_m.assign(snow_depth_m.begin(), snow_depth_m.end());
    library.shape.reset();
    library.flows.clear();
  }
  const std::int64_t number = library.number_of(direction_deg);
  const std::int64_t id = library.shape_number * library.params.directions + number;

  auto& flows = library.flows;
  const auto kept = std::ranges::find(flows, id, &AirFlow::id);
  if (kept != flows.end()) {
    flows.splice(flows.begin(), flows, kept);
    return flows.front();
  }
  if (flows.size() == flows_to_keep(library.shaper.plan().lattice(), library.params))
    flows.pop_back();

  direction_deg = static_cast<double>(number) * library.apart_deg();
  Air air = library.present_air(library.entries[number], direction_deg);
  AirFlow flow = library.finish(library.present_shape(), std::move(air), direction_deg);
  flow.id = id;
  flows.push_front(std::make_shared<const AirFlow>(std::move(flow)));
  return flows.front();
}

void Wind::foresee(std::function<std::vector<double>()> outlook) {
  library_->outlook = std::move(outlook);
}

// Each direction's reading is taken once, from its first flow.
double Wind::approaching_deg(double station_deg, std::span<const float> snow_depth_m) {
  Library& library = *library_;
  if (!library.holds_station()) return station_deg;
  const auto reading_deg = [&](double direction_deg) {
    double& known_deg = library.readings_deg[library.number_of(direction_deg)];
    if (std::isnan(known_deg)) {
      const Vec3 wind_m_s = library.anemometer.reading_m_s(*flow(direction_deg, snow_depth_m));
      known_deg = std::atan2(-wind_m_s.x, -wind_m_s.y) / radians_per_degree;
    }
    return known_deg;
  };
  return wind::approaching_deg(station_deg, library.apart_deg(),
                               library.params.station_turn_limit_deg, reading_deg);
}

std::shared_ptr<const AirFlow> Wind::solve(double direction_deg) {
  Library& library = *library_;
  const Shape bare = library.shaper.shape({library.no_snow_m, false});
  Stepper stepper(bare.domain, library.solver.inflow(bare.domain, direction_deg));
  library.solver.solve_cold(stepper, bare.domain, {library.no_snow_m, false}, direction_deg,
                            library.params.tolerance);
  AirFlow flow = library.finish(bare, std::move(stepper).finish(), direction_deg);
  flow.id = -library.solver.effort().cold_solves;
  return std::make_shared<const AirFlow>(std::move(flow));
}

double Wind::speed_scale_m_s(double station_speed_m_s) const {
  if (library_->params.inflow.empty()) return station_speed_m_s;
  return measured_scale_m_s(library_->params.inflow);
}

bool Wind::covers(double x_m, double y_m) const {
  const auto within = [](const Axis& axis, double at_m) {
    return at_m >= axis.edges.front() && at_m <= axis.edges.back();
  };
  return within(library_->shaper.plan().x_m, x_m) && within(library_->shaper.plan().y_m, y_m);
}

const Effort& Wind::effort() const { return library_->solver.effort(); }

void Wind::archive(Archive& archive) {
  Library& library = *library_;
  archive.keep("wind/shape_number", library.shape_number);
  archive.keep("wind/readings_deg", library.readings_deg);
  archive.keep("wind/snow_m", library.snow_m);
  for (std::size_t number = 0; number < library.entries.size(); ++number) {
    Entry& entry = library.entries[number];
    const std::string name = fmt::format("wind/direction_{}_", number);
    archive.keep(name + "shape_number", entry.shape_number);
    if (entry.shape_number > 0) {
      archive.keep(name + "unit", entry.air.unit);
      archive.keep(name + "air", entry.air.values);
    } else if (archive.restoring()) {
      entry.air = {};
    }
  }
  if (!archive.restoring()) return;
  library.shape.reset();
  library.flows.clear();
}

std::size_t Wind::memory_bytes(const scene::Layout& layout, const Params& params) {
  const Lattice lattice = plan_grid(layout, params).lattice();
  const std::size_t per_cell = solve_bytes * solves_at_once(lattice, params) +
                               packed_bytes * params.directions +
                               flow_bytes * flows_to_keep(lattice, params);
  return per_cell * lattice.stored_cells();
}

}  // namespace nivis::wind
