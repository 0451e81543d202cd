#pragma once

#include <map>
#include <string>
#include <vector>

#include "xtrain/nn/parameters.h"
#include "xtrain/ranks/ranks.h"
#include "xtrain/ranks/shared_work.h"

namespace xtrain {

// The ranks at work on one experiment. Rank 0 runs it as a single process would. The others have
// the same components, but no data, files or lasting state: they get weights and a share of some
// work, and answer. That is why a run can go on with any number of them.
class ProcessGroup {
 public:
  ProcessGroup(Ranks& ranks, ParameterGroups groups) : ranks_(ranks), groups_(std::move(groups)) {}

  // Under the same name on every rank.
  void add(const std::string& name, SharedWork& work);
  Ranks& ranks() const { return ranks_; }

  // For rank 0. Whatever fails on any rank is thrown here, once all have answered.
  std::vector<Message> share_out(const std::string& name, const std::vector<Message>& shares,
                                 bool send_weights);
  // For the others: does the share that an order of rank 0 holds, and answers.
  void obey(const Message& order);

 private:
  void copy_weights();

  Ranks& ranks_;
  ParameterGroups groups_;
  std::map<std::string, const SharedWork*> work_;
  bool has_frozen_weights_ = false;
};

}  // namespace xtrain
