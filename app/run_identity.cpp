#include "app/run_identity.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <map>
#include <sstream>

#include "core/error.hpp"
#include "core/hash.hpp"

namespace nivis::app {
namespace {

std::uint64_t hash_terrain(const scene::Layout& layout) {
  Hash hash;
  hash.add(layout.terrain.z_m).add(layout.material).add(layout.counted);
  if (layout.surroundings) hash.add(layout.surroundings->z_m);
  return hash.value();
}

std::uint64_t hash_lakes(const scene::Layout& layout) {
  Hash hash;
  for (const scene::Lake& lake : layout.lakes) hash.add(lake.start_profile);
  return hash.add(layout.lake).add(layout.water_depth_m).value();
}

std::uint64_t hash_objects(const scene::Layout& layout) {
  Hash hash;
  for (const scene::Object& object : layout.objects) {
    hash.add(object.mesh.vertices_m).add(object.mesh.triangles);
  }
  return hash.value();
}

std::uint64_t hash_inflow(const wind::Params& wind) {
  Hash hash;
  for (const wind::InflowRow& row : wind.inflow) {
    hash.add(std::array{row.height_m, row.speed_m_s, row.turbulent_energy_m2_s2.value_or(-1)});
  }
  return hash.value();
}

// Where and when, but not what: a measured value may be corrected.
std::uint64_t hash_observations(const std::vector<io::Observations>& files) {
  Hash hash;
  for (const io::Observations& file : files) {
    for (const io::Measurement& measurement : file.measurements) {
      hash.add(measurement.quantity).add(std::array{measurement.time});
      hash.add(std::array{measurement.depth_m.value_or(0)});
    }
    if (file.map) hash.add(std::array{file.map->time});
  }
  return hash.value();
}

using Settings = std::map<std::string, std::string>;

void flatten(const toml::node& node, const std::string& key, Settings& settings) {
  if (const toml::table* table = node.as_table()) {
    for (const auto& [name, value] : *table) {
      flatten(value, (key.empty() ? "" : key + ".") + std::string(name.str()), settings);
    }
  } else if (node.is_array_of_tables()) {
    int number = 0;
    for (const toml::node& entry : *node.as_array()) {
      const std::string name = (*entry.as_table())["name"].value_or(std::to_string(++number));
      flatten(entry, fmt::format("{}.{}", key, name), settings);
    }
  } else {
    std::ostringstream text;
    text << toml::node_view(node);
    settings[key] = text.str();
  }
}

// Files may move, since their contents are compared.
bool may_change(const std::string& key, const std::string& value) {
  constexpr std::array free_keys{"time.end", "output.every", "output.at",
                                 "output.checkpoint_every"};
  const bool is_path = value.size() > 1 && value[1] == '/';
  return is_path || key.starts_with("preview.") || key.starts_with("output.catalyst") ||
         std::ranges::count(free_keys, key) > 0;
}

std::vector<std::string> changed_settings(std::string_view toml_then, std::string_view toml_now) {
  Settings then;
  Settings now;
  flatten(toml::parse(toml_then), "", then);
  flatten(toml::parse(toml_now), "", now);
  for (const auto& entry : then) now.try_emplace(entry.first, "not set");
  std::vector<std::string> changes;
  for (const auto& [key, value] : now) {
    const std::string& old_value = then.try_emplace(key, "not set").first->second;
    if (value == old_value || (may_change(key, value) && may_change(key, old_value))) continue;
    changes.push_back(fmt::format("{} was {} and is now {}", key, old_value, value));
  }
  return changes;
}

}  // namespace

Identity::Identity(const io::Scenario& scenario)
    : scenario_(scenario),
      prints_{hash_terrain(scenario.layout),
              hash_lakes(scenario.layout),
              hash_objects(scenario.layout),
              hash_inflow(scenario.params.wind),
              hash_observations(scenario.observations),
              Hash().value(),
              0} {}

void Identity::add_weather(const weather::Conditions& conditions) {
  prints_.weather = Hash(prints_.weather).add(std::array{conditions}).value();
  ++prints_.steps;
}

std::vector<std::string> Identity::changed_contents(const Fingerprints& then) {
  const Time reached = scenario_.start + then.steps * scenario_.step;
  if (reached > scenario_.end) {
    return {fmt::format("time.end is before {}, which the run has reached", to_iso8601(reached))};
  }
  while (prints_.steps < then.steps) {
    add_weather(
        scenario_.forcing.over(scenario_.start + prints_.steps * scenario_.step, scenario_.step));
  }
  std::vector<std::string> changes;
  if (then.terrain != prints_.terrain) changes.emplace_back("the terrain or its mask differs");
  if (then.lakes != prints_.lakes) changes.emplace_back("a lake's depths or profile differ");
  if (then.objects != prints_.objects) changes.emplace_back("an object's mesh differs");
  if (then.inflow != prints_.inflow) changes.emplace_back("the wind's inflow table differs");
  if (then.observations != prints_.observations) {
    changes.emplace_back("the observations have other dates or columns");
  }
  if (then.weather != prints_.weather) {
    changes.push_back(fmt::format("the weather before {} differs", to_iso8601(reached)));
  }
  return changes;
}

void Identity::archive(Archive& archive) {
  std::vector<char> toml(scenario_.resolved_toml.begin(), scenario_.resolved_toml.end());
  Fingerprints stored = prints_;
  archive.keep("run/scenario", toml);
  archive.keep("run/fingerprints", stored);
  if (!archive.restoring()) return;

  std::vector<std::string> changes =
      changed_settings({toml.data(), toml.size()}, scenario_.resolved_toml);
  if (changes.empty()) changes = changed_contents(stored);
  if (changes.empty()) return;
  throw InputError(
      fmt::format("cannot resume, since the scenario has changed:\n  {}\n"
                  "Undo that, or start again with --overwrite or another --output.",
                  fmt::join(changes, "\n  ")));
}

}  // namespace nivis::app
