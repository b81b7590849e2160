// Marching squares, on a graph. Round each corner of the grid, links lead anticlockwise through a
// ring of four sites, or through a chain that starts and ends at a border. Each link and border
// lies in two such polygons, once each way, so the mesh is closed however the patches fold.
#include "solver/cover/slab.hpp"

#include <bit>
#include <cmath>
#include <numeric>

namespace nivis::cover {
namespace {

using Vertex = std::uint32_t;
using Triangle = std::array<Vertex, 3>;

// The top and bottom vertices at a site or border.
struct Post {
  Vertex top;
  Vertex bottom;
};

// Which of a site's sides are borders: a bit a side.
struct Borders {
  bool present = false;
  std::uint8_t all = 0;

  [[nodiscard]] bool has(Index side) const { return (all >> side & 1) != 0; }
  // The site's own comes first.
  [[nodiscard]] Vertex posts_before(Index side) const {
    return 1 + std::popcount(all & ((1U << side) - 1));
  }
};

// The sites round a corner of the grid, from one border to the next.
struct Chain {
  Index last = none;
  Index side = 0;  // of the last site's border
  Index links = 0;
};

class Mesher {
 public:
  Mesher(const SiteMap& map, const Slab& slab)
      : map_(map),
        slab_(slab),
        layers_(slab.bottom_m.empty() ? 1 : 2),
        borders_(map.count()),
        first_vertex_(map.count() + 1) {
    for_each_site(map, [&](Index site) {
      if (slab.presence[site] <= 0) return;
      borders_[site] = borders_of(site);
      first_vertex_[site + 1] = layers_ * borders_[site].posts_before(sides);
    });
    std::partial_sum(first_vertex_.begin(), first_vertex_.end(), first_vertex_.begin());
  }

  [[nodiscard]] Vertex vertex_count() const { return first_vertex_.back(); }

  void write_vertices(Index site, SlabMesh& out) const {
    if (!borders_[site].present) return;
    Vertex next = first_vertex_[site];
    const auto add = [&](Vec3 point_m, Role role) {
      out.mesh.vertices_m[next] = point_m;
      out.site[next] = site;
      out.role[next++] = role;
    };
    const auto add_seam = [&](Vec3 point_m) {
      add(point_m + Vec3{0, 0, slab_.seam_m}, Role::seam);
      if (layers_ == 2) add(point_m, Role::seam);
    };
    add(slab_.top_m[site], Role::top);
    if (layers_ == 2) add(at_height(site, slab_.bottom_m), Role::bottom);
    for (Index side = 0; side < sides; ++side) {
      if (!borders_[site].has(side)) continue;
      const Index link = map_.links[site][side];
      if (is_site(link)) {
        const float share = slab_.presence[site] / (slab_.presence[site] - slab_.presence[link]);
        const Vec3 from_m = at_height(site, slab_.level_m);
        add_seam(from_m +
                 math::clamp(share, 0.02F, 0.98F) * (at_height(link, slab_.level_m) - from_m));
        continue;
      }
      const Rim& rim = map_.rims[rim_of(link)];
      const Vec3 offset_m = rim.reach * map_.step_m(site, side);
      if (rim.edge == Edge::drop) {
        add_seam(at_height(site, slab_.level_m) + offset_m);
        continue;
      }
      const float height_m = slab_.top_m[site].z - slab_.level_m[site];
      add(slab_.top_m[site] + offset_m + height_m * Vec3{rim.lean_x, rim.lean_y, 0}, Role::top);
      if (layers_ == 2) add(at_height(site, slab_.bottom_m) + offset_m, Role::bottom);
    }
  }

  // A ring belongs to its south-west site, and a chain to its first.
  template <class Add>
  void triangles(Index site, const Add& add) const {
    const Borders borders = borders_[site];
    if (!borders.present) return;
    if (!borders.has(0) && !borders.has(1)) ring(site, add);
    if (borders.all == 0) return;
    for (Index side = 0; side < sides; ++side) {
      if (borders.has(side)) polygon(site, side, add);
    }
  }

 private:
  [[nodiscard]] Borders borders_of(Index site) const {
    Borders borders{.present = true};
    for (Index side = 0; side < sides; ++side) {
      const Index link = map_.links[site][side];
      if (!is_site(link) || slab_.presence[link] <= 0) borders.all |= 1U << side;
    }
    return borders;
  }

  [[nodiscard]] Vec3 at_height(Index site, std::span<const float> z_m) const {
    const Vec3 point_m = map_.position_m(site);
    return {point_m.x, point_m.y, z_m[site]};
  }

  [[nodiscard]] Post post(Index site) const {
    return {first_vertex_[site], first_vertex_[site] + 1};
  }

  [[nodiscard]] Post post(Index site, Index side) const {
    const Vertex top = first_vertex_[site] + layers_ * borders_[site].posts_before(side);
    return {top, top + 1};
  }

  template <class Add>
  void face(Post a, Post b, Post c, const Add& add) const {
    add({a.top, b.top, c.top});
    if (layers_ == 2) add({a.bottom, c.bottom, b.bottom});
  }

  template <class Add>
  void ring(Index a, const Add& add) const {
    const Index b = map_.links[a][0];
    const Index d = map_.links[a][1];
    const Index c = map_.links[b][1];
    if (borders_[b].has(1) || map_.links[d][0] != c) return;
    const auto contour = slab_.contour;
    if (!contour.empty() && std::abs(contour[b] - contour[d]) < std::abs(contour[a] - contour[c])) {
      face(post(a), post(b), post(d), add);
      face(post(b), post(c), post(d), add);
    } else {
      face(post(a), post(b), post(c), add);
      face(post(a), post(c), post(d), add);
    }
  }

  [[nodiscard]] Chain follow(Index site, Index border) const {
    Chain chain{.last = site, .side = right_of(border)};
    for (; !borders_[chain.last].has(chain.side); chain.side = left_of(chain.side), ++chain.links) {
      chain.last = map_.links[chain.last][chain.side];
    }
    return chain;
  }

  // A fan from the chain's second site. A chain that winds over itself fans from its first border
  // instead, since two such spirals side by side could share a diagonal between sites.
  template <class Add>
  void polygon(Index first, Index border, const Add& add) const {
    const Chain chain = follow(first, border);
    const Post start = post(first, border);
    const Post end = post(chain.last, chain.side);
    const bool from_border = chain.links == 0 || chain.links >= sides;
    const Post apex = from_border ? start : post(map_.links[first][right_of(border)]);
    if (!from_border) face(apex, start, post(first), add);
    Index site = first;
    for (Index k = 0, side = right_of(border); k < chain.links; ++k, side = left_of(side)) {
      const Index next = map_.links[site][side];
      if (from_border || k > 1) face(apex, post(site), post(next), add);
      site = next;
    }
    if (from_border || chain.links > 1) face(apex, post(site), end, add);
    if (!from_border) face(apex, end, start, add);

    // An outline of two edges has no width, and needs no wall.
    const Chain next = follow(chain.last, chain.side);
    if (layers_ == 1 || (next.last == first && next.side == border)) return;
    add({start.top, end.top, end.bottom});
    add({start.top, end.bottom, start.bottom});
  }

  const SiteMap& map_;
  const Slab& slab_;
  Vertex layers_;
  std::vector<Borders> borders_;
  std::vector<Vertex> first_vertex_;
};

}  // namespace

SlabMesh mesh_slab(const SiteMap& map, const Slab& slab) {
  const Mesher mesher(map, slab);
  std::vector<std::size_t> first_triangle(blocks_in(map.count(), loop_block) + 1);
  for_each_range(map.count(), loop_block, [&](Index begin, Index end) {
    std::size_t count = 0;
    for (Index site = begin; site < end; ++site) {
      mesher.triangles(site, [&](const Triangle&) { ++count; });
    }
    first_triangle[begin / loop_block + 1] = count;
  });
  std::partial_sum(first_triangle.begin(), first_triangle.end(), first_triangle.begin());

  SlabMesh out;
  out.mesh.vertices_m.resize(mesher.vertex_count());
  out.mesh.triangles.resize(first_triangle.back());
  out.site.resize(mesher.vertex_count());
  out.role.resize(mesher.vertex_count());
  for_each_range(map.count(), loop_block, [&](Index begin, Index end) {
    Triangle* next = out.mesh.triangles.data() + first_triangle[begin / loop_block];
    for (Index site = begin; site < end; ++site) {
      mesher.write_vertices(site, out);
      mesher.triangles(site, [&](const Triangle& triangle) { *next++ = triangle; });
    }
  });
  return out;
}

std::vector<float> at_vertices(const SlabMesh& slab, std::span<const float> site_values) {
  std::vector<float> values(slab.site.size());
  for_each(count_of(values), [=, out = values.data(), site = slab.site.data()](Index vertex) {
    out[vertex] = site_values[site[vertex]];
  });
  return values;
}

std::vector<float> thickness_at_vertices(const SlabMesh& slab, std::span<const float> thickness_m) {
  std::vector<float> values = at_vertices(slab, thickness_m);
  for_each(count_of(values), [out = values.data(), role = slab.role.data()](Index vertex) {
    out[vertex] = role[vertex] == Role::seam ? 0 : out[vertex];
  });
  return values;
}

}  // namespace nivis::cover
