// Results that the members of a sweep share, as files that all their processes can reach.
#pragma once
#include <filesystem>

#include "core/memo.hpp"

namespace nivis::io {

// The first to need a result works it out, while any others that need it wait.
Memo shared_work_in(const std::filesystem::path& folder);

}  // namespace nivis::io
