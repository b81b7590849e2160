#include "io/sweep/shared_work.hpp"

#include "io/writers/checkpoint.hpp"
#include "io/writers/file_lock.hpp"

namespace nivis::io {
namespace {

namespace fs = std::filesystem;

void recall(const fs::path& file, const Memo::Compute& compute, const Memo::Keep& keep) {
  if (!fs::exists(file)) {
    fs::create_directories(file.parent_path());
    const fs::path lock_file = fs::path(file) += ".lock";
    const FileLock lock(lock_file);
    if (!lock.wait()) return compute();  // two could be writing one file
    if (!fs::exists(file)) {
      compute();
      save_checkpoint(file, keep);
      fs::remove(lock_file);
      return;
    }
  }
  load_checkpoint(file, keep);
}

}  // namespace

Memo shared_work_in(const fs::path& folder) {
  return Memo([folder](const std::string& name, const Memo::Compute& compute,
                       const Memo::Keep& keep) { recall(folder / (name + ".h5"), compute, keep); });
}

}  // namespace nivis::io
