// The folder of a run: where each file lies, who may write there, and what may be removed.
#pragma once
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "io/writers/file_lock.hpp"

namespace nivis::io {

inline constexpr std::string_view checkpoint_name = "checkpoint.h5";

enum class Earlier { refuse, overwrite, resume };  // what to do about results already there

// Says what the user can do about them.
InputError holds_results(const std::filesystem::path& folder, std::string_view of_what);

class RunFolder {
 public:
  // Changes nothing that is there. Throws InputError if another run is writing to the folder, or
  // it holds results that `earlier` does not allow us to touch.
  RunFolder(std::filesystem::path path, Earlier earlier);

  [[nodiscard]] bool resumes() const { return resumes_; }

  // Once the input is known to be good: makes and locks the folder, and clears out an earlier
  // run. If that run is resumed, only its frames after `frames_kept` go.
  void claim(int frames_kept);

  // Clears out an earlier run, and removes the folder unless it holds other files.
  void vacate();

  // Removes the frames that fields.h5 now holds.
  void remove_parts() const;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path operator/(std::string_view name) const {
    return path_ / name;
  }
  [[nodiscard]] std::filesystem::path checkpoint() const { return path_ / checkpoint_name; }
  [[nodiscard]] std::filesystem::path part(int frame) const;

 private:
  void lock();
  void check_earlier_results();
  [[nodiscard]] std::vector<std::filesystem::path> own_files() const;

  std::filesystem::path path_;
  Earlier earlier_;
  bool resumes_ = false;
  std::optional<FileLock> lock_;
};

}  // namespace nivis::io
