// nivis-catalyst SCRIPT LIBRARY LIVE: the Catalyst plug-in, which nivis starts. contents.hpp says
// how the two talk.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <cstdlib>
#include <iostream>

#include "io/catalyst/launcher.hpp"
#include "io/catalyst/plugin/display.hpp"
#include "io/catalyst/plugin/pipeline.hpp"

namespace nivis::io::catalyst {
namespace {

// ParaView starts MPI. It must not join a job that the run is part of, and alone it needs no
// daemon, ssh or network.
void isolate_from_mpi() {
  forget_launcher();
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 1);
  setenv("OMPI_MCA_pml", "ob1", 1);
  setenv("OMPI_MCA_btl", "self", 1);
  setenv("HWLOC_COMPONENTS", "-gl", 1);  // or MPI tries our key on other people's displays
}

std::byte* map_memory() {
  struct stat file{};
  checked(fstat(memory_descriptor, &file), "fstat");
  void* memory =
      mmap(nullptr, file.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, memory_descriptor, 0);
  if (memory == MAP_FAILED) checked(-1, "mmap");
  return static_cast<std::byte*>(memory);
}

// False once the run has no more.
bool await_next_state() {
  char byte = 0;
  return send(socket_descriptor, &byte, 1, MSG_NOSIGNAL) == 1 &&
         TEMP_FAILURE_RETRY(recv(socket_descriptor, &byte, 1, 0)) == 1;
}

void serve(const char* script, const char* library, const char* live) {
  // Whatever a script starts must not hold the socket open after we have ended.
  checked(fcntl(socket_descriptor, F_SETFD, FD_CLOEXEC), "fcntl");
  isolate_from_mpi();
  setenv("PYTHONUNBUFFERED", "1", 1);
  const VirtualDisplay display;
  Pipeline pipeline(map_memory(), script, library, live);
  while (await_next_state()) pipeline.execute();
  pipeline.finish();
}

}  // namespace
}  // namespace nivis::io::catalyst

#ifdef __SANITIZE_ADDRESS__
// Python and ParaView do not free everything at exit. Memory accesses are still checked.
extern "C" const char* __asan_default_options() { return "detect_leaks=0"; }
#endif

int main(int argc, char** argv) {
  if (argc != 4) {
    std::cerr << "nivis starts this program itself, for a scenario with output.catalyst.\n";
    return 2;
  }
  try {
    nivis::io::catalyst::serve(argv[1], argv[2], argv[3]);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "Catalyst: " << error.what() << '\n';
    return 1;
  }
}
