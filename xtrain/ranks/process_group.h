#pragma once

#include <map>
#include <string>
#include <vector>

#include "xtrain/nn/parameters.h"
#include "xtrain/ranks/ranks.h"
#include "xtrain/ranks/shared_work.h"

namespace xtrain {

// Coordinates the ranks (processes) of one data-parallel experiment. Rank 0 runs it as a single
// process would. The other ranks build the same components, but have no data, files or lasting
// state: they receive the weights and a share of some SharedWork, and reply. So a run can be
// resumed with any number of ranks.
class ProcessGroup {
 public:
  ProcessGroup(Ranks& ranks, ParameterGroups groups) : ranks_(ranks), groups_(std::move(groups)) {}

  // Registers shared work, which must have the same name on every rank.
  void add(const std::string& name, SharedWork& work);
  Ranks& ranks() const { return ranks_; }

  // Called on rank 0: gives each rank its share and returns the results. A failure on any rank is
  // thrown here, once all have answered.
  std::vector<Message> share_out(const std::string& name, const std::vector<Message>& shares,
                                 bool send_weights);
  // Called on the other ranks: does the share in a request from rank 0, and replies.
  void handle_request(const Message& order);

 private:
  void copy_weights();

  Ranks& ranks_;
  ParameterGroups groups_;
  std::map<std::string, const SharedWork*> work_;
  bool has_frozen_weights_ = false;
};

}  // namespace xtrain
