// What is solid along one vertical line, from where it crosses a mesh that may be open, have
// flipped faces, or overlap itself.
#pragma once
#include "solver/scene/mesh_parts.hpp"
#include "solver/scene/span_map.hpp"

namespace nivis::scene {

struct Crossing {
  float z_m;
  std::uint32_t triangle;
  std::uint32_t part;
  bool faces_up;
};

// Appends the spans, lowest first. It sorts `crossings`, and uses `pieces` as working space.
void add_column_spans(std::span<Crossing> crossings, const MeshParts& parts,
                      std::vector<Span>& pieces, std::vector<Span>& spans);

}  // namespace nivis::scene
