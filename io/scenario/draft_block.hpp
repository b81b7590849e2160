// A table of a drafted scenario, with its comments and the lines that only the user can fill in.
#pragma once
#include <algorithm>
#include <string>
#include <vector>

namespace nivis::io {

struct DraftBlock {
  struct Line {
    std::string key;
    std::string value;
    std::string comment;
    bool needed = false;
  };

  std::string name;
  bool is_entry = false;
  std::vector<Line> lines{};

  void put(const std::string& key, const std::string& value, const std::string& comment = "") {
    std::erase_if(lines, [&](const Line& line) { return line.key == key; });
    lines.push_back({key, value, comment});
  }
  void ask(const std::string& key, const std::string& example, const std::string& comment) {
    if (!has(key)) lines.push_back({key, example, comment, true});
  }
  [[nodiscard]] bool has(const std::string& key) const {
    return std::ranges::find(lines, key, &Line::key) != lines.end();
  }
};

}  // namespace nivis::io
