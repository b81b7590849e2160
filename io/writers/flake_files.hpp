// The folder that `nivis flakes` writes. All of it is in scene coordinates, since the programs that
// read it hold points in float; flakes.json gives the origin on the map.
#pragma once
#include <filesystem>
#include <span>

#include "core/time.hpp"
#include "solver/flakes/flakes.hpp"
#include "solver/flakes/tumbling.hpp"

namespace nivis::io {

// One record of a PLY file.
struct FlakePoint {
  Vec3 position_m;
  Vec3 velocity_m_s;
  flakes::Orientation orientation;
  float size_m = 0;
  float flakes = 0;  // that the point stands for
  std::int32_t shape = 0;
  std::int32_t id = 0;
};

std::vector<FlakePoint> points_of(const flakes::Flakes& snow, const flakes::Flake& flake,
                                  std::uint32_t seed);

void write_points_ply(const std::filesystem::path& file, std::span<const FlakePoint> points);
void write_points_vtp(const std::filesystem::path& file, std::span<const FlakePoint> points);
// Lists the .vtp files as a time series.
void write_points_pvd(const std::filesystem::path& file, int frames, double frames_per_s);

// The sites on which parcels have landed, and their mass.
void write_landed(const std::filesystem::path& file, const scene::Scene& scene,
                  const flakes::Flakes& snow);

// Where a camera might stand.
struct FlakeView {
  Vec3 eye_m;
  Vec3 target_m;
  float width_deg = 60;
  float enlargement = 1;  // of the flakes, where few points stand for many
};

struct FlakeSummary {
  Time time;
  int frames = 0;
  double frames_per_s = 0;
  scene::Place place;
  scene::Bounds box;
  FlakeView view;
  flakes::Flake flake;
  double snowfall_kg_m2s = 0;
  flakes::Budget budget;
};

void write_flake_summary(const std::filesystem::path& file, const FlakeSummary& summary);

// Removes what an earlier call wrote there, and nothing else. Throws InputError if the folder
// cannot be written, or holds such files but not from nivis.
void claim_flake_folder(const std::filesystem::path& folder);

}  // namespace nivis::io
