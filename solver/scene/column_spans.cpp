#include "solver/scene/column_spans.hpp"

#include <algorithm>
#include <tuple>

namespace nivis::scene {
namespace {

// A closed part is solid wherever its surface winds round the point. If flipped faces spoil that
// count, crossings simply alternate between in and out.
void add_closed_spans(std::span<const Crossing> downward, std::vector<Span>& spans) {
  const bool balanced =
      2 * std::ranges::count(downward, true, &Crossing::faces_up) == count_of(downward);
  int winding = 0;
  for (const Crossing& crossing : downward) {
    if (winding == 0) spans.push_back({crossing.z_m, crossing.z_m, crossing.triangle});
    spans.back().bottom_m = crossing.z_m;
    winding += (balanced ? crossing.faces_up : winding == 0) ? 1 : -1;
  }
}

// In an open part a top pairs with the underside that follows it. Any other crossing is a sheet,
// except that the last top of a part with no floor reaches down to where the floor would be.
void add_open_spans(std::span<const Crossing> downward, const MeshPart& part,
                    std::vector<Span>& spans) {
  bool inside = false;
  for (const Crossing& crossing : downward) {
    if (crossing.faces_up || !inside) spans.push_back({0, crossing.z_m, crossing.triangle});
    spans.back().bottom_m = crossing.z_m;
    inside = crossing.faces_up;
  }
  if (inside && part.floorless) spans.back().bottom_m = part.bounds.low_m.z;
}

bool encloses(const Bounds& outer, const Bounds& inner) {
  const Vec3 below = inner.low_m - outer.low_m;
  const Vec3 above = outer.high_m - inner.high_m;
  return std::min({below.x, below.y, below.z, above.x, above.y, above.z}) > 0;
}

// A shell wound inward, within one wound outward, is a hollow in it.
bool is_cavity(const MeshParts& found, const Span& inner, const Span& outer) {
  const MeshPart& hollow = found.parts[found.part_of_triangle[inner.top_triangle]];
  const MeshPart& solid = found.parts[found.part_of_triangle[outer.top_triangle]];
  return hollow.closed && hollow.inside_out && solid.closed && !solid.inside_out &&
         encloses(solid.bounds, hollow.bounds);
}

// Appends the union of the pieces, lowest first.
void join(std::vector<Span>& pieces, const MeshParts& parts, std::vector<Span>& spans) {
  std::ranges::sort(pieces, {},
                    [](const Span& s) { return std::pair(s.bottom_m, s.top_triangle); });
  const std::size_t first = spans.size();
  for (const Span& piece : pieces) {
    if (spans.size() == first || piece.bottom_m > spans.back().top_m) {
      spans.push_back(piece);
    } else if (piece.top_m > spans.back().top_m) {
      spans.back() = {spans.back().bottom_m, piece.top_m, piece.top_triangle};
    } else if (const Span whole = spans.back(); is_cavity(parts, piece, whole)) {
      spans.back().top_m = piece.bottom_m;
      spans.push_back({piece.top_m, whole.top_m, whole.top_triangle});
    }
  }
}

// Modellers leave out a top that another part hides. A part with no lid is filled, from its
// underside, where another piece lies on its rim; under the open sky it stays a bucket.
void fill_to_lid(const Crossing& underside, const MeshPart& part, std::vector<Span>& pieces) {
  const float rim_m = part.bounds.high_m.z;
  const float margin_m = 1e-3F * (rim_m - part.bounds.low_m.z);
  for (Span& lid : pieces) {
    if (lid.bottom_m <= rim_m + margin_m && lid.top_m >= rim_m - margin_m) {
      lid.bottom_m = std::min(lid.bottom_m, underside.z_m);
    }
  }
}

}  // namespace

void add_column_spans(std::span<Crossing> crossings, const MeshParts& parts,
                      std::vector<Span>& pieces, std::vector<Span>& spans) {
  // By part and then downward. Of two crossings at one height, the top comes first.
  std::ranges::sort(crossings, {}, [](const Crossing& c) {
    return std::tuple(c.part, -c.z_m, !c.faces_up, c.triangle);
  });
  pieces.clear();
  for (auto begin = crossings.begin(), end = begin; begin != crossings.end(); begin = end) {
    while (end != crossings.end() && end->part == begin->part) ++end;
    const MeshPart& part = parts.parts[begin->part];
    if (part.closed) {
      add_closed_spans({begin, end}, pieces);
    } else {
      add_open_spans({begin, end}, part, pieces);
    }
  }
  for (std::size_t k = 0; k < crossings.size(); ++k) {
    const Crossing& crossing = crossings[k];
    if (crossing.faces_up || (k > 0 && crossings[k - 1].part == crossing.part)) continue;
    const MeshPart& part = parts.parts[crossing.part];
    if (part.lidless) fill_to_lid(crossing, part, pieces);
  }
  join(pieces, parts, spans);
}

}  // namespace nivis::scene
