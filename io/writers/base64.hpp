#pragma once
#include <string>
#include <string_view>

namespace nivis::io {

std::string base64(std::string_view bytes);

}  // namespace nivis::io
