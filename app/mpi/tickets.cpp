// nivis-mpi: the MPI side of app/sweep_tickets.hpp. Its standard input is a socket to its nivis.
// It first sends its rank and the number of ranks, and then answers each byte with a ticket.
#include <mpi.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <initializer_list>

#include "app/sweep_tickets.hpp"

namespace {

constexpr int wants_ticket = 1;
constexpr int has_finished = 2;

// MPI's own waiting keeps a core busy, and the members need it.
constexpr int nap_ms = 5;

void tell_nivis(int number) { send(STDIN_FILENO, &number, sizeof number, MSG_NOSIGNAL); }

// False once it has finished.
bool nivis_asks() {
  char byte = 0;
  return read(STDIN_FILENO, &byte, 1) == 1;
}

bool has_message(MPI_Status& status) {
  int found = 0;
  // Open MPI takes in messages only after it has looked for them.
  for (int look = 0; look < 2 && found == 0; ++look) {
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, &status);
  }
  return found != 0;
}

void ask_rank_zero() {
  while (nivis_asks()) {
    MPI_Send(nullptr, 0, MPI_INT, 0, wants_ticket, MPI_COMM_WORLD);
    for (MPI_Status status; !has_message(status);) poll(nullptr, 0, 1);
    int ticket = 0;
    MPI_Recv(&ticket, 1, MPI_INT, 0, wants_ticket, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    tell_nivis(ticket);
  }
  MPI_Send(nullptr, 0, MPI_INT, 0, has_finished, MPI_COMM_WORLD);
}

void serve(int other_ranks) {
  // Our nivis first checks the input and claims the folder.
  const bool started = nivis_asks();
  int next = 0;
  if (started) tell_nivis(next++);
  pollfd nivis{started ? STDIN_FILENO : -1, POLLIN, 0};
  while (nivis.fd >= 0 || other_ranks > 0) {
    for (MPI_Status status; has_message(status);) {
      MPI_Recv(nullptr, 0, MPI_INT, status.MPI_SOURCE, status.MPI_TAG, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
      if (status.MPI_TAG == has_finished) {
        --other_ranks;
        continue;
      }
      const int ticket = started ? next++ : nivis::app::Tickets::none;
      MPI_Send(&ticket, 1, MPI_INT, status.MPI_SOURCE, wants_ticket, MPI_COMM_WORLD);
    }
    if (poll(&nivis, 1, nap_ms) <= 0) continue;
    if (nivis_asks()) {
      tell_nivis(next++);
    } else {
      nivis.fd = -1;
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  // These are for nivis, which saves its members and then lets us go.
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1}) std::signal(signal, SIG_IGN);
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  tell_nivis(rank);
  tell_nivis(ranks);
  if (rank == 0) {
    serve(ranks - 1);
  } else {
    ask_rank_zero();
  }
  MPI_Finalize();
}
