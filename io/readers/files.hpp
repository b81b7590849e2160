// What every reader checks before it opens a file.
#pragma once
#include <filesystem>
#include <string>

namespace nivis::io {

// Throws InputError unless this is an ordinary file on disk, of a size that `what` could have.
void require_file(const std::filesystem::path& file, std::string_view what,
                  std::uintmax_t most_bytes);

inline constexpr std::uintmax_t megabyte = 1'000'000;
inline constexpr std::uintmax_t gigabyte = 1000 * megabyte;

// Told by the byte-order mark.
bool is_utf16(std::string_view bytes);

// From UTF-8, UTF-16 or Latin-1. Throws InputError for bytes that are not text.
std::string as_utf8(std::string bytes, const std::string& file, std::string_view what);

// The whole file as UTF-8, with lines that end in "\n".
std::string read_text(const std::filesystem::path& file, std::string_view what,
                      std::uintmax_t most_bytes = 2 * gigabyte);

// Its first bytes, which tell the format whatever the file is called.
std::string opening_of(const std::filesystem::path& file);

// Lower case, with the dot.
std::string ending_of(const std::filesystem::path& file);

}  // namespace nivis::io
