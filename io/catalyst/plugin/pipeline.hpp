// A user's script, run by Catalyst. pipeline.cpp does so through the API that Debian's ParaView
// has, the legacy one; for Catalyst 2, another file would describe the same contents to Conduit.
#pragma once
#include <filesystem>
#include <memory>
#include <string>

#include "io/catalyst/contents.hpp"

namespace nivis::io::catalyst {

// Each call throws std::runtime_error if the script fails, after ParaView has said why.
class Pipeline {
 public:
  // Loads the script, which can import modules from its own folder and from `library`. If `live`
  // is not empty, it is the host:port of a ParaView that may come to watch.
  Pipeline(std::byte* memory, const std::filesystem::path& script,
           const std::filesystem::path& library, const std::string& live);
  ~Pipeline();

  void execute();  // on what the memory now holds
  void finish();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace nivis::io::catalyst
