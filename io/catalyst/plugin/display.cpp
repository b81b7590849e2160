#include "io/catalyst/plugin/display.hpp"

#include <sys/mman.h>
#include <sys/random.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <string_view>

namespace nivis::io::catalyst {
namespace {

using namespace std::string_literals;

// One Xauthority record, which keeps other users out of the display: any host, no address, no
// display number, the scheme and a random key. Each text follows its length in two bytes.
void write_authority(int file) {
  std::array<char, 16> key{};
  checked(getrandom(key.data(), key.size(), 0), "getrandom");
  const std::string record =
      "\xff\xff\0\0\0\0\0\x12MIT-MAGIC-COOKIE-1\0\x10"s + std::string(key.data(), key.size());
  checked(write(file, record.data(), record.size()), "write");
}

// Empty if the writer ends first.
std::string read_line(int file) {
  std::string line;
  for (char letter = 0; read(file, &letter, 1) == 1 && letter != '\n';) line += letter;
  return line;
}

}  // namespace

VirtualDisplay::VirtualDisplay()
    : authority_(checked(memfd_create("authority", MFD_CLOEXEC), "memfd_create")) {
  write_authority(authority_);
  std::array<int, 2> ends{};
  checked(pipe(ends.data()), "pipe");
  const Descriptor from_server(ends[0]);
  {
    // The server picks a free display, and names it once it is ready. Its screen can be tiny,
    // since views render off it.
    const Descriptor to_us(ends[1]);
    const std::vector<std::string> words{
        "/bin/sh", "-c",
        "exec Xvfb -displayfd 3 -auth /proc/self/fd/4 -nolisten tcp -noreset -screen 0 64x64x24 "
        "2>/dev/null"};
    server_.emplace(words, ".", std::vector<int>{to_us, authority_}, SIGTERM);
  }
  const std::string number = read_line(from_server);
  if (!number.empty()) {
    setenv("DISPLAY", (":" + number).c_str(), 1);
    setenv("XAUTHORITY", ("/proc/self/fd/" + std::to_string(authority_)).c_str(), 1);
  } else if (std::getenv("DISPLAY") == nullptr) {
    std::cerr << "warning: there is no display, and Xvfb did not start. A pipeline that renders "
                 "needs one: install xvfb.\n";
  }
}

}  // namespace nivis::io::catalyst
