#include "solver/scene/mesh_parts.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace nivis::scene {
namespace {

constexpr std::uint32_t unset = std::numeric_limits<std::uint32_t>::max();

// The finaliser of SplitMix64 (Steele, Lea and Flood 2014).
std::uint64_t scramble(std::uint64_t bits) {
  bits += 0x9E3779B97F4A7C15U;
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31U);
}

std::uint64_t hash_of(Vec3 point) {
  // Adding zero turns -0 into +0.
  const auto bits = [](float x) -> std::uint64_t { return std::bit_cast<std::uint32_t>(x + 0.0F); };
  return scramble(scramble(bits(point.x) << 32U | bits(point.y)) ^ bits(point.z));
}

// For each vertex, the first one in the same place.
std::vector<std::uint32_t> weld(const std::vector<Vec3>& vertices) {
  std::vector<std::uint32_t> table(std::bit_ceil(2 * vertices.size() + 1), unset);
  const std::size_t mask = table.size() - 1;
  std::vector<std::uint32_t> first(vertices.size());
  for (std::uint32_t v = 0; v < vertices.size(); ++v) {
    std::size_t slot = hash_of(vertices[v]) & mask;
    while (table[slot] != unset && vertices[table[slot]] != vertices[v]) slot = (slot + 1) & mask;
    if (table[slot] == unset) table[slot] = v;
    first[v] = table[slot];
  }
  return first;
}

// Union-find over the vertices, starting from the welded ones.
MeshParts connect(const TriangleMesh& mesh, std::vector<std::uint32_t> parent) {
  const auto root = [&](std::uint32_t v) {
    while (parent[v] != v) v = parent[v] = parent[parent[v]];
    return v;
  };
  for (const auto& corners : mesh.triangles) {
    const std::array roots{root(corners[0]), root(corners[1]), root(corners[2])};
    for (const std::uint32_t each : roots) parent[each] = std::ranges::min(roots);
  }

  MeshParts found;
  found.part_of_triangle.reserve(mesh.triangles.size());
  std::vector<std::uint32_t> part_of_root(parent.size(), unset);
  for (const auto& corners : mesh.triangles) {
    std::uint32_t& part = part_of_root[root(corners[0])];
    if (part == unset) {
      part = found.parts.size();
      found.parts.push_back({.bounds = {mesh.vertices_m[corners[0]], mesh.vertices_m[corners[0]]}});
    }
    found.part_of_triangle.push_back(part);
    auto& [low, high] = found.parts[part].bounds;
    for (const std::uint32_t corner : corners) {
      const Vec3 v = mesh.vertices_m[corner];
      low = {std::min(low.x, v.x), std::min(low.y, v.y), std::min(low.z, v.z)};
      high = {std::max(high.x, v.x), std::max(high.y, v.y), std::max(high.z, v.z)};
    }
  }
  return found;
}

// The exclusive-or of hashes is zero when each item came an even number of times, so it tells
// whether any edge is open without a table of edges.
struct Edges {
  std::uint64_t edges = 0;
  std::uint64_t ends = 0;

  void add(std::uint64_t edge, std::uint64_t from, std::uint64_t to) {
    edges ^= edge;
    ends ^= scramble(from) ^ scramble(to);
  }
  [[nodiscard]] bool are_an_open_ring() const { return edges != 0 && ends == 0; }
};

struct Tally {
  std::uint64_t edges = 0;
  Edges floor;
  Edges lid;
  double volume_m3 = 0;  // between the triangles and the part's lowest level
};

}  // namespace

MeshParts find_parts(const TriangleMesh& mesh) {
  const std::vector<std::uint32_t> welded = weld(mesh.vertices_m);
  MeshParts found = connect(mesh, welded);

  std::vector<Tally> tallies(found.parts.size());
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    Tally& tally = tallies[found.part_of_triangle[t]];
    const auto [low, high] = found.parts[found.part_of_triangle[t]].bounds;
    const float margin_m = 1e-3F * (high.z - low.z);
    const double plan_area_m2 = area_vector_m2(mesh, t).z;
    for (int corner = 0; corner < 3; ++corner) {
      const std::uint64_t from = welded[mesh.triangles[t][corner]];
      const std::uint64_t to = welded[mesh.triangles[t][(corner + 1) % 3]];
      tally.volume_m3 += plan_area_m2 * (mesh.vertices_m[from].z - low.z) / 3;
      if (from == to) continue;
      const std::uint64_t edge = scramble(std::min(from, to) << 32U | std::max(from, to));
      tally.edges ^= edge;
      const auto [lower_m, upper_m] = std::minmax(mesh.vertices_m[from].z, mesh.vertices_m[to].z);
      if (upper_m <= low.z + margin_m) tally.floor.add(edge, from, to);
      if (lower_m >= high.z - margin_m) tally.lid.add(edge, from, to);
    }
  }
  for (std::size_t part = 0; part < tallies.size(); ++part) {
    const Tally& tally = tallies[part];
    found.parts[part].closed = tally.edges == 0;
    found.parts[part].floorless = tally.floor.are_an_open_ring();
    found.parts[part].lidless = tally.lid.are_an_open_ring();
    found.parts[part].inside_out = tally.volume_m3 < 0;
  }
  return found;
}

}  // namespace nivis::scene
