// What runs of one scene can share, and the inputs that each part depends on.
#pragma once
#include "core/memo.hpp"
#include "solver/scene/scene.hpp"
#include "solver/wind/wind.hpp"

namespace nivis::simulation {

// For whatever follows from the layout's shape and place alone: sites, faces, views and shadows.
Memo geometry_memo(const Memo& memo, const scene::Layout& layout);

// For the flows over that bare shape.
Memo wind_memo(const Memo& geometry, const scene::Layout& layout, wind::Params params,
               const wind::Anemometer& anemometer);

scene::Scene recall_scene(const Memo& geometry, scene::Layout layout);

}  // namespace nivis::simulation
