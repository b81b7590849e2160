// The state of snow, ice, water and ground: one thermal stack for each surface of the scene.
// Surfaces and sites are numbered as in scene::Scene.
#pragma once
#include <memory>
#include <span>
#include <vector>

#include "core/archive.hpp"
#include "solver/column/parcel.hpp"
#include "solver/scene/scene.hpp"

namespace nivis::column {

struct State;

// The uppermost few centimetres of a site's snow. All zero where there is none.
struct TopSnow {
  float density_kg_m3 = 0;
  float wetness = 0;  // liquid share of the mass
  float temperature_K = 0;
  float age_days = 0;  // cold days count for less
};

struct Ice {
  float black_m = 0;  // frozen lake water
  float white_m = 0;  // frozen slush

  [[nodiscard]] float total_m() const { return black_m + white_m; }
};

enum class Kind { snow, ice, water, solid };

// One layer of a stack. Heights are from the scene's surface: vertical on a site, along the
// normal on a face. Snow is above zero, and a lake's ice and water hang below it.
struct Slab {
  float top_m;
  float bottom_m;
  float temperature_K;
  Kind kind;
  float frozen_fraction;  // of its water
};

class Columns {
 public:
  // `air_temperature_K` is the mean of the first days at each surface, for what `initial` leaves
  // unset. `yearly_excess_K` is how much warmer than that the air is over a whole year, if known.
  // The scene must outlive the columns.
  Columns(const scene::Scene& scene, const Params& params, const Initial& initial,
          std::span<const float> air_temperature_K, double yearly_excess_K = 0);
  ~Columns();

  // Of the columns and of the heat and lake processes together, without objects.
  [[nodiscard]] static double estimate_bytes(const scene::Layout& layout);

  // These three may be called from several threads at once, on different sites.
  // Snow added to open water melts into it. Taking stops when the site is bare.
  void add_snow(Index site, const Parcel& snow);
  Parcel take_snow_mass(Index site, double water_kg_m2);
  Parcel take_snow_depth(Index site, float depth_m);

  // One value a surface, always current. Depth is vertical, and zero on faces.
  [[nodiscard]] std::span<const float> snow_depth_m() const;
  [[nodiscard]] std::span<const float> snow_water_kg_m2() const;
  // One value a surface, as the last step left them.
  [[nodiscard]] std::span<const float> surface_temperature_K() const;
  [[nodiscard]] std::span<const float> albedo() const;
  [[nodiscard]] std::span<const float> emissivity() const;
  // Rain and melt water that left the base of the snow, or fell on the bare surface.
  [[nodiscard]] std::span<const float> runoff_kg_m2s() const;

  [[nodiscard]] double swe_kg_m2(Index site) const;  // exact, but slower
  [[nodiscard]] TopSnow top_snow(Index site) const;
  [[nodiscard]] Ice ice(Index site) const;  // zero on land
  [[nodiscard]] bool is_open_water(Index site) const;
  // Of the uppermost water, under the ice if there is any. For lake sites only.
  [[nodiscard]] float water_surface_temperature_K(Index site) const;
  // Liquid and frozen water in the top of the ground, as a share of its pores.
  [[nodiscard]] float ground_wetness(Index surface) const;

  // Below the bare surface or the lake's level; a negative depth is in the snow.
  [[nodiscard]] float temperature_K(Index surface, double depth_m) const;
  // Replaces `slabs` with the stack from the top down, without gaps.
  void profile(Index surface, std::vector<Slab>& slabs) const;

  // Summed from the stores. Enthalpy is zero for liquid water and dry solids at 0 C.
  [[nodiscard]] double water_kg() const;
  [[nodiscard]] double energy_J() const;

  // Everything that heat and lake remember is in here too.
  void archive(Archive& archive);

  [[nodiscard]] const scene::Scene& scene() const { return *scene_; }
  [[nodiscard]] const Params& params() const { return params_; }

  // The stores themselves (state.hpp), for the processes that work on whole blocks of them.
  [[nodiscard]] State& state() { return *state_; }
  [[nodiscard]] const State& state() const { return *state_; }

 private:
  const scene::Scene* scene_;
  Params params_;
  std::unique_ptr<State> state_;
};

}  // namespace nivis::column
