// The one reader of tables, as people save them: any separator, decimal commas, titles above the
// header, a row of units below it, comments and empty rows.
#pragma once
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/readers/lines.hpp"
#include "io/readers/text.hpp"

namespace nivis::io {

// "Temp (°C)" has the name "Temp" and the unit "°C"; "Temp (°C) max" has the name "Temp max".
struct Heading {
  std::string text;
  std::string name;
  std::string unit;
  std::string folded_text = folded(text);
  std::string folded_name = folded(name);
};

class Table {
 public:
  // The header is the line that holds most of the `expected` names. Throws InputError.
  Table(const std::filesystem::path& file, std::string_view what,
        const std::vector<std::string>& expected);

  // For formats that name their columns elsewhere. The rows begin after `skipped_lines`, and a
  // blank as separator stands for any run of blanks.
  Table(const std::filesystem::path& file, std::string_view what, std::size_t skipped_lines,
        char separator, const std::vector<std::string>& names);

  [[nodiscard]] const std::vector<Heading>& headings() const { return headings_; }
  [[nodiscard]] std::string heading_list() const;  // for a message
  // The lines above the header, in cells.
  [[nodiscard]] std::vector<std::vector<std::string>> preamble() const;

  // Case, spaces and punctuation do not matter. `column` throws where `find` gives nothing.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
  [[nodiscard]] std::size_t column(std::string_view name) const;

  bool next_row();
  // Passes over all but the last of the unwanted lines that follow, without splitting them.
  void skip_lines(const std::function<bool(std::string_view)>& is_unwanted);
  [[nodiscard]] std::size_t line() const { return cursor_.line; }
  [[nodiscard]] std::string_view cell(std::size_t column) const;
  // Nothing for an empty cell, "NA" and the like.
  [[nodiscard]] std::optional<double> optional_number(std::size_t column) const;
  // Of `text`, which is a part of that cell.
  [[nodiscard]] std::optional<double> number_in(std::string_view text, std::size_t column) const;
  [[nodiscard]] double number(std::size_t column) const;
  [[nodiscard]] bool is_missing(std::size_t column) const;

  // Throws "file:line: column X: problem".
  [[noreturn]] void fail(std::size_t column, std::string_view problem) const;

 private:
  using Cursor = Lines::Cursor;
  enum class Decimal { unknown, point, comma };

  void finish_row(std::string row, Cursor& cursor, std::vector<std::string>& cells) const;
  bool next_cells(Cursor& cursor, std::vector<std::string>& cells) const;
  void find_header(std::string_view what, const std::vector<std::string>& expected);
  void read_units();
  void find_decimal_mark();

  std::string file_;
  std::shared_ptr<Lines> lines_;  // a copy of the table reads on by itself
  char separator_ = ',';
  Decimal decimal_ = Decimal::unknown;
  std::size_t header_line_ = 0;
  std::vector<Heading> headings_;
  Cursor cursor_;
  std::vector<std::string> cells_;
};

}  // namespace nivis::io
