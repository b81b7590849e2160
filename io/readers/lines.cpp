#include "io/readers/lines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "core/error.hpp"
#include "io/readers/files.hpp"

namespace nivis::io {
namespace {

constexpr std::size_t longest_line = 100'000;
constexpr std::size_t block_bytes = 4 * longest_line;

}  // namespace

Lines::Lines(const std::filesystem::path& file, std::string_view what)
    : file_(file.string()), what_(what) {
  require_file(file, what, 2 * gigabyte);
  if (is_utf16(opening_of(file))) {
    stream_ = std::make_unique<std::istringstream>(read_text(file, what));
  } else {
    stream_ = std::make_unique<std::ifstream>(file, std::ios::binary);
  }
  size_ = stream_->seekg(0, std::ios::end).tellg();
}

// Enough of it to hold the longest line and its end, unless the file ends first.
std::string_view Lines::text_from(std::size_t offset) {
  offset = std::min(offset, size_);
  const std::size_t needed_end = std::min(offset + longest_line + 2, size_);
  if (offset < block_offset_ || needed_end > block_offset_ + block_.size()) {
    block_.resize(std::min(block_bytes, size_ - offset));
    stream_->clear();
    stream_->seekg(static_cast<std::streamoff>(offset));
    stream_->read(block_.data(), static_cast<std::streamsize>(block_.size()));
    block_.resize(stream_->gcount());
    block_offset_ = offset;
  }
  return std::string_view(block_).substr(offset - block_offset_);
}

std::optional<std::string_view> Lines::next(Cursor& cursor) {
  const std::string_view text = text_from(cursor.offset);
  if (text.empty()) return {};
  std::string_view line(text.begin(),
                        std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }));
  cursor.offset += line.size() + (text.substr(line.size()).starts_with("\r\n") ? 2 : 1);
  ++cursor.line;
  if (std::ranges::any_of(line, [](unsigned char c) { return c == 0 || c > 127; })) {
    recoded_ = as_utf8(std::string(line), file_, what_);
    line = recoded_;
  }
  if (line.size() > longest_line) {
    throw InputError(
        fmt::format("{}:{}: the line is over the limit of {} characters. Save the table as CSV.",
                    file_, cursor.line, longest_line));
  }
  return line;
}

}  // namespace nivis::io
