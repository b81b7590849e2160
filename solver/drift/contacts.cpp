#include "solver/drift/contacts.hpp"

#include <algorithm>
#include <utility>

namespace nivis::drift {

std::span<const Contact> Contacts::find(const std::shared_ptr<const AirGrid>& grid, Reach x,
                                        Reach y, Index site_count, float site_m2) {
  if (std::exchange(grid_, grid) == grid) return contacts_;
  const Lattice lattice = grid->lattice;
  std::vector<std::pair<Index, Index>> by_cell;
  for (Index site = 0; site < site_count; ++site) {
    if (grid->surface_cell[site] == AirGrid::no_cell) continue;
    const Cell cell = lattice.locate(grid->surface_cell[site]);
    by_cell.emplace_back(lattice.cell(x.cell(x.number(cell.i)), y.cell(y.number(cell.j)), cell.k),
                         site);
  }
  std::ranges::sort(by_cell);

  sites_.resize(by_cell.size());
  contacts_.clear();
  for (std::size_t first = 0, end = 0; first < by_cell.size(); first = end) {
    const Index cell = by_cell[first].first;
    for (; end < by_cell.size() && by_cell[end].first == cell; ++end)
      sites_[end] = by_cell[end].second;
    // They share its floor, or cells that happen to hold fewer would give each of them more.
    const float floor_m2 = landing_area_m2(*grid, cell);
    const float shared_m2 = std::min(floor_m2 / static_cast<float>(end - first), 4 * site_m2);
    contacts_.push_back({lattice.locate(cell), std::span(sites_).subspan(first, end - first),
                         floor_m2 < site_m2 ? site_m2 : shared_m2});
  }
  return contacts_;
}

}  // namespace nivis::drift
