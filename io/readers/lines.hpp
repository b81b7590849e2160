// The lines of a text file, of which only a block is in memory at a time.
#pragma once
#include <filesystem>
#include <istream>
#include <memory>
#include <optional>
#include <string>

namespace nivis::io {

class Lines {
 public:
  struct Cursor {
    std::size_t offset = 0;
    std::size_t line = 0;  // the number of the last one read
  };

  // Throws InputError.
  Lines(const std::filesystem::path& file, std::string_view what);

  [[nodiscard]] const std::string& file() const { return file_; }

  // The line at the cursor, as UTF-8 and without its end. It lasts until the next call.
  std::optional<std::string_view> next(Cursor& cursor);

 private:
  std::string_view text_from(std::size_t offset);

  std::string file_;
  std::string what_;
  std::unique_ptr<std::istream> stream_;
  std::size_t size_ = 0;
  std::string block_;
  std::size_t block_offset_ = 0;
  std::string recoded_;
};

}  // namespace nivis::io
