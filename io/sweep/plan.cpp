#include "io/sweep/plan.hpp"

#include <fmt/format.h>

#include <cmath>
#include <random>
#include <set>

#include "core/hash.hpp"
#include "io/readers/files.hpp"
#include "io/readers/text.hpp"
#include "io/scenario/document.hpp"

namespace nivis::io {
namespace {

namespace fs = std::filesystem;

constexpr double most_members = 100'000;

// A key's values, or the settings that go together. The members are the product of all axes.
using Axis = std::vector<Settings>;

// To the digits that members.csv shows, so that a row says all about its member.
Setting number_setting(double value) {
  const std::string text = fmt::format("{:.10g}", value);
  return {text, *parse_number(text)};
}

// A path in a sweep file starts from that file's folder, where a scenario's starts from its own.
void anchor_paths(toml::node& node, const fs::path& folder) {
  if (toml::array* list = node.as_array()) {
    for (toml::node& item : *list) anchor_paths(item, folder);
  } else if (auto* text = node.as_string()) {
    std::error_code ignored;
    const fs::path file = fs::absolute(folder / **text, ignored);
    if (fs::is_regular_file(file, ignored)) *text = file.string();
  }
}

Setting setting_of(toml::node& node, const fs::path& folder) {
  Cell shown = node.value_or(value_text(node));
  if (node.is_number()) shown = node.value_or(0.0);
  anchor_paths(node, folder);
  return {value_text(node), shown};
}

toml::table parsed_value(const Section& table, const std::string& key) {
  return toml::parse("value = " + table.value_as_toml(key));
}

std::optional<std::int64_t> whole_number(const Section& table, const std::string& key,
                                         Range range) {
  const std::optional<double> value = table.number(key, range);
  if (!value) return {};
  if (*value != std::floor(*value)) table.fail(key, "must be a whole number.");
  return std::llround(*value);
}

// {min, max}
struct Span {
  explicit Span(const Section& table) {
    table.allow({"min", "max", "count", "log", "whole"});
    const auto end = [&](const std::string& key) {
      const std::optional<double> value = table.number(key, {-1e300, 1e300});
      if (!value) table.fail(key, "is missing. A range needs both min and max.");
      return *value;
    };
    least = end("min");
    most = end("max");
    logarithmic = table.flag("log").value_or(false);
    whole = table.flag("whole").value_or(false);
    if (most <= least) table.fail("max", "must be above min.");
    if (logarithmic && least <= 0) table.fail("min", "must be above 0 where log is true.");
    if (whole && (least != std::floor(least) || most != std::floor(most))) {
      table.fail("whole", "needs whole numbers for min and max.");
    }
  }

  [[nodiscard]] double at(double share, double end) const {
    return logarithmic ? least * std::pow(end / least, share) : std::lerp(least, end, share);
  }
  [[nodiscard]] Setting grid_point(double share) const {
    return number_setting(whole ? std::round(at(share, most)) : at(share, most));
  }
  [[nodiscard]] Setting draw(double chance) const {
    return number_setting(whole ? std::floor(at(chance, most + 1)) : at(chance, most));
  }

  double least;
  double most;
  bool logarithmic;
  bool whole;
};

class Axes {
 public:
  Axes(const Section& root, fs::path folder) : root_(root), folder_(std::move(folder)) {
    read_listed_members();
    read_varied(root.table("vary"), "");
    if (keys_.empty()) {
      root.fail("vary",
                "is missing or empty. Under [vary], give a scenario's key and its values:\n"
                "  \"weather.offset.air_temperature_C\" = [0, 1, 2]");
    }
    for (auto& [key, axis] : varied_) axes_.push_back(std::move(axis));
    draw_samples();
  }

  [[nodiscard]] std::vector<std::string> keys() const { return {keys_.begin(), keys_.end()}; }
  [[nodiscard]] const std::vector<std::string>& log_keys() const { return log_keys_; }

  // The last axis changes fastest.
  [[nodiscard]] std::vector<Settings> product() const {
    std::vector<Settings> members(1);
    for (const Axis& axis : axes_) {
      std::vector<Settings> longer;
      for (const Settings& member : members) {
        for (const Settings& more : axis)
          longer.emplace_back(member).insert(more.begin(), more.end());
      }
      members = std::move(longer);
    }
    return members;
  }

 private:
  void count_in(std::size_t values) {
    members_ *= static_cast<double>(values);
    if (members_ <= most_members) return;
    root_.fail("vary", fmt::format("gives over {} members, since every value meets every other. "
                                   "List fewer, or draw samples from ranges.",
                                   most_members));
  }

  void read_listed_members() {
    Axis listed;
    for (const Section& entry : root_.entries("member"))
      read_member(entry, "", listed.emplace_back());
    if (listed.empty()) return;
    count_in(listed.size());
    axes_.push_back(std::move(listed));
  }

  // TOML reads a dotted key without quotes as nested tables, so both spellings are one key.
  void read_member(const Section& table, const std::string& prefix, Settings& member) {
    for (const std::string& key : table.keys()) {
      if (table.has_table(key)) {
        read_member(table.table(key), prefix + key + ".", member);
      } else {
        member[prefix + key] = setting_of(*parsed_value(table, key).get("value"), folder_);
        keys_.insert(prefix + key);
      }
    }
  }

  void read_varied(const Section& table, const std::string& prefix) {
    for (const std::string& key : table.keys()) {
      const std::string dotted = prefix + key;
      const bool is_table = table.has_table(key);
      if (is_table && !table.table(key).has("min") && !table.table(key).has("max")) {
        read_varied(table.table(key), dotted + ".");
        continue;
      }
      if (dotted.find('.') == std::string::npos) {
        table.fail(key,
                   "is no key of a scenario. Write it as \"table.key\"; the sweep's own "
                   "settings, such as samples, go above [vary].");
      }
      if (!keys_.insert(dotted).second) table.fail(key, "is given twice. Keep one.");
      if (is_table) {
        read_span(table.table(key), dotted);
      } else {
        read_list(table, key, dotted);
      }
    }
  }

  void read_list(const Section& table, const std::string& key, const std::string& dotted) {
    toml::table parsed = parsed_value(table, key);
    toml::array* values = parsed["value"].as_array();
    if (values == nullptr || values->empty()) {
      table.fail(key, "needs a list, such as [1, 2, 3], or a range, such as { min = 1, max = 3 }.");
    }
    count_in(values->size());
    Axis& axis = varied_[dotted];
    for (toml::node& value : *values) axis.push_back({{dotted, setting_of(value, folder_)}});
  }

  void read_span(const Section& table, const std::string& dotted) {
    const Span span(table);
    if (span.logarithmic) log_keys_.push_back(dotted);
    const auto count = whole_number(table, "count", {2, most_members});
    if (!count) return static_cast<void>(sampled_.emplace(dotted, span));
    count_in(*count);
    Axis& axis = varied_[dotted];
    for (int n = 0; n < *count; ++n) {
      axis.push_back({{dotted, span.grid_point(n / static_cast<double>(*count - 1))}});
    }
  }

  // Each key has its own stream and the samples change slowest, so more samples only add members.
  void draw_samples() {
    const auto samples = whole_number(root_, "samples", {1, most_members});
    const auto seed = whole_number(root_, "seed", {0, 1e15});
    if (sampled_.empty() && samples) {
      root_.fail("samples", "has no range { min, max } without a count to draw from. Delete it.");
    }
    if (sampled_.empty()) return;
    if (!samples || !seed) {
      root_.fail(
          samples ? "seed" : "samples",
          fmt::format("is missing. To draw {} at random, give samples and seed above [vary]; "
                      "for an even grid, give its range a count.",
                      sampled_.begin()->first));
    }
    count_in(*samples);
    Axis axis(*samples);
    for (const auto& [key, span] : sampled_) {
      // The standard fixes this generator's numbers, but not those of its distributions.
      std::mt19937_64 random(Hash().add(std::array{*seed}).add(key).value());
      for (Settings& sample : axis)
        sample[key] = span.draw(static_cast<double>(random() >> 11) * 0x1p-53);
    }
    axes_.insert(axes_.begin(), std::move(axis));
  }

  Section root_;
  fs::path folder_;
  std::set<std::string> keys_;
  std::vector<std::string> log_keys_;
  std::vector<Axis> axes_;
  std::map<std::string, Axis> varied_;
  std::map<std::string, Span> sampled_;
  double members_ = 1;
};

}  // namespace

SweepPlan::SweepPlan(const fs::path& file, std::vector<std::string> overrides)
    : file_(file), common_(std::move(overrides)) {
  require_file(file, "sweep file", 16 * megabyte);
  const Section root(file, {});
  const std::optional<fs::path> scenario = root.path("scenario");
  if (!scenario) {
    root.fail("scenario",
              "is missing. A sweep file starts with the scenario that it varies:\n"
              "  scenario = \"mine.toml\"");
  }
  root.allow({"scenario", "objective", "samples", "seed", "vary", "member"});
  scenario_ = *scenario;
  objective_ = root.text("objective").value_or("");
  const Axes axes(root, file.parent_path());
  keys_ = axes.keys();
  log_keys_ = axes.log_keys();
  members_ = axes.product();

  for (const std::string& assignment : common_) {
    const std::string key(trimmed(std::string_view(assignment).substr(0, assignment.find('='))));
    if (std::ranges::count(keys_, key) > 0) {
      throw InputError(fmt::format("--set {}: {} varies this key. Leave out one of the two.",
                                   assignment, file.string()));
    }
  }
  lists_formats_ = root.blaming(
      "scenario", [&] { return Section(scenario_, common_).table("output").has("formats"); });
}

std::string SweepPlan::describe(int member) const {
  std::vector<std::string> parts;
  for (const auto& [key, setting] : members_[member]) {
    const std::string* text = std::get_if<std::string>(&setting.shown);
    parts.push_back(key + " = " + (text != nullptr ? *text : setting.toml));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::vector<std::string> SweepPlan::overrides(int member) const {
  std::vector<std::string> all = common_;
  for (const auto& [key, setting] : members_[member]) all.push_back(key + "=" + setting.toml);
  return all;
}

std::vector<std::string> SweepPlan::run_overrides(int member) const {
  std::vector<std::string> all = overrides(member);
  if (!lists_formats_) all.insert(all.begin(), "output.formats=[]");
  return all;
}

}  // namespace nivis::io
