// A sweep file, read and checked, as a list of members. docs/sweeps.md describes it.
#pragma once
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "io/writers/tables.hpp"

namespace nivis::io {

struct Setting {
  std::string toml;  // the value, as --set takes it
  Cell shown;        // and as a table shows it
};

using Settings = std::map<std::string, Setting>;  // by dotted key

class SweepPlan {
 public:
  // Overrides ("table.key=value") are of the scenario, for every member. Throws InputError.
  SweepPlan(const std::filesystem::path& file, std::vector<std::string> overrides);

  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  [[nodiscard]] const std::filesystem::path& scenario() const { return scenario_; }
  [[nodiscard]] const std::string& objective() const { return objective_; }  // or empty
  [[nodiscard]] const std::vector<std::string>& keys() const { return keys_; }
  // Those whose range is even in the logarithm.
  [[nodiscard]] const std::vector<std::string>& log_keys() const { return log_keys_; }

  // Members count from 0 here, and from 1 wherever users see them.
  [[nodiscard]] int size() const { return count_of(members_); }
  [[nodiscard]] const Settings& settings(int member) const { return members_[member]; }
  // "snow.key = 2, weather.file = a.csv"
  [[nodiscard]] std::string describe(int member) const;
  // All that a member changes in the scenario.
  [[nodiscard]] std::vector<std::string> overrides(int member) const;
  // The same for its run, which writes no frames unless the scenario lists its formats.
  [[nodiscard]] std::vector<std::string> run_overrides(int member) const;

 private:
  std::filesystem::path file_;
  std::filesystem::path scenario_;
  std::string objective_;
  std::vector<std::string> common_;
  bool lists_formats_ = false;
  std::vector<std::string> keys_;
  std::vector<std::string> log_keys_;
  std::vector<Settings> members_;
};

}  // namespace nivis::io
