#include "io/writers/base64.hpp"

#include <cpl_string.h>

#include "solver/grid/field.hpp"

namespace nivis::io {

std::string base64(std::string_view bytes) {
  char* encoded = CPLBase64Encode(count_of(bytes), reinterpret_cast<const GByte*>(bytes.data()));
  std::string text = encoded;
  CPLFree(encoded);
  return text;
}

}  // namespace nivis::io
