#include "solver/simulation/volumes.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "solver/column/columns.hpp"
#include "solver/grid/loops.hpp"
#include "solver/simulation/simulation.hpp"

namespace nivis::simulation {
namespace {

using column::Kind;
using enum VolumeKind;

// In the order of `fields`.
enum Channel {
  temperature,
  snow,
  ice,
  water,
  east_wind,
  north_wind,
  up_wind,
  airborne_snow,
  material
};

constexpr std::array fields{
    VolumeField{{"temperature_K", "temperature", "K",
                 "Temperature of ground, objects, water, ice and snow"},
                state},
    VolumeField{{"snow_volume_fraction", "snow", "1", "Share of the voxel filled by lying snow"},
                amount},
    VolumeField{{"ice_volume_fraction", "ice", "1", "Share of the voxel filled by lake ice"},
                amount},
    VolumeField{{"water_volume_fraction", "water", "1", "Share of the voxel filled by lake water"},
                amount},
    VolumeField{{"u_m_s", "velocity", "m s-1", "Wind along x", "x_wind"}, component},
    VolumeField{{"v_m_s", "velocity", "m s-1", "Wind along y", "y_wind"}, component},
    VolumeField{{"w_m_s", "velocity", "m s-1", "Upward wind", "upward_air_velocity"}, component},
    VolumeField{{"airborne_snow_kg_m3", "airborne_snow", "kg m-3", "Falling and blowing snow"},
                amount},
    VolumeField{{"material", "material", "1",
                 "What fills most of the voxel: 0 air, 1 snow, 2 ice, 3 water, 4 ground, 5 object"},
                label},
};

// To 16 significant bits (0.008 K), since the rest is noise that would not compress.
float rounded(double value) {
  const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(value));
  return std::bit_cast<float>((bits + 0x80U) & ~0xFFU);
}

struct Contents {
  std::array<double, 4> thickness_m{};  // by Kind
  double temperature_Km = 0;            // weighted by thickness
  double object_m = 0;                  // of the solid

  [[nodiscard]] double of(Kind kind) const { return thickness_m[static_cast<int>(kind)]; }
  [[nodiscard]] double matter_m() const {
    return of(Kind::snow) + of(Kind::ice) + of(Kind::water) + of(Kind::solid);
  }
  // In the order of material_names.
  [[nodiscard]] double main_material(double full_m) const {
    const std::array shares_m{
        full_m - matter_m(),        of(Kind::snow), of(Kind::ice), of(Kind::water),
        of(Kind::solid) - object_m, object_m};
    return static_cast<double>(std::ranges::max_element(shares_m) - shares_m.begin());
  }
};

// Sums the stacks that one column of voxels covers.
class VoxelColumn {
 public:
  VoxelColumn(const Simulation& simulation, const VoxelGrid& grid)
      : simulation_(simulation), scene_(simulation.scene()), grid_(grid) {}

  void sample(Index column, std::vector<Field<float>>& volumes) {
    lowest_ = grid_.lowest[column];
    contents_.assign(grid_.first[column + 1] - grid_.first[column], {});
    const Index stacks = for_each_covered_column(grid_, scene_.grid(), column,
                                                 [&](Index covered) { add_sites(covered); });
    for (Index n = 0; n < count_of(contents_); ++n) {
      const Vec3 centre_m{static_cast<float>(grid_.plan.centre_x_m(column % grid_.plan.nx)),
                          static_cast<float>(grid_.plan.centre_y_m(column / grid_.plan.nx)),
                          static_cast<float>(grid_.centre_z_m(lowest_ + n))};
      const auto values = values_of(contents_[n], stacks * grid_.layer_m, centre_m);
      for (std::size_t f = 0; f < fields.size(); ++f) {
        volumes[f][grid_.first[column] + n] = rounded(values[f]);
      }
    }
  }

 private:
  // Each site's stack fills its solid down to the air gap below, or to the end of the band.
  void add_sites(Index column) {
    double floor_m = grid_.bottom_m;
    for (Index site = column; site != scene::none; site = scene_.sites.above[site]) {
      const double z_m = scene_.surfaces.position_m[site].z;
      simulation_.columns().profile(site, slabs_);
      for (const column::Slab& slab : slabs_) {
        const bool last_solid = &slab == &slabs_.back() && slab.kind == Kind::solid;
        add_slab(slab, last_solid ? floor_m : std::max(floor_m, z_m + slab.bottom_m),
                 z_m + slab.top_m, site != column);
      }
      floor_m = z_m + scene_.sites.headroom_m[site];
    }
  }

  void add_slab(const column::Slab& slab, double bottom_m, double top_m, bool on_object) {
    const double base_m = grid_.bottom_m + lowest_ * grid_.layer_m;
    auto n = static_cast<Index>(std::max(0.0, (bottom_m - base_m) / grid_.layer_m));
    for (; n < count_of(contents_); ++n) {
      const double low_m = base_m + n * grid_.layer_m;
      if (low_m >= top_m) return;
      const double overlap_m = std::min(top_m, low_m + grid_.layer_m) - std::max(bottom_m, low_m);
      if (overlap_m <= 0) continue;
      contents_[n].thickness_m[static_cast<int>(slab.kind)] += overlap_m;
      contents_[n].temperature_Km += overlap_m * slab.temperature_K;
      if (on_object && slab.kind == Kind::solid) contents_[n].object_m += overlap_m;
    }
  }

  [[nodiscard]] std::array<double, fields.size()> values_of(const Contents& contents, double full_m,
                                                            Vec3 centre_m) const {
    const double matter_m = contents.matter_m();
    std::array<double, fields.size()> values{};
    values[temperature] =
        matter_m > 0 ? contents.temperature_Km / matter_m : fields[temperature].background();
    values[snow] = contents.of(Kind::snow) / full_m;
    values[ice] = contents.of(Kind::ice) / full_m;
    values[water] = contents.of(Kind::water) / full_m;
    const bool in_air = matter_m < full_m / 2;
    const float none = fields[east_wind].background();
    const Vec3 wind_m_s = in_air ? simulation_.wind_m_s(centre_m) : Vec3{none, none, none};
    values[east_wind] = wind_m_s.x;
    values[north_wind] = wind_m_s.y;
    values[up_wind] = wind_m_s.z;
    values[airborne_snow] = in_air ? simulation_.airborne_snow_kg_m3(centre_m) : 0;
    values[material] = contents.main_material(full_m);
    return values;
  }

  const Simulation& simulation_;
  const scene::Scene& scene_;
  const VoxelGrid& grid_;
  Index lowest_ = 0;
  std::vector<Contents> contents_;
  std::vector<column::Slab> slabs_;
};

}  // namespace

float VolumeField::background() const {
  return kind == amount ? 0 : std::numeric_limits<float>::quiet_NaN();
}

std::span<const VolumeField> volume_fields() { return fields; }

std::int64_t thermal_voxel_count(const Simulation& simulation) {
  std::int64_t count = 0;
  std::vector<column::Slab> slabs;
  for (Index surface = 0; surface < simulation.scene().surface_count(); ++surface) {
    simulation.columns().profile(surface, slabs);
    count += std::ranges::count_if(slabs, [](const column::Slab& slab) {
      return slab.kind == Kind::solid || slab.kind == Kind::water;
    });
  }
  return count;
}

std::vector<Field<float>> sample_volumes(const Simulation& simulation, const VoxelGrid& grid) {
  constexpr Index columns_per_task = 256;
  std::vector<Field<float>> volumes(fields.size(), Field<float>(grid.voxel_count()));
  for_each_range(grid.plan.columns(), columns_per_task, [&](Index begin, Index end) {
    VoxelColumn sampler(simulation, grid);
    for (Index column = begin; column < end; ++column) sampler.sample(column, volumes);
  });
  return volumes;
}

}  // namespace nivis::simulation
