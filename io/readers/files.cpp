#include "io/readers/files.hpp"

#include <cpl_string.h>
#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <fstream>
#include <vector>

#include "core/error.hpp"
#include "io/readers/text.hpp"

namespace nivis::io {
namespace {

std::string similar_file(const std::filesystem::path& file) {
  constexpr std::size_t most_looked_at = 2000;
  std::vector<std::string> names;
  std::error_code ignored;
  const auto folder = std::filesystem::absolute(file, ignored).parent_path();
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    names.push_back(entry.path().filename().string());
    if (names.size() == most_looked_at) break;
  }
  return nearest_word(file.filename().string(), names).value_or("");
}

std::string recoded(std::string& text, const char* encoding) {
  std::string utf8(2 * text.size(), '\0');
  char* in = text.data();
  char* out = utf8.data();
  std::size_t unread = text.size();
  std::size_t room = utf8.size();
  iconv_t converter = iconv_open("UTF-8", encoding);
  iconv(converter, &in, &unread, &out, &room);
  iconv_close(converter);
  // What could not be converted leaves a NUL, which marks the file as not text.
  utf8.resize(utf8.size() - room + (unread > 0 && room > 0 ? 1 : 0));
  return utf8;
}

}  // namespace

void require_file(const std::filesystem::path& file, std::string_view what,
                  std::uintmax_t most_bytes) {
  std::error_code ignored;
  if (!std::filesystem::exists(file, ignored)) {
    const std::string similar = similar_file(file);
    throw InputError(fmt::format("{}: there is no such file. {}", file.string(),
                                 similar.empty() ? fmt::format("Correct the path of the {}.", what)
                                                 : fmt::format("Did you mean {}?", similar)));
  }
  if (!std::filesystem::is_regular_file(file, ignored) || !std::ifstream(file)) {
    throw InputError(
        fmt::format("{}: this is not a file that can be read. Name the {}.", file.string(), what));
  }
  const std::uintmax_t bytes = std::filesystem::file_size(file, ignored);
  if (bytes == 0) {
    throw InputError(
        fmt::format("{}: the file is empty. Save or fetch the {} again.", file.string(), what));
  }
  if (bytes > most_bytes) {
    throw InputError(fmt::format("{}: {} MB is over the limit of {} MB for a {}. Cut it down.",
                                 file.string(), bytes / megabyte, most_bytes / megabyte, what));
  }
}

bool is_utf16(std::string_view bytes) {
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
}

std::string as_utf8(std::string bytes, const std::string& file, std::string_view what) {
  if (is_utf16(bytes)) {
    bytes = recoded(bytes, "UTF-16");
  } else if (CPLIsUTF8(bytes.data(), static_cast<int>(bytes.size())) == 0) {
    bytes = recoded(bytes, "LATIN1");
  }
  if (bytes.find('\0') != std::string::npos) {
    throw InputError(fmt::format(
        "{}: this is not text. Save the {} as plain text (CSV, for a spreadsheet), or unpack it.",
        file, what));
  }
  if (bytes.starts_with("\uFEFF")) bytes.erase(0, 3);
  return bytes;
}

std::string read_text(const std::filesystem::path& file, std::string_view what,
                      std::uintmax_t most_bytes) {
  require_file(file, what, most_bytes);
  std::string text(std::filesystem::file_size(file), '\0');
  std::ifstream(file, std::ios::binary)
      .read(text.data(), static_cast<std::streamsize>(text.size()));
  text = as_utf8(std::move(text), file.string(), what);
  replace_all(text, "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
  return text;
}

std::string opening_of(const std::filesystem::path& file) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) return {};
  std::string bytes(1024, '\0');
  std::ifstream stream(file, std::ios::binary);
  stream.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  bytes.resize(stream.gcount());
  return bytes;
}

std::string ending_of(const std::filesystem::path& file) {
  return lower_case(file.extension().string());
}

}  // namespace nivis::io
