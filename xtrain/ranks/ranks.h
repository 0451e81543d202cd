#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace xtrain {

// The processes of one launch, numbered from 0.
//
// No call waits for ever. If a rank is lost, or rank 0 is asked to stop while it waits, the call on
// rank 0 throws, as does every later one, and the other ranks end.
class Ranks {
 public:
  virtual ~Ranks() = default;

  virtual int rank() const = 0;
  virtual int count() const = 0;
  // This rank's number among those on the same machine.
  virtual int local_rank() const = 0;
  // How many ranks may run on the same CPUs as this one, itself included.
  virtual int cpu_sharers() const = 0;

  virtual void send(int to, std::string_view message) = 0;
  virtual std::string receive(int from) = 0;

  // Every rank makes the following calls, in the same order. What they start goes on in the
  // background until finish().

  // Copies rank 0's values to the other ranks.
  virtual void start_broadcast(std::span<float> values) = 0;
  // Adds all ranks' values into those of rank 0.
  virtual void start_sum(std::span<float> values) = 0;
  virtual void finish() = 0;
};

// Connects to the other ranks. Returns null unless mpirun or srun has started several processes,
// and throws if MPI does not connect them. Call it once at most.
std::unique_ptr<Ranks> join_ranks();

}  // namespace xtrain
