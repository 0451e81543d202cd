#include "xtrain/train/learner.h"

#include <ATen/ops/scalar_tensor.h>

#include <algorithm>

#include "xtrain/base/profile.h"
#include "xtrain/data/batch_slices.h"
#include "xtrain/data/epoch.h"
#include "xtrain/nn/device.h"
#include "xtrain/ranks/messages.h"

namespace xtrain {

Learner::Learner(TrainingRegimen& regimen, const ParameterGroups& groups, Random random,
                 ProcessGroup* process_group)
    : tasks_(regimen.tasks()),
      per_sentence_(regimen.settings().loss_comb_method == LossCombination::avg),
      here_(std::make_unique<Backpropagator>(
          groups, random, /*can_repeat=*/process_group == nullptr || !compute_device().is_cpu())) {
  if (process_group == nullptr) return;
  process_group->add("training", *this);
  sum_ = std::make_unique<GradientSum>(process_group->ranks(), groups);
}

Learner::Result Learner::learn(const TrainingTask& task, const Batch& batch, const Place& place) {
  const Backpropagator::StepContext context{&task, place.updates_made,
                                            per_sentence_ ? std::ssize(batch) : 1};
  try {
    return sum_ ? learn_on_ranks(context, batch, place) : here_->run(context, batch);
  } catch (const OversizedPair& pair) {
    refuse(pair);
  }
}

void Learner::try_longest_pairs() const {
  // A shorter pair needs no more memory than an ordinary batch, which the first update tests.
  constexpr size_t kTokensWorthTrying = 1024;
  for (TrainingTask* task : tasks_) {
    const Batch longest = task->feed().epoch().longest_pair();
    if (std::cmp_less(longest.token_count(), kTokensWorthTrying)) continue;
    try {
      Backpropagator::expect_to_fit(*task, longest);
    } catch (const OversizedPair& pair) {
      refuse(pair);
    }
  }
}

void Learner::refuse(const OversizedPair& pair) const {
  TrainingTask& task = **std::ranges::find(tasks_, pair.task());
  throw InputError("{}: {}", task.feed().data().place_of(pair.sentence_id()), pair.what());
}

Learner::Result Learner::learn_on_ranks(const Backpropagator::StepContext& context,
                                        const Batch& batch, const Place& place) {
  const InPhase phase(Phase::ranks);
  std::vector<Message> shares;
  for (const Batch& slice : slice_batch(batch, share_count())) {
    Message& share = shares.emplace_back(
        Message{{"task", std::ranges::find(tasks_, context.task) - tasks_.begin()},
                {"updates_made", context.updates_made},
                {"divisor", context.divisor},
                {"batch", slice}});
    if (place.last) share["order"] = orders_[context.task];
  }
  const std::vector<Message> replies = share_out(shares, /*send_weights=*/place.first);
  if (place.last) replies[0]["order"].get_to(orders_[context.task]);
  double loss = 0;
  Tallies tallies;
  for (const Message& reply : replies) {
    loss += reply.value("loss", 0.0);
    tallies += reply.value("tallies", Tallies());
  }
  return {at::scalar_tensor(loss, at::kDouble), tallies};
}

Message Learner::do_share(const Message& share) const {
  Message reply = Message::object();
  const auto work = [&] {
    const auto batch = share["batch"].get<Batch>();
    if (batch.size() == 0) return;
    const Result result =
        here_->run({tasks_.at(share["task"]), share["updates_made"], share["divisor"]}, batch);
    reply = {{"loss", result.loss.item<double>()}, {"tallies", result.tallies}};
  };
  if (share.contains("order")) {
    const GradientSum::Order order = sum_->during(work, share["order"]);
    reply["order"] = order;
  } else {
    work();
  }
  return reply;
}

}  // namespace xtrain
