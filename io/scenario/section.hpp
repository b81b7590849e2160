// A table of a scenario file. It checks what it is asked for, blames the right line, and keeps the
// defaults that were taken, so that the scenario can be written out in full.
#pragma once
#include <algorithm>
#include <array>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/param.hpp"
#include "io/readers/stamps.hpp"

namespace nivis::io {

using Keys = std::vector<std::string>;

// Whatever is read throws InputError if it has the wrong type or is out of range. A key that is
// left out gives nothing; a table that is left out behaves as an empty one.
class Section {
 public:
  // The top level of a file. With no file, of the overrides ("table.key=value") alone.
  Section(const std::filesystem::path& file, const std::vector<std::string>& overrides);

  [[nodiscard]] Section table(const std::string& key) const;
  [[nodiscard]] std::vector<Section> entries(const std::string& key) const;  // [[key]]

  [[nodiscard]] Keys keys() const;
  [[nodiscard]] bool has(const std::string& key) const;
  [[nodiscard]] bool has_table(const std::string& key) const;
  [[nodiscard]] bool has_list(const std::string& key) const;
  void allow(const Keys& known) const;
  void allow_one_of(const Keys& rivals) const;

  [[nodiscard]] std::optional<bool> flag(const std::string& key) const;
  [[nodiscard]] std::optional<double> number(const std::string& key, Range range) const;
  [[nodiscard]] std::optional<std::string> text(const std::string& key) const;
  [[nodiscard]] std::optional<std::string> choice(const std::string& key,
                                                  const Keys& choices) const;
  [[nodiscard]] std::optional<std::filesystem::path> path(const std::string& key) const;
  [[nodiscard]] std::optional<Duration> duration(const std::string& key) const;
  [[nodiscard]] std::optional<WrittenTime> time(const std::string& key) const;

  // A single value counts as a list of one.
  [[nodiscard]] std::vector<double> numbers(const std::string& key, Range range) const;
  [[nodiscard]] std::vector<std::string> texts(const std::string& key) const;
  [[nodiscard]] std::vector<std::filesystem::path> paths(const std::string& key) const;
  [[nodiscard]] std::vector<WrittenTime> times(const std::string& key) const;
  [[nodiscard]] std::vector<std::array<double, 2>> pairs(const std::string& key) const;

  template <std::size_t count>
  [[nodiscard]] std::optional<std::array<double, count>> tuple(const std::string& key,
                                                               Range range) const {
    if (!has(key)) return {};
    const std::vector<double> list = numbers(key, range);
    if (list.size() != count) fail(key, "needs a list of " + std::to_string(count) + " numbers.");
    std::array<double, count> values{};
    std::copy(list.begin(), list.end(), values.begin());
    return values;
  }

  // These keep the default that they take.
  [[nodiscard]] double number(const std::string& key, Range range, double fallback) const;
  [[nodiscard]] std::string text(const std::string& key, const std::string& fallback) const;
  [[nodiscard]] Duration duration(const std::string& key, Duration fallback) const;

  void set(const std::string& key, bool value) const;
  void set(const std::string& key, double value) const;
  void set(const std::string& key, const std::string& value) const;
  void set(const std::string& key, const std::vector<double>& values) const;
  void set(const std::string& key, const std::vector<std::string>& values) const;
  void set(const std::string& key, Time value) const;

  // Reads every member that `params` declares, and allows these other keys.
  template <class Params>
  void read(Params& params, Keys others = {}) const {
    params.visit([&](auto& /*member*/, const Param& param) { others.emplace_back(param.key); });
    allow(others);
    params.visit([&](auto& member, const Param& param) { read_member(member, param); });
  }

  // Throws "file:line: table.key problem". The key need not be there.
  [[noreturn]] void fail(const std::string& key, const std::string& problem) const;

  // Calls `read`, and adds this key's place to any InputError that it throws.
  template <class Read>
  auto blaming(const std::string& key, Read read) const {
    try {
      return read();
    } catch (const InputError& error) {
      throw InputError(std::string(error.what()) + "\n  (" + name_of(key) + ", at " +
                       place_of(key) + ")");
    }
  }

  // The user is told of these: what was filled in, derived or ignored.
  void assume(const std::string& assumption) const;
  [[nodiscard]] const std::vector<std::string>& assumptions() const;

  [[nodiscard]] std::string name_of(const std::string& key) const;
  [[nodiscard]] std::string as_toml() const;  // of the whole file
  [[nodiscard]] std::string value_as_toml(const std::string& key) const;

 private:
  struct Document;
  struct Step {
    std::string key;
    std::optional<std::size_t> entry;
  };
  friend struct Nodes;

  [[nodiscard]] std::string place_of(const std::string& key) const;
  void read_member(double& member, const Param& param) const;
  void read_member(std::optional<double>& member, const Param& param) const;
  void read_member(int& member, const Param& param) const;
  void read_member(bool& member, const Param& param) const;

  std::shared_ptr<Document> document_;
  std::vector<Step> steps_;  // from the top level
  std::string name_;         // "lake.tarn."
};

// In quotes, with whatever TOML needs escaped.
std::string toml_string(const std::string& text);

}  // namespace nivis::io
