// ParaView renders through X, and aborts without it. A display of the plug-in's own gives the same
// pictures on a desktop, over ssh and in a batch job.
#pragma once
#include <optional>

#include "io/catalyst/child.hpp"
#include "io/catalyst/descriptor.hpp"

namespace nivis::io::catalyst {

class VirtualDisplay {
 public:
  // Starts Xvfb and points this process at it. Without Xvfb, the user's own display stays in use.
  VirtualDisplay();

 private:
  Descriptor authority_;
  std::optional<Child> server_;
};

}  // namespace nivis::io::catalyst
