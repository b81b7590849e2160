// Hands out the numbers 0, 1, 2... so that each goes to one rank, whichever asks first.
//
// Under mpirun or srun they come from a small MPI program that each rank starts beside itself
// (app/mpi/tickets.cpp). nivis thus never loads MPI, and may fork, which MPI does not allow.
#pragma once
#include <sys/types.h>

#include <limits>

namespace nivis::app {

class Tickets {
 public:
  static constexpr int none = std::numeric_limits<int>::max();

  // Throws InputError if this is one of several ranks, and they cannot reach each other.
  Tickets();
  Tickets(const Tickets&) = delete;
  ~Tickets() { finish(); }

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int ranks() const { return ranks_; }

  // No rank gets one before rank 0 has. If that finishes first, they get `none`.
  int take();

  // Takes no more, and waits until that is true of every rank.
  void finish();

 private:
  void start_partner();
  [[nodiscard]] int receive() const;

  int rank_ = 0;
  int ranks_ = 1;
  int taken_ = 0;
  pid_t partner_ = 0;
  int socket_ = -1;
};

}  // namespace nivis::app
