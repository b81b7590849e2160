// Which sites exchange snow with which of the air's cells.
#pragma once
#include <memory>
#include <span>
#include <vector>

#include "solver/drift/passages.hpp"

namespace nivis::drift {

// A cell, with all its sites.
struct Contact {
  Cell cell;
  std::span<const Index> sites;
  float area_m2;  // of the cell's floor that each site serves
};

class Contacts {
 public:
  // Sites beside a cell beyond the reaches go to the nearest within them. Costs nothing for the
  // grid of the last call.
  std::span<const Contact> find(const std::shared_ptr<const AirGrid>& grid, Reach x, Reach y,
                                Index site_count, float site_m2);

 private:
  std::shared_ptr<const AirGrid> grid_;
  std::vector<Index> sites_;
  std::vector<Contact> contacts_;
};

}  // namespace nivis::drift
