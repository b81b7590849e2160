// Locks between processes. However its holder ends, a lock is released.
#pragma once
#include <filesystem>

namespace nivis::io {

class FileLock {
 public:
  // Opens or makes the file, and locks nothing yet.
  explicit FileLock(std::filesystem::path file);
  FileLock(const FileLock&) = delete;
  ~FileLock();

  // False if the file system has no locks.
  [[nodiscard]] bool wait() const;

  // For the folder of results that holds the file. Throws InputError if another has the lock, or
  // the folder cannot be written to.
  void claim_folder() const;

 private:
  std::filesystem::path file_;
  int descriptor_;
};

// Throws InputError.
void make_output_folder(const std::filesystem::path& folder);

}  // namespace nivis::io
