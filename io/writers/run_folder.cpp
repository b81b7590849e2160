#include "io/writers/run_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <set>

#include "core/error.hpp"
#include "core/log.hpp"
#include "io/writers/files.hpp"
#include "io/writers/summary.hpp"
#include "solver/simulation/season.hpp"

namespace nivis::io {
namespace {

namespace fs = std::filesystem;

// Marks a folder as a run's, and is locked while one writes there. A kill releases the lock.
constexpr std::string_view marker = ".nivis-run";

constexpr std::array subfolders{"frames", "mesh", "raster", "vdb"};

// What a run can write, with # for a frame's number.
std::set<std::string> own_names() {
  std::set<std::string> names{
      "checkpoint.h5", "fields.h5",       "fields.xmf2",       "frames.csv",     "ice_dates.csv",
      "loads.csv",     "preview.png",     "report.html",       "scenario.toml",  "series.csv",
      "summary.json",  "mesh/scene.ply",  "mesh/snow_#.ply",   "mesh/dusting_#.ply", "mesh/ice_#.ply", "mesh/water_#.ply",
      "scores.csv",    "vdb/frame_#.vdb", "frames/fields_#.h5"};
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

RunFolder::RunFolder(fs::path path, Earlier earlier) : path_(std::move(path)), earlier_(earlier) {
  std::error_code unreadable;  // which claim() reports
  if (!fs::is_directory(path_, unreadable)) return;
  if (fs::exists(path_ / marker, unreadable)) lock();
  if (access(path_.c_str(), R_OK | X_OK) == 0) check_earlier_results();
}

RunFolder::~RunFolder() {
  if (lock_descriptor_ >= 0) close(lock_descriptor_);
}

void RunFolder::lock() {
  lock_descriptor_ = open((path_ / marker).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (lock_descriptor_ < 0 || access(path_.c_str(), W_OK) != 0) {
    throw InputError(fmt::format("cannot write to {}: {}.\nChoose another folder with --output.",
                                 path_.string(), std::strerror(errno)));
  }
  if (flock(lock_descriptor_, LOCK_EX | LOCK_NB) == 0) return;
  if (errno == EWOULDBLOCK) {
    throw InputError(fmt::format(
        "another run is writing to {}.\nWait for it, or choose another folder with --output.",
        path_.string()));
  }
  warn(
      fmt::format("the file system of {} has no locks: start no second run there", path_.string()));
}

void RunFolder::check_earlier_results() {
  resumes_ = earlier_ == Earlier::resume && fs::exists(checkpoint());
  const std::vector<fs::path> files = own_files();
  if (resumes_ || files.empty()) return;
  if (!fs::exists(checkpoint()) && lock_descriptor_ < 0) {
    throw InputError(
        fmt::format("{} is not from a run of nivis, and this run would replace it.\n"
                    "Move it, or choose another folder with --output.",
                    files.front().string()));
  }
  if (earlier_ == Earlier::refuse) {
    throw InputError(
        fmt::format("{} already holds the results of a run. Repeat the command with one of\n"
                    "  --overwrite    to replace them\n"
                    "  --resume       to go on from where that run stopped\n"
                    "  --output DIR   to write somewhere else",
                    path_.string()));
  }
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
  if (lock_descriptor_ < 0) {
    std::error_code error;
    fs::create_directories(path_, error);
    if (error) {
      throw InputError(fmt::format("cannot make {}: {}.\nChoose another folder with --output.",
                                   path_.string(), error.message()));
    }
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
