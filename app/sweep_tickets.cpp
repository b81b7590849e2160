#include "app/sweep_tickets.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <system_error>

#include "core/error.hpp"
#include "io/catalyst/launcher.hpp"
#include "io/readers/own_files.hpp"

namespace nivis::app {
namespace {

// As Open MPI, MPICH and its kin, and srun state it.
int launched_ranks() {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* count = std::getenv(name)) return std::atoi(count);
  }
  return 1;
}

}  // namespace

Tickets::Tickets() {
  const int launched = launched_ranks();
  if (launched > 1) {
    start_partner();
    rank_ = receive();
    ranks_ = receive();
  }
  io::catalyst::forget_launcher();
  if (ranks_ >= launched) return;
  finish();
  throw InputError(fmt::format(
      "{} ranks were started, but MPI joins only {}.\nStart them with the mpirun of the MPI that "
      "nivis was built with, or with srun --mpi=pmix.",
      launched, ranks_));
}

void Tickets::start_partner() {
  std::string program = io::beside_program(NIVIS_MPI_FROM_PROGRAM).string();
  if (!std::filesystem::exists(program)) {
    throw InputError(
        "this nivis was built without MPI.\nStart it once, and it uses the local "
        "cores; or install MPI and build it again.");
  }
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start " + program);
  }
  socket_ = ends[0];
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  const std::array<char*, 2> arguments{program.data(), nullptr};
  const int failure =
      posix_spawn(&partner_, program.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (failure != 0)
    throw std::system_error(failure, std::generic_category(), "cannot start " + program);
}

int Tickets::receive() const {
  int number = 0;
  if (recv(socket_, &number, sizeof number, MSG_WAITALL) == sizeof number) return number;
  throw std::runtime_error("MPI has stopped. Any message above says why.");
}

int Tickets::take() {
  if (socket_ < 0) return taken_++;
  send(socket_, "?", 1, MSG_NOSIGNAL);
  return receive();
}

void Tickets::finish() {
  if (socket_ < 0) return;
  shutdown(socket_, SHUT_WR);
  waitpid(partner_, nullptr, 0);
  close(socket_);
  socket_ = -1;
}

}  // namespace nivis::app
