#pragma once

#include <memory>

#include "xtrain/experiment/experiment_file.h"
#include "xtrain/ranks/process_group.h"

// How the ranks after the first come to have an experiment's components.
namespace xtrain {

// For rank 0, which has built the experiment in `context`: has the others build it too.
std::unique_ptr<ProcessGroup> gather_process_group(Ranks& ranks,
                                                   const CheckedExperiment& experiment,
                                                   const Context& context);
// For rank 0, when it has no more experiments.
void dismiss_ranks(Ranks& ranks) noexcept;

// All that another rank does, until it is dismissed.
void serve_rank_zero(Ranks& ranks, const Registry& registry);

}  // namespace xtrain
