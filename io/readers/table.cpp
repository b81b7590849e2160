#include "io/readers/table.hpp"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <set>
#include <span>

#include "core/error.hpp"

namespace nivis::io {
namespace {

constexpr std::size_t most_preamble_lines = 500;
constexpr std::string_view digits = "0123456789";

// False if the line ends inside quotes.
bool split(std::string_view line, char separator, std::vector<std::string>& cells) {
  std::string spaced;
  if (separator == ' ') {
    spaced = line;
    std::ranges::replace(spaced, '\t', ' ');
    line = spaced;
  }
  cells.clear();
  const auto add_cell = [](void* text, std::size_t size, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(
        trimmed({static_cast<const char*>(text), size}));
  };
  csv_parser parser{};
  csv_init(&parser, 0);
  csv_set_delim(&parser, separator);
  csv_parse(&parser, line.data(), line.size(), add_cell, nullptr, &cells);
  csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
  const bool complete = csv_fini(&parser, add_cell, nullptr, &cells) == 0;
  csv_free(&parser);
  if (separator == ' ') std::erase(cells, "");
  return complete;
}

// A spreadsheet's errors start like comments, but stand for a value.
bool is_comment(std::string_view line) {
  constexpr std::array errors{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"};
  return line.starts_with('#') &&
         std::ranges::none_of(errors, [&](const char* error) { return line.starts_with(error); });
}

Heading heading_of(const std::string& cell) {
  std::string text = cell;
  replace_all(text, "\uFF08", "(");  // the wide brackets of East Asian keyboards
  replace_all(text, "\uFF09", ")");
  const std::size_t open = text.find_last_of("([");
  const std::size_t close = text.find_first_of(")]", open);
  if (open == 0 || close == std::string::npos) return {cell, text, ""};
  const std::string name = std::string(trimmed(text.substr(0, open))) + text.substr(close + 1);
  return {cell, name, std::string(trimmed(text.substr(open + 1, close - open - 1)))};
}

// Whether the marks could part thousands, as in "1,234" and "12.345.678".
bool is_grouped(std::string_view number, char mark) {
  if (number.starts_with('-') || number.starts_with('+')) number.remove_prefix(1);
  const std::size_t first = number.find(mark);
  if (first < 1 || first > 3 || number.front() == '0' || (number.size() - first) % 4 != 0) {
    return false;
  }
  for (std::size_t i = first; i < number.size(); ++i) {
    if ((number[i] == mark) != ((i - first) % 4 == 0)) return false;
  }
  return true;
}

std::optional<double> parse_with_mark(std::string text, char decimal) {
  // Spaces of three widths and apostrophes only ever part thousands.
  for (const std::string_view group : {"\u00A0", "\u202F", " ", "'", "\u2019"}) {
    replace_all(text, group, decimal == ',' ? "." : ",");
  }
  replace_all(text, "\u2212", "-");
  const char thousands = decimal == ',' ? '.' : ',';
  if (text.find(thousands) != std::string::npos) {
    const std::size_t whole = std::min(text.find(decimal), text.size());
    if (!is_grouped(text.substr(0, whole), thousands) || text.rfind(thousands) > whole) return {};
    std::erase(text, thousands);
  }
  std::ranges::replace(text, decimal, '.');
  return parse_number(text);
}

}  // namespace

Table::Table(const std::filesystem::path& file, std::string_view what,
             const std::vector<std::string>& expected)
    : file_(file.string()), lines_(std::make_shared<Lines>(file, what)) {
  find_header(what, expected);
  read_units();
  find_decimal_mark();
}

Table::Table(const std::filesystem::path& file, std::string_view what, std::size_t skipped_lines,
             char separator, const std::vector<std::string>& names)
    : file_(file.string()),
      lines_(std::make_shared<Lines>(file, what)),
      separator_(separator),
      decimal_(Decimal::point) {
  for (const std::string& name : names) headings_.push_back({name, name, ""});
  while (cursor_.line < skipped_lines && lines_->next(cursor_)) {
  }
}

void Table::skip_lines(const std::function<bool(std::string_view)>& is_unwanted) {
  Cursor ahead = cursor_;
  for (Cursor before = ahead; const auto line = lines_->next(ahead); before = ahead) {
    if (!is_unwanted(*line)) return;
    cursor_ = before;
  }
}

// A spreadsheet quotes a cell that holds several lines.
void Table::finish_row(std::string row, Cursor& cursor, std::vector<std::string>& cells) const {
  constexpr std::size_t most_lines_in_row = 20;
  const std::size_t first = cursor.line;
  do {
    const auto line = lines_->next(cursor);
    if (!line || cursor.line > first + most_lines_in_row)
      throw InputError(
          fmt::format("{}:{}: a quote is not closed. Close it, or delete it.", file_, first));
    row.append(" ").append(*line);
  } while (!split(row, separator_, cells));
}

bool Table::next_cells(Cursor& cursor, std::vector<std::string>& cells) const {
  while (const auto line = lines_->next(cursor)) {
    const std::string_view content = trimmed(*line);
    if (is_comment(content)) continue;
    const auto row = separator_ == ' ' ? content.substr(0, content.find_first_of("#;")) : *line;
    if (!split(row, separator_, cells)) finish_row(std::string(row), cursor, cells);
    const bool repeats_header = cells.size() == headings_.size() &&
                                std::ranges::equal(cells, headings_, {}, {}, &Heading::text);
    if (!repeats_header && !std::ranges::all_of(cells, &std::string::empty)) return true;
  }
  return false;
}

void Table::find_header(std::string_view what, const std::vector<std::string>& expected) {
  std::set<std::string> wanted;
  for (const std::string& name : expected) wanted.insert(folded(name));
  const auto is_wanted = [&](const std::string& text) {
    const Heading heading = heading_of(text);
    return wanted.contains(heading.folded_text) || wanted.contains(heading.folded_name);
  };
  std::ptrdiff_t best_score = 0;
  std::vector<std::string> cells;
  std::vector<std::string> header;
  for (Cursor cursor; cursor.line < most_preamble_lines;) {
    const auto line = lines_->next(cursor);
    if (!line) break;
    for (const char separator : {',', ';', '\t', '|', ' '}) {
      split(trimmed(*line).starts_with('#') ? trimmed(*line).substr(1) : *line, separator, cells);
      // Words in a title or a comment count for less than cells.
      const bool prose = separator == ' ' || line->starts_with('#');
      const std::ptrdiff_t score = std::ranges::count_if(cells, is_wanted) * (prose ? 2 : 3);
      if (score <= best_score) continue;
      best_score = score;
      header = cells;
      separator_ = separator;
      cursor_ = cursor;
    }
  }
  if (header.empty()) {
    const auto shown = std::span(expected).first(std::min<std::size_t>(expected.size(), 4));
    throw InputError(
        fmt::format("{}: no header was found. A {} needs a row of column names such as {}.", file_,
                    what, fmt::join(shown, ", ")));
  }
  header_line_ = cursor_.line;
  for (const std::string& text : header) headings_.push_back(heading_of(text));
}

// Up to three rows without data may follow the header. The first holds units.
void Table::read_units() {
  const auto is_data = [](const std::string& text) {
    const auto count = std::ranges::count_if(text, [](char c) { return c >= '0' && c <= '9'; });
    return count >= 4 || parse_with_mark(text, '.') || parse_with_mark(text, ',');
  };
  std::vector<std::string> cells;
  for (int row = 0; row < 3; ++row) {
    Cursor ahead = cursor_;
    if (!next_cells(ahead, cells) || std::ranges::any_of(cells, is_data)) return;
    cursor_ = ahead;
    for (std::size_t c = 0; row == 0 && c < std::min(cells.size(), headings_.size()); ++c) {
      std::erase_if(cells[c], [](char letter) {
        return letter == '[' || letter == ']' || letter == '(' || letter == ')';
      });
      if (headings_[c].unit.empty()) headings_[c].unit = cells[c];
    }
  }
}

// The first number that can be read only one way decides for the file.
void Table::find_decimal_mark() {
  constexpr std::size_t most_rows_searched = 5000;
  std::vector<std::string> cells;
  for (Cursor ahead = cursor_; ahead.line < most_rows_searched && next_cells(ahead, cells);) {
    for (const std::string& text : cells) {
      const bool with_point = parse_with_mark(text, '.').has_value();
      if (with_point == parse_with_mark(text, ',').has_value()) continue;
      decimal_ = with_point ? Decimal::point : Decimal::comma;
      return;
    }
  }
}

std::vector<std::vector<std::string>> Table::preamble() const {
  std::vector<std::vector<std::string>> rows;
  for (Cursor cursor; rows.size() + 1 < header_line_;) {
    split(lines_->next(cursor).value_or(""), separator_, rows.emplace_back());
  }
  return rows;
}

std::optional<std::size_t> Table::find(std::string_view name) const {
  const std::string wanted = folded(name);
  for (const auto part : {&Heading::folded_text, &Heading::folded_name}) {
    std::optional<std::size_t> found;
    for (std::size_t c = 0; c < headings_.size(); ++c) {
      if (headings_[c].*part != wanted) continue;
      if (found) {
        throw InputError(fmt::format("{}:{}: columns {} and {} are both called {}. Rename one.",
                                     file_, header_line_, *found + 1, c + 1, name));
      }
      found = c;
    }
    if (found) return found;
  }
  return {};
}

std::string Table::heading_list() const {
  std::string list;
  for (const Heading& heading : headings_)
    list.append(list.empty() ? "" : ", ").append(heading.text);
  return fmt::format("{:.600}", list);
}

std::size_t Table::column(std::string_view name) const {
  if (const auto found = find(name)) return *found;

  throw InputError(fmt::format("{}:{}: there is no column {}. Add it, or rename one of: {}.", file_,
                               header_line_, name, heading_list()));
}

bool Table::next_row() {
  if (!next_cells(cursor_, cells_)) return false;
  const std::size_t width = headings_.size();
  const bool too_long = cells_.size() > width && !std::all_of(cells_.begin() + width, cells_.end(),
                                                              std::mem_fn(&std::string::empty));
  if (too_long || (separator_ == ' ' && cells_.size() < width)) {
    throw InputError(fmt::format(
        "{}:{}: the row has {} cells, but the header has {}. {}", file_, line(), cells_.size(),
        width,
        separator_ == ',' ? "With decimal commas, separate the cells with semicolons."
                          : "Give every column one value, with the header's separator between."));
  }
  return true;
}

std::string_view Table::cell(std::size_t column) const {
  return column < cells_.size() ? cells_[column] : std::string_view();
}

bool Table::is_missing(std::size_t column) const {
  static constexpr std::array<std::string_view, 12> words{
      "", "na", "n/a", "#n/a", "nan", "null", "none", "-", "--", "m", "\u2013", "\u2014"};
  return std::ranges::find(words, lower_case(cell(column))) != words.end();
}

std::optional<double> Table::optional_number(std::size_t column) const {
  return number_in(cell(column), column);
}

std::optional<double> Table::number_in(std::string_view text, std::size_t column) const {
  if (decimal_ != Decimal::comma) {
    if (const auto plain = parse_number(text)) return plain;
  }
  if (text.empty() || is_missing(column)) return {};
  if (decimal_ == Decimal::unknown && is_grouped(text, ',') && text.find(',') == text.rfind(',')) {
    fail(column, fmt::format("the comma in {} could mark decimals or thousands. Write the number "
                             "with a decimal point and no other mark.",
                             text));
  }
  const bool comma = decimal_ == Decimal::comma ||
                     (decimal_ == Decimal::unknown && !parse_with_mark(std::string(text), '.'));
  if (const auto value = parse_with_mark(std::string(text), comma ? ',' : '.')) return value;
  const bool other_mark = text.find_first_of(digits) != std::string_view::npos &&
                          parse_with_mark(std::string(text), comma ? '.' : ',');
  fail(column,
       other_mark
           ? fmt::format(
                 "{} has another decimal mark than the rest of the file. Use one throughout.", text)
           : fmt::format("\"{:.40}\" is not a number. Correct it, or leave the cell empty.", text));
}

double Table::number(std::size_t column) const {
  if (const auto value = optional_number(column)) return *value;
  fail(column, "the value is missing. Fill it in, or delete the row.");
}

void Table::fail(std::size_t column, std::string_view problem) const {
  throw InputError(
      fmt::format("{}:{}: column {}: {}", file_, line(), headings_[column].text, problem));
}

}  // namespace nivis::io
