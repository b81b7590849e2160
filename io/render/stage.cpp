#include "io/render/stage.hpp"

#include <cmath>
#include <numbers>

#include "solver/cover/appearance.hpp"
#include "solver/cover/noise.hpp"
#include "solver/grid/loops.hpp"

namespace nivis::io {
namespace {

using cover::appearance_of;

constexpr Vec3 snow_colour = appearance_of("snow").colour;
constexpr Vec3 sun_colour{1.7F, 1.45F, 1.08F};
constexpr Vec3 zenith_colour{0.16F, 0.28F, 0.58F};
constexpr Vec3 horizon_colour{0.46F, 0.56F, 0.72F};
constexpr Vec3 backdrop_colour{0.2F, 0.29F, 0.44F};

Vec3 mix(Vec3 a, Vec3 b, float share) { return a + share * (b - a); }
Vec3 times(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }

Vec3 sky(Vec3 direction) {
  return mix(horizon_colour, direction.z > 0 ? zenith_colour : backdrop_colour,
             std::sqrt(std::abs(direction.z)));
}

Vec3 on_sphere(float u, float v) {
  const float z = 2 * u - 1;
  const float radius = std::sqrt(1 - z * z);
  const float angle = 2 * std::numbers::pi_v<float> * v;
  return {radius * std::cos(angle), radius * std::sin(angle), z};
}

// How white bare ice is at a place, given in floes: drifts of frost, and cracks along the borders
// of Voronoi cells. Both are decoration, which tells ice from water at a glance.
float frost_on_ice(float x, float y) {
  const Vec3 bent{x + 0.05F * cover::bumps(3 * x, 3 * y, 1),
                  y + 0.05F * cover::bumps(3 * x, 3 * y, 2), 0};
  const auto i = static_cast<Index>(std::floor(bent.x));
  const auto j = static_cast<Index>(std::floor(bent.y));
  float nearest = 9;
  float second = 9;
  for (Index cell_j = j - 1; cell_j <= j + 1; ++cell_j) {
    for (Index cell_i = i - 1; cell_i <= i + 1; ++cell_i) {
      const Vec3 seed{static_cast<float>(cell_i) + random_share(cell_i, cell_j, 3),
                      static_cast<float>(cell_j) + random_share(cell_i, cell_j, 4), 0};
      const float distance = length(seed - bent);
      second = math::min(second, math::max(nearest, distance));
      nearest = math::min(nearest, distance);
    }
  }
  const float crack = math::max(1 - (second - nearest) / 0.03F, 0.0F);
  const float cloud =
      0.5F + 0.35F * cover::bumps(x, 2 * y, 5) + 0.15F * cover::bumps(5 * x, 9 * y, 6);
  return 0.4F * cloud * cloud + 0.25F * crack * (1 + cover::bumps(x, y, 7));
}

// Walls from the outline of the terrain down to a level base, which make it a block.
scene::TriangleMesh plinth_of(const scene::TriangleMesh& bare, float base_m) {
  const auto [low, high] = scene::bounds_of(bare);

  scene::TriangleMesh plinth;
  for (const auto& corners : bare.triangles) {
    for (std::size_t k = 0; k < 3; ++k) {
      const Vec3 a = bare.vertices_m[corners[k]];
      const Vec3 b = bare.vertices_m[corners[(k + 1) % 3]];
      const bool on_outline = (a.x == b.x && (a.x == low.x || a.x == high.x)) ||
                              (a.y == b.y && (a.y == low.y || a.y == high.y));
      if (!on_outline) continue;
      scene::append(plinth,
                    {{a, b, {b.x, b.y, base_m}, {a.x, a.y, base_m}}, {{0, 2, 1}, {0, 3, 2}}});
    }
  }
  return plinth;
}

}  // namespace

Stage::Painted Stage::paint(const cover::Surface& bare, const cover::Meshes& meshes,
                            std::optional<float> base_m) {
  Painted all;
  const auto add = [&](const scene::TriangleMesh& mesh, const auto& paint_of) {
    const std::vector<Vec3> normals = cover::vertex_normals(mesh);
    for (std::size_t v = 0; v < normals.size(); ++v) all.paint.push_back(paint_of(v, normals[v]));
    scene::append(all.mesh, mesh);
  };
  add(bare.mesh, [](std::size_t, Vec3 normal) { return Paint{{}, normal}; });
  for (const auto* group = bare.groups.data(); group < bare.groups.data() + bare.groups.size();
       ++group) {
    const Vec3 colour = appearance_of(group->material).colour;
    const std::size_t end =
        group == &bare.groups.back() ? bare.mesh.triangles.size() : group[1].first_triangle;
    for (std::size_t t = group->first_triangle; t < end; ++t) {
      const Vec3 facing = normalised(scene::area_vector_m2(bare.mesh, t));
      for (const std::uint32_t v : bare.mesh.triangles[t]) {
        all.paint[v].colour = colour;
        if (dot(facing, all.paint[v].normal) < 0.9F) all.paint[v].normal = {};  // a sharp corner
      }
    }
  }
  all.plinth_begin = all.mesh.triangles.size();
  if (base_m) {
    add(plinth_of(bare.mesh, *base_m),
        [](std::size_t, Vec3) { return Paint{{0.06F, 0.05F, 0.045F}, {}}; });
  }
  all.plinth_end = all.mesh.triangles.size();

  constexpr Vec3 up{0, 0, 1};
  const Vec3 water = appearance_of("water").colour;
  add(meshes.water.mesh, [&](std::size_t v, Vec3) {
    const float shallow = math::exp(-meshes.water.attribute("thickness_m")[v]);
    return Paint{mix(water, {0.04F, 0.07F, 0.06F}, shallow), up, 1};
  });
  add(meshes.ice.mesh, [&](std::size_t v, Vec3) {
    const float coverage = 0.35F + 0.65F * meshes.ice.attribute("coverage")[v];
    return Paint{mix(water, appearance_of("ice").colour, coverage), up, 0.6F, coverage};
  });

  // Thin snow takes the colour of what lies under it.
  const scene::RayTracer beneath(all.mesh);
  const float drop_m = 1e-4F * length(scene::bounds_of(all.mesh).high_m);
  add(meshes.snow.mesh, [&](std::size_t v, Vec3 normal) {
    const float coverage = meshes.snow.attribute("coverage")[v];
    Paint snow{snow_colour, normal, 0, 0, -math::log(math::max(1 - coverage, 1e-3F))};
    if (coverage > 0.99F) return snow;
    if (const auto hit =
            beneath.first_hit({meshes.snow.mesh.vertices_m[v] + drop_m * up, -1 * up})) {
      const Paint& under = all.paint[all.mesh.triangles[hit->triangle][0]];
      snow.colour = under.colour;
      snow.gloss = under.gloss;
      snow.ice = under.ice;
      if (coverage == 0) snow.normal = hit->normal;
    }
    return snow;
  });
  return all;
}

Stage::Stage(const cover::Surface& bare_scene, const cover::Meshes& meshes, Vec3 towards_sun,
             std::optional<float> base_m)
    : painted_(paint(bare_scene, meshes, base_m)), rays_(painted_.mesh), towards_sun_(towards_sun) {
  const auto [low, high] = scene::bounds_of(painted_.mesh);
  gap_m_ = 5e-5F * length(high - low) + 1e-6F * length(high);
  floe_m_ = length(high - low) / 22;
}

std::optional<Stage::Spot> Stage::trace(const scene::Ray& ray) const {
  const auto hit = rays_.first_hit(ray);
  if (!hit || std::isnan(hit->normal.z)) return std::nullopt;  // a sliver has no normal
  Spot spot{ray.at(hit->distance_m) + gap_m_ * hit->normal, {}};
  const std::array weights{1 - hit->u - hit->v, hit->u, hit->v};
  for (std::size_t k = 0; k < 3; ++k) {
    const Paint& corner = painted_.paint[painted_.mesh.triangles[hit->triangle][k]];
    const Vec3 normal = dot(corner.normal, hit->normal) > 0.3F ? corner.normal : hit->normal;
    spot.paint.colour = spot.paint.colour + weights[k] * corner.colour;
    spot.paint.normal = spot.paint.normal + weights[k] * normal;
    spot.paint.snow += weights[k] * corner.snow;
    spot.paint.gloss += weights[k] * corner.gloss;
    spot.paint.ice += weights[k] * corner.ice;
  }
  spot.paint.normal = normalised(spot.paint.normal);
  return spot;
}

std::optional<Stage::Seen> Stage::see(const scene::Ray& ray) const {
  const auto hit = rays_.first_hit(ray);
  if (!hit) return {};
  const std::size_t triangle = hit->triangle;
  if (triangle >= painted_.plinth_begin && triangle < painted_.plinth_end) return {};
  return Seen{ray.at(hit->distance_m), hit->normal};
}

bool Stage::is_sunlit(const Spot& spot, Vec3 towards_sun) const {
  return dot(spot.paint.normal, towards_sun) > 0 && !rays_.blocked({spot.point_m, towards_sun});
}

// After one bounce, the sky is taken as unobstructed.
Vec3 Stage::light_along(const scene::Ray& ray) const {
  const auto spot = trace(ray);
  if (!spot) return sky(ray.direction);
  const Paint& paint = spot->paint;
  const float facing = is_sunlit(*spot, towards_sun_) ? dot(paint.normal, towards_sun_) : 0;
  return times(mix(snow_colour, paint.colour, math::exp(-paint.snow)),
               facing * sun_colour + mix(zenith_colour, horizon_colour, 0.3F));
}

Shade Stage::shade(const scene::Ray& ray, const Dice& dice) const {
  const auto spot = trace(ray);
  if (!spot) return {{}, {}, {}, sky(ray.direction), 0, 0, {}};
  const Vec3 point_m = spot->point_m;
  const auto& [colour, normal, gloss, ice, snow] = spot->paint;
  float showing = math::exp(-snow);  // of the colour under the snow
  if (ice > 0) showing *= 1 - ice * frost_on_ice(point_m.x / floe_m_, point_m.y / floe_m_);
  // The sun is a square, five times too wide, which softens shadows as snow's translucency does.
  const Vec3 beside_sun = normalised(cross(towards_sun_, {0, 0, 1}));
  const Vec3 in_sun =
      (dice[0] - 0.5F) * cross(beside_sun, towards_sun_) + (dice[1] - 0.5F) * beside_sun;
  const Vec3 towards_sun = normalised(towards_sun_ + 0.045F * in_sun);
  // A point on a sphere that touches the surface gives a cosine-weighted direction.
  const Vec3 scattered = normalised(1.001F * normal + on_sphere(dice[2], dice[3]));
  Shade shade{.point_m = point_m,
              .normal = normal,
              .colour = mix(snow_colour, colour, showing),
              .mirrored = {},
              .facing = math::max(dot(normal, towards_sun_), 0.0F),
              .sunlit = is_sunlit(*spot, towards_sun) ? 1.0F : 0.0F,
              .ambient = light_along({point_m, scattered})};
  if (gloss * showing < 0.01F) return shade;

  // Schlick's reflectance, with its floor raised so that a lake seen from above shows the sky.
  const float facing = -dot(ray.direction, normal);
  const float grazing = (1 - facing) * math::square(math::square(1 - facing));
  const float reflectance = gloss * showing * (0.1F + 0.9F * grazing);
  shade.colour = (1 - reflectance) * shade.colour;
  shade.mirrored = reflectance * light_along({point_m, ray.direction + 2 * facing * normal});
  return shade;
}

Vec3 Shade::radiance() const {
  return mirrored + times(colour, facing * sunlit * sun_colour + ambient);
}

}  // namespace nivis::io
