// The folder of a sweep: where each file lies, and who may write there.
#pragma once
#include <filesystem>
#include <optional>

#include "io/writers/file_lock.hpp"
#include "io/writers/run_folder.hpp"

namespace nivis::io {

class SweepFolder {
 public:
  explicit SweepFolder(std::filesystem::path path) : path_(std::move(path)) {}

  // Locks the folder for the whole sweep, and clears it if `earlier` says so. Returns whether a
  // sweep there is to be resumed. Throws InputError before anything is changed.
  bool claim(Earlier earlier);

  // Throws InputError if a sweep here would replace or remove this file, which it reads.
  void require_outside(const std::filesystem::path& input) const;

  void remove_shared_work() const;

  // False for a member that is yet to come, or whose settings were refused.
  [[nodiscard]] bool has_started(int member) const;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path identity() const { return path_ / "sweep.h5"; }
  [[nodiscard]] std::filesystem::path table() const { return path_ / "members.csv"; }
  [[nodiscard]] std::filesystem::path best() const { return path_ / "best.toml"; }
  [[nodiscard]] std::filesystem::path report() const { return path_ / "report.html"; }
  [[nodiscard]] std::filesystem::path shared_work() const { return path_ / ".shared"; }
  [[nodiscard]] std::filesystem::path run(int member) const;
  [[nodiscard]] std::filesystem::path result(int member) const;
  [[nodiscard]] std::filesystem::path log(int member) const;

 private:
  void clear() const;
  [[nodiscard]] std::filesystem::path runs() const { return path_ / "members"; }

  std::filesystem::path path_;
  std::optional<FileLock> lock_;
};

}  // namespace nivis::io
