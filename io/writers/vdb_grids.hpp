#pragma once
#include <openvdb/io/Archive.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

namespace nivis::io {

// Writes what openvdb::io::File does, but to our own stream: that class ignores a full disk.
inline void write_grids(const std::filesystem::path& file, const openvdb::GridCPtrVec& grids,
                        const openvdb::MetaMap& metadata) {
  struct SeekableArchive : openvdb::io::Archive {
    void save(std::ostream& out, const openvdb::GridCPtrVec& all,
              const openvdb::MetaMap& about) const {
      Archive::write(out, all, true, about);
    }
  };
  std::ofstream stream(file, std::ios::binary);
  SeekableArchive().save(stream, grids, metadata);
  stream.close();
  if (!stream)
    throw std::system_error(errno, std::generic_category(), "cannot write " + file.string());
}

}  // namespace nivis::io
