#pragma once

#include <memory>

#include "xtrain/experiment/experiment_file.h"
#include "xtrain/ranks/process_group.h"

// Builds an experiment's components on the ranks other than rank 0.
namespace xtrain {

// Called on rank 0, which has built the experiment in `context`: makes the other ranks build it
// too.
std::unique_ptr<ProcessGroup> gather_process_group(Ranks& ranks,
                                                   const CheckedExperiment& experiment,
                                                   const Context& context);
// Called on rank 0 after its last experiment: tells the other ranks to exit.
void dismiss_ranks(Ranks& ranks) noexcept;

// The main loop of the other ranks: serves rank 0's requests until dismissed.
void serve_rank_zero(Ranks& ranks, const Registry& registry);

}  // namespace xtrain
