#include "io/scenario/section.hpp"

#include <fmt/format.h>

#include <cmath>
#include <sstream>

#include "io/readers/text.hpp"
#include "io/scenario/document.hpp"

namespace nivis::io {

// Finds the TOML that a Section stands for.
struct Nodes {
  static toml::table* table(const Section& section, bool create = false) {
    toml::table* table = &section.document_->root;
    for (const auto& [key, entry] : section.steps_) {
      if (create) table->insert(key, toml::table());
      toml::node* node = table->get(key);
      if (node == nullptr) return nullptr;
      table = (entry ? node->as_array()->get(*entry) : node)->as_table();
    }
    return table;
  }

  static const toml::node* value(const Section& section, const std::string& key) {
    const toml::table* found = table(section);
    return found == nullptr ? nullptr : found->get(key);
  }

  static std::vector<const toml::node*> items(const Section& section, const std::string& key) {
    const toml::node* node = value(section, key);
    if (node == nullptr) return {};
    if (!node->is_array()) return {node};
    std::vector<const toml::node*> list;
    for (const toml::node& item : *node->as_array()) list.push_back(&item);
    return list;
  }

  template <class T>
  static void set(const Section& section, const std::string& key, T value) {
    table(section, true)->insert_or_assign(key, std::move(value));
  }
};

namespace {

constexpr std::size_t most_entries = 10'000;

double number_in(const toml::node& node, const Section& section, const std::string& key,
                 Range range) {
  if (!node.is_number()) section.fail(key, "must be a number, without quotes or a unit.");
  const double value =
      node.is_integer() ? static_cast<double>(**node.as_integer()) : **node.as_floating_point();
  if (std::isnan(value) || value < range.least || value > range.most) {
    section.fail(key, fmt::format("= {} is outside {} to {}. Check the value and its unit.", value,
                                  range.least, range.most));
  }
  return value;
}

// Numbers and dates count as text, so that crs = 2056 and time_zone = -7 work.
std::string text_in(const toml::node& node, const Section& section, const std::string& key) {
  if (node.is_string()) return **node.as_string();
  if (!node.is_value() || node.is_boolean()) section.fail(key, "must be text in quotes.");
  std::ostringstream stream;
  stream << toml::toml_formatter(node);
  return stream.str();
}

template <class T>
toml::array array_of(const std::vector<T>& values) {
  toml::array array;
  for (const T& value : values) array.push_back(value);
  return array;
}

}  // namespace

Section::Section(const std::filesystem::path& file, const std::vector<std::string>& overrides)
    : document_(std::make_shared<Document>(file, overrides)) {}

Section Section::table(const std::string& key) const {
  if (has(key) && !has_table(key))
    fail(key, fmt::format("must be a table: write [{}] above its keys.", name_of(key)));
  Section inner = *this;
  inner.steps_.push_back({key, {}});
  inner.name_ += key + ".";
  return inner;
}

std::vector<Section> Section::entries(const std::string& key) const {
  if (has_table(key)) return {table(key)};  // one entry, in single brackets
  std::vector<Section> list;
  for (const toml::node* node : Nodes::items(*this, key)) {
    if (!node->is_table())
      fail(key, fmt::format("must be a list of tables: write [[{}]] above each.", name_of(key)));
    Section inner = *this;
    inner.steps_.push_back({key, list.size()});
    inner.name_ += fmt::format(
        "{}.{}.", key, (*node->as_table())["name"].value_or(std::to_string(list.size() + 1)));
    list.push_back(inner);
    if (list.size() > most_entries)
      fail(key,
           fmt::format("is over the limit of {} entries. Join some into one file.", most_entries));
  }
  return list;
}

Keys Section::keys() const {
  Keys found;
  if (const toml::table* table = Nodes::table(*this)) {
    for (const auto& [key, node] : *table) found.emplace_back(key.str());
  }
  return found;
}

bool Section::has(const std::string& key) const { return Nodes::value(*this, key) != nullptr; }
bool Section::has_table(const std::string& key) const {
  return has(key) && Nodes::value(*this, key)->is_table();
}
bool Section::has_list(const std::string& key) const {
  return has(key) && Nodes::value(*this, key)->is_array();
}

void Section::allow(const Keys& known) const {
  for (const std::string& key : keys()) {
    if (std::ranges::find(known, key) == known.end()) {
      fail(key, fmt::format("is not a known {}. {}", steps_.empty() ? "table" : "key",
                            suggestion(key, known)));
    }
  }
}

void Section::allow_one_of(const Keys& rivals) const {
  Keys given;
  std::ranges::copy_if(rivals, std::back_inserter(given),
                       [&](const auto& key) { return has(key); });
  if (given.size() > 1)
    fail(given[1], fmt::format("cannot be given together with {}. Delete one.", given[0]));
}

std::optional<bool> Section::flag(const std::string& key) const {
  if (!has(key)) return {};
  const auto value = Nodes::value(*this, key)->value_exact<bool>();
  if (!value) fail(key, "must be true or false, without quotes.");
  return value;
}

std::optional<double> Section::number(const std::string& key, Range range) const {
  if (!has(key)) return {};
  return number_in(*Nodes::value(*this, key), *this, key, range);
}

std::optional<std::string> Section::text(const std::string& key) const {
  if (!has(key)) return {};
  return text_in(*Nodes::value(*this, key), *this, key);
}

std::optional<std::string> Section::choice(const std::string& key, const Keys& choices) const {
  const auto given = text(key);
  if (!given) return {};
  const auto found = std::ranges::find(choices, lower_case(trimmed(*given)), lower_case);
  if (found == choices.end())
    fail(key, fmt::format("cannot be \"{}\". {}", *given, suggestion(*given, choices)));
  return *found;
}

std::optional<std::filesystem::path> Section::path(const std::string& key) const {
  return text(key) ? std::optional(paths(key).front()) : std::nullopt;
}

std::vector<std::filesystem::path> Section::paths(const std::string& key) const {
  namespace fs = std::filesystem;
  std::vector<fs::path> files;
  std::error_code ignored;
  const fs::path folder = document_->file.parent_path();
  for (std::string given : texts(key)) {
    if (!fs::exists(folder / given, ignored)) std::ranges::replace(given, '\\', '/');
    // On the command line, a path may also start from the working folder.
    const bool from_here =
        document_->overrides.contains(name_of(key)) && !fs::exists(folder / given, ignored);
    const fs::path file = from_here ? fs::path(given) : folder / given;
    // Assigned in place, so that the value keeps its line for later messages.
    toml::node* node = Nodes::table(*this)->get(key);
    if (node->is_array()) node = node->as_array()->get(files.size());
    if (auto* stored = node->as_string())
      *stored = fs::weakly_canonical(fs::absolute(file, ignored), ignored).string();
    files.push_back(file);
  }
  return files;
}

std::optional<Duration> Section::duration(const std::string& key) const {
  const auto given = text(key);
  if (!given) return {};
  const auto value = parse_duration(*given);
  if (!value)
    fail(key, fmt::format("= \"{}\" is not a whole number of seconds with a unit. Write it like "
                          "\"30 s\", \"10 min\", \"1 h\" or \"2 d\".",
                          *given));
  return value;
}

std::optional<WrittenTime> Section::time(const std::string& key) const {
  if (has_list(key)) fail(key, "must be one time, not a list.");
  return has(key) ? std::optional(times(key)[0]) : std::nullopt;
}

std::vector<double> Section::numbers(const std::string& key, Range range) const {
  std::vector<double> list;
  for (const toml::node* node : Nodes::items(*this, key))
    list.push_back(number_in(*node, *this, key, range));
  return list;
}

std::vector<std::string> Section::texts(const std::string& key) const {
  std::vector<std::string> list;
  for (const toml::node* node : Nodes::items(*this, key))
    list.push_back(text_in(*node, *this, key));
  return list;
}

std::vector<WrittenTime> Section::times(const std::string& key) const {
  std::vector<WrittenTime> list;
  for (const std::string& given : texts(key)) {
    auto time = parse_time(given);
    if (time && time->order_open && time->month > 12) std::swap(time->day, time->month);
    if (!time || (time->order_open && time->day <= 12 && time->day != time->month)) {
      fail(key, fmt::format("= {} is not a date that can be read one way only. Write it like "
                            "2024-01-31T06:00:00+01:00.",
                            given));
    }
    list.push_back(*time);
  }
  return list;
}

std::vector<std::array<double, 2>> Section::pairs(const std::string& key) const {
  constexpr Range any{-1e9, 1e9};
  std::vector<std::array<double, 2>> list;
  for (const toml::node* node : Nodes::items(*this, key)) {
    const toml::array* pair = node->as_array();
    if (pair == nullptr || pair->size() != 2)
      fail(key, "must be a list of pairs, like [[0, 4], [72, -4]].");
    list.push_back(
        {number_in((*pair)[0], *this, key, any), number_in((*pair)[1], *this, key, any)});
  }
  return list;
}

double Section::number(const std::string& key, Range range, double fallback) const {
  if (const auto given = number(key, range)) return *given;
  set(key, fallback);
  return fallback;
}

std::string Section::text(const std::string& key, const std::string& fallback) const {
  if (!has(key)) set(key, fallback);
  return *text(key);
}

Duration Section::duration(const std::string& key, Duration fallback) const {
  if (!has(key)) set(key, duration_text(fallback));
  return *duration(key);
}

void Section::set(const std::string& key, bool value) const { Nodes::set(*this, key, value); }
void Section::set(const std::string& key, double value) const { Nodes::set(*this, key, value); }
void Section::set(const std::string& key, const std::string& value) const {
  Nodes::set(*this, key, value);
}
void Section::set(const std::string& key, const std::vector<double>& values) const {
  Nodes::set(*this, key, array_of(values));
}
void Section::set(const std::string& key, const std::vector<std::string>& values) const {
  Nodes::set(*this, key, array_of(values));
}

void Section::set(const std::string& key, Time value) const {
  const auto day = std::chrono::floor<std::chrono::days>(value);
  const std::chrono::year_month_day date(day);
  const std::chrono::hh_mm_ss clock(value - day);
  Nodes::set(
      *this, key,
      toml::date_time(
          toml::date(static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                     static_cast<unsigned>(date.day())),
          toml::time(clock.hours().count(), clock.minutes().count(), clock.seconds().count()),
          toml::time_offset()));
}

void Section::read_member(double& member, const Param& param) const {
  member = number(std::string(param.key), param.range, member);
}

void Section::read_member(std::optional<double>& member, const Param& param) const {
  const std::string key(param.key);
  member = member ? number(key, param.range, *member) : number(key, param.range);
}

void Section::read_member(int& member, const Param& param) const {
  const std::string key(param.key);
  const double value = number(key, param.range, member);
  if (value != std::round(value)) fail(key, "must be a whole number.");
  member = static_cast<int>(value);
}

void Section::read_member(bool& member, const Param& param) const {
  const std::string key(param.key);
  member = flag(key).value_or(member);
  set(key, member);
}

std::string Section::name_of(const std::string& key) const { return name_ + key; }

std::string Section::place_of(const std::string& key) const {
  const std::string name = name_of(key);
  const toml::node* node = Nodes::value(*this, key);
  const bool in_file = node != nullptr && node->source().begin.line > 0;
  for (const auto& [overridden, assignment] : document_->overrides) {
    if (overridden == name || name.starts_with(overridden + ".") ||
        (!in_file && overridden.starts_with(name + "."))) {
      return "--set " + assignment;
    }
  }
  if (!in_file) node = steps_.empty() ? nullptr : Nodes::table(*this);
  const auto line = node == nullptr ? 0 : node->source().begin.line;
  const std::string file = document_->file.empty() ? "--set" : document_->file.string();
  return line > 0 ? fmt::format("{}:{}", file, line) : file;
}

void Section::fail(const std::string& key, const std::string& problem) const {
  throw InputError(fmt::format("{}: {} {}", place_of(key), name_of(key), problem));
}

void Section::assume(const std::string& assumption) const {
  document_->assumptions.push_back(assumption);
}
const std::vector<std::string>& Section::assumptions() const { return document_->assumptions; }
std::string Section::as_toml() const { return document_->text(); }

std::string Section::value_as_toml(const std::string& key) const {
  return value_text(*Nodes::value(*this, key));
}

}  // namespace nivis::io
