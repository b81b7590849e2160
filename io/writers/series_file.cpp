#include "io/writers/series_file.hpp"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <fstream>

#include "core/error.hpp"
#include "io/writers/files.hpp"
#include "io/writers/tables.hpp"

namespace nivis::io {

namespace fs = std::filesystem;

SeriesFile::SeriesFile(fs::path file, const std::vector<std::string>& names)
    : file_(std::move(file)), waiting_("time") {
  for (const std::string& name : names) waiting_ += ',' + csv_cell(name);
  waiting_ += '\n';
}

void SeriesFile::add_row(Time time, std::span<const float> values) {
  constexpr std::size_t most_waiting_bytes = 1 << 18;
  waiting_ += to_iso8601(time);
  std::array<char, 32> cell{','};
  for (const float value : values) {
    // The shortest text that reads back as the same float. Adding zero turns -0 into 0.
    waiting_.append(cell.data(),
                    std::to_chars(&cell[1], cell.data() + cell.size(), value + 0.0F).ptr);
  }
  waiting_ += '\n';
  if (waiting_.size() > most_waiting_bytes) flush();
}

void SeriesFile::flush() {
  std::ofstream stream(file_, std::ios::binary | std::ios::app);
  if (stream) fs::resize_file(file_, bytes_written_);
  stream << waiting_;
  stream.close();
  if (!stream) {
    const std::string reason = std::strerror(errno);
    std::error_code ignored;
    fs::resize_file(file_, bytes_written_, ignored);
    throw write_error(file_, reason);
  }
  bytes_written_ += waiting_.size();
  waiting_.clear();
}

void SeriesFile::archive(Archive& archive) {
  if (!archive.restoring()) {
    flush();
    flush_to_disk(file_);
  }
  archive.keep("series/bytes_written", bytes_written_);
  waiting_.clear();
  if (!fs::exists(file_) || fs::file_size(file_) < bytes_written_) {
    throw InputError(
        fmt::format("{} has lost rows since the checkpoint, so the run cannot go on.\n"
                    "Put the file back as it was, or start again with --overwrite.",
                    file_.string()));
  }
}

}  // namespace nivis::io
