#pragma once

#include <cstdint>
#include <string>

// Where the main thread's time goes, for --profile.
namespace xtrain {

enum class Phase : uint8_t { data, forward, backward, update, evaluation, saving, ranks, other };

// While it lives, time counts for this phase, except that of any such object made meanwhile.
class InPhase {
 public:
  explicit InPhase(Phase phase);
  InPhase(const InPhase&) = delete;
  InPhase& operator=(const InPhase&) = delete;
  ~InPhase();

 private:
  Phase outer_;
};

void restart_profile();
// A table of the time spent in each phase since profiling started.
std::string describe_profile();

}  // namespace xtrain
