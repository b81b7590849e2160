#include "io/writers/file_lock.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "core/error.hpp"
#include "core/log.hpp"

namespace nivis::io {

FileLock::FileLock(std::filesystem::path file)
    : file_(std::move(file)),
      descriptor_(open(file_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {}

FileLock::~FileLock() {
  if (descriptor_ >= 0) close(descriptor_);
}

bool FileLock::wait() const { return flock(descriptor_, LOCK_EX) == 0; }

void FileLock::claim_folder() const {
  if (descriptor_ < 0 || access(file_.parent_path().c_str(), W_OK) != 0) {
    const std::string reason = std::strerror(errno);
    throw InputError(fmt::format("cannot write to {}: {}.\nChoose another folder with --output.",
                                 file_.parent_path().string(), reason));
  }
  if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return;
  const bool taken = errno == EWOULDBLOCK;
  const std::string folder = file_.parent_path().string();
  if (taken) {
    throw InputError(fmt::format(
        "another run is writing to {}.\nWait for it, or choose another folder with --output.",
        folder));
  }
  warn(fmt::format("the file system of {} has no locks: start no second run there", folder));
}

void make_output_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (!error) return;
  throw InputError(fmt::format("cannot make {}: {}.\nChoose another folder with --output.",
                               folder.string(), error.message()));
}

}  // namespace nivis::io
