#include "solver/flakes/obstacles.hpp"

#include <algorithm>

#include "solver/scene/surface_rays.hpp"

namespace nivis::flakes {
namespace {

Vec3 point_in(const Footprint& footprint, float east_share, float north_share) {
  return {math::lerp(footprint.west_m, footprint.east_m, east_share),
          math::lerp(footprint.south_m, footprint.north_m, north_share), 0};
}

// Cuts a range that holds 0 down to its half with 0. Returns the way to the other half.
float halve(float& low_m, float& high_m) {
  const float half_m = (high_m - low_m) / 2;
  if (low_m + half_m > 0) {
    high_m -= half_m;
    return half_m;
  }
  low_m += half_m;
  return -half_m;
}

// The nearest site, unless that is well overhead, as a roof is from deep snow on the ground.
Index site_under(const scene::Scene& scene, Vec3 point_m) {
  const Index nearest = scene::nearest_site(scene, point_m);
  const float ceiling_m = point_m.z + static_cast<float>(scene.grid().cell_m);
  Index under = nearest;
  for (Index site = scene.sites.column[nearest]; site != scene::none;
       site = scene.sites.above[site]) {
    if (scene.meets_air(site) && scene.surfaces.position_m[site].z <= point_m.z) under = site;
  }
  return scene.surfaces.position_m[nearest].z <= ceiling_m ? nearest : under;
}

bool holds_snow(Vec3 normal) { return normal.z >= scene::least_site_normal_z; }

}  // namespace

Obstacles::Obstacles(const scene::Scene& scene, const scene::TriangleMesh& solids)
    : scene_(scene), rays_(solids) {}

bool Obstacles::open_to_sky(Vec3 point_m, Vec3 velocity_m_s) const {
  if (point_m.z < scene_.layout.terrain.at(point_m.x, point_m.y)) return false;
  return !rays_.blocked({point_m, {0, 0, 1}}) ||
         (velocity_m_s.z < 0 && !rays_.blocked({point_m, -1 * normalised(velocity_m_s)}));
}

Footprint Obstacles::unless_too_small(Footprint footprint) const {
  const float width_m =
      std::max(footprint.east_m - footprint.west_m, footprint.north_m - footprint.south_m);
  return width_m > 1.001 * scene_.grid().cell_m ? footprint : Footprint{};
}

// The ray looks past the end, so that rounding cannot put a grazing path behind a surface.
Obstacles::Path Obstacles::follow(Vec3 from_m, Vec3 way_m) const {
  constexpr float gaps_ahead = 1000;
  const float length_m = length(way_m);
  if (length_m == 0) return {from_m, {}};
  const Vec3 ahead = (1 / length_m) * way_m;
  const float gap_m = scene::clearance_m(scene_.grid(), from_m);
  if (const auto hit = rays_.first_hit({from_m, ahead, length_m + gaps_ahead * gap_m})) {
    const float free_m = hit->distance_m - gap_m / std::max(-dot(ahead, hit->normal), 1e-9F);
    if (free_m < length_m) return {from_m + std::max(free_m, 0.0F) * ahead, hit->normal};
  }
  return {from_m + way_m, {}};
}

void Obstacles::split(Parcel& parcel, float dt_s, std::vector<Parcel>& parts) const {
  const Footprint whole = parcel.footprint;
  const float width_m = std::max(whole.east_m - whole.west_m, whole.north_m - whole.south_m);
  if (width_m == 0) return;

  // A corner is caught if it meets something soon after the first does: a slope catches all four.
  const float step_m = dt_s * length(parcel.velocity_m_s);
  if (step_m == 0) return;
  std::array<bool, 4> caught{};
  bool touches = false;
  for (int corner = 0; corner < 4; ++corner) {
    const Vec3 offset_m = point_in(whole, corner % 2 == 0 ? 0.1F : 0.9F, corner < 2 ? 0.1F : 0.9F);
    const auto hit = rays_.first_hit({follow(parcel.position_m, offset_m).end_m,
                                      normalised(parcel.velocity_m_s), step_m + width_m});
    caught[corner] = hit.has_value();
    touches = touches || (hit && hit->distance_m <= 2 * step_m);
  }
  const bool across_x = caught[0] != caught[1] || caught[2] != caught[3];
  const bool across_y = caught[0] != caught[2] || caught[1] != caught[3];
  if (!touches || (!across_x && !across_y)) return;

  // Each new part has the parcel's own footprint, moved by its width.
  Footprint& own = parcel.footprint;
  const float east_m = across_x ? halve(own.west_m, own.east_m) : 0;
  const float north_m = across_y ? halve(own.south_m, own.north_m) : 0;
  own = unless_too_small(own);
  parcel.share /= across_x && across_y ? 4 : 2;
  const auto add_part = [&](Vec3 offset_m) {
    parts.emplace_back(parcel).position_m = follow(parcel.position_m, offset_m).end_m;
  };
  if (across_x) add_part({east_m, 0, 0});
  if (across_y) add_part({0, north_m, 0});
  if (across_x && across_y) add_part({east_m, north_m, 0});
}

// A wall or an underside takes away the velocity towards it, and the parcel slides on.
std::optional<Index> Obstacles::move(Parcel& parcel, float dt_s) const {
  constexpr int most_turns = 3;  // in a corner
  for (int turn = 0; turn < most_turns && dt_s > 0; ++turn) {
    const Path path = follow(parcel.position_m, dt_s * parcel.velocity_m_s);
    const float moved_m = length(path.end_m - parcel.position_m);
    parcel.position_m = path.end_m;
    if (!path.normal) break;
    if (holds_snow(*path.normal)) return site_under(scene_, path.end_m);
    dt_s -= moved_m / length(parcel.velocity_m_s);
    // A little more than all of it, so that the next ray does not graze the same wall.
    parcel.velocity_m_s =
        parcel.velocity_m_s - 1.05F * dot(parcel.velocity_m_s, *path.normal) * *path.normal;
  }
  return std::nullopt;
}

}  // namespace nivis::flakes
