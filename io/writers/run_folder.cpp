#include "io/writers/run_folder.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <set>

#include "core/log.hpp"
#include "io/writers/files.hpp"
#include "io/writers/summary.hpp"
#include "solver/simulation/season.hpp"

namespace nivis::io {
namespace {

namespace fs = std::filesystem;

// Marks a folder as a run's, and is locked while one writes there. A kill releases the lock.
constexpr std::string_view marker = ".nivis-run";

constexpr std::array subfolders{"animation", "frames", "mesh", "raster", "vdb"};

// What a run can write, with # for a frame's number.
std::set<std::string> own_names() {
  std::set<std::string> names{
      "checkpoint.h5",   "fields.h5",          "fields.xmf2",       "frames.csv",
      "ice_dates.csv",   "loads.csv",          "preview.png",       "report.html",
      "scenario.toml",   "series.csv",         "summary.json",      "mesh/scene.ply",
      "mesh/snow_#.ply", "mesh/dusting_#.ply", "mesh/ice_#.ply",    "mesh/water_#.ply",
      "scores.csv",      "vdb/frame_#.vdb",    "frames/fields_#.h5"};
  names.insert({"thermal.png", "report_maps.h5", "animation.webp", "animation/frame_#.png"});
  for (const auto& field : simulation::site_fields()) {
    names.insert(fmt::format("raster/{}_#.tif", field.quantity.stem));
  }
  for (const auto& quantity : simulation::season_quantities()) {
    names.insert(fmt::format("raster/{}.tif", quantity.stem));
  }
  return names;
}

struct NameParts {
  std::string pattern;  // "snow_#.ply"
  int frame = 0;        // zero if it has no number
};

NameParts parts_of(const fs::path& file) {
  const std::string stem = file.stem().string();
  const std::size_t digits = stem.find_last_not_of("0123456789") + 1;
  NameParts parts{file.filename().string()};
  if (stem.size() - digits < 4) return parts;
  std::from_chars(&stem[digits], stem.data() + stem.size(), parts.frame);
  parts.pattern = stem.substr(0, digits) + "#" + file.extension().string();
  return parts;
}

bool is_unfinished(const fs::path& file) {
  return file.filename().string().starts_with(unfinished_prefix);
}

void remove_if_empty(const fs::path& folder) {
  if (fs::is_directory(fs::symlink_status(folder)) && fs::is_empty(folder)) fs::remove(folder);
}

}  // namespace

InputError holds_results(const fs::path& folder, std::string_view of_what) {
  return InputError(
      fmt::format("{0} already holds the results of a {1}. Repeat the command with one of\n"
                  "  --overwrite    to replace them\n"
                  "  --resume       to go on from where that {1} stopped\n"
                  "  --output DIR   to write somewhere else",
                  folder.string(), of_what));
}

RunFolder::RunFolder(fs::path path, Earlier earlier) : path_(std::move(path)), earlier_(earlier) {
  std::error_code unreadable;  // which claim() reports
  if (!fs::is_directory(path_, unreadable)) return;
  if (fs::exists(path_ / marker, unreadable)) lock();
  if (access(path_.c_str(), R_OK | X_OK) == 0) check_earlier_results();
}

void RunFolder::lock() { lock_.emplace(path_ / marker).claim_folder(); }

void RunFolder::check_earlier_results() {
  resumes_ = earlier_ == Earlier::resume && fs::exists(checkpoint());
  const std::vector<fs::path> files = own_files();
  if (resumes_ || files.empty()) return;
  if (!fs::exists(checkpoint()) && !lock_) {
    throw InputError(
        fmt::format("{} is not from a run of nivis, and this run would replace it.\n"
                    "Move it, or choose another folder with --output.",
                    files.front().string()));
  }
  if (earlier_ == Earlier::refuse) throw holds_results(path_, "run");
  // A run that died before its first checkpoint may start again; one that had a checkpoint may not.
  const std::string status = read_status(path_ / "summary.json");
  if (earlier_ == Earlier::resume && (status == "finished" || status == "interrupted")) {
    throw InputError(
        fmt::format("{} is missing, so the run there cannot go on.\n"
                    "Start again with --overwrite or another --output.",
                    checkpoint().string()));
  }
}

std::vector<fs::path> RunFolder::own_files() const {
  const std::set<std::string> names = own_names();
  std::vector<fs::path> files;
  const auto search = [&](const std::string& prefix) {
    if (!fs::is_directory(path_ / prefix)) return;
    for (const fs::directory_entry& entry : fs::directory_iterator(path_ / prefix)) {
      const fs::path& file = entry.path();
      if (entry.is_directory()) continue;
      if (is_unfinished(file) || names.contains(prefix + parts_of(file).pattern)) {
        files.push_back(file);
      }
    }
  };
  search("");
  for (const std::string folder : subfolders) search(folder + "/");
  // The checkpoint is first, so that a kill while clearing leaves nothing half resumable.
  std::ranges::sort(files);
  return files;
}

void RunFolder::claim(int frames_kept) {
  if (!lock_) {
    make_output_folder(path_);
    lock();
    // A short run may have come and gone while this one was being set up.
    if (earlier_ == Earlier::refuse) check_earlier_results();
  }
  if (earlier_ == Earlier::resume && !resumes_) {
    note(fmt::format("{} has no checkpoint, so the run starts from its beginning", path_.string()));
  }
  for (const fs::path& file : own_files()) {
    if (!resumes_ || is_unfinished(file) || parts_of(file).frame > frames_kept) fs::remove(file);
  }
  for (const char* folder : subfolders) remove_if_empty(path_ / folder);
}

void RunFolder::vacate() {
  claim(0);
  fs::remove(path_ / marker);
  lock_.reset();
  remove_if_empty(path_);
}

fs::path RunFolder::part(int frame) const {
  return path_ / "frames" / numbered("fields", frame, "h5");
}

void RunFolder::remove_parts() const {
  for (const fs::path& file : own_files()) {
    if (parts_of(file).pattern == "fields_#.h5") fs::remove(file);
  }
  remove_if_empty(path_ / "frames");
}

}  // namespace nivis::io
