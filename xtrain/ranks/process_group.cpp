#include "xtrain/ranks/process_group.h"

#include "xtrain/base/signals.h"
#include "xtrain/ranks/messages.h"

namespace xtrain {

size_t SharedWork::share_count() const {
  return process_group_ != nullptr ? process_group_->ranks().count() : 1;
}

std::vector<Message> SharedWork::share_out(const std::vector<Message>& shares,
                                           bool send_weights) const {
  if (process_group_ != nullptr) return process_group_->share_out(name_, shares, send_weights);
  return std::vector<Message>(1, do_share(shares.at(0)));
}

void ProcessGroup::add(const std::string& name, SharedWork& work) {
  work.process_group_ = this;
  work.name_ = name;
  work_[name] = &work;
}

void ProcessGroup::copy_weights() {
  for (const Named<ParameterGroup>& group : groups_) {
    if (group.object->frozen() && has_frozen_weights_) continue;
    const Tensor& weights = group.object->weights();
    const Tensor on_host = weights.cpu();
    // A broadcast only copies, so pairs of bfloat16 can travel as floats.
    ranks_.start_broadcast(span_of(on_host.view(at::kFloat)));
    // Rank 0 can read its weights during the broadcast.
    if (weights.is_cpu() && ranks_.rank() == 0) continue;
    ranks_.finish();
    if (ranks_.rank() > 0) weights.copy_(on_host);
  }
  has_frozen_weights_ = true;
}

std::vector<Message> ProcessGroup::share_out(const std::string& name,
                                             const std::vector<Message>& shares,
                                             bool send_weights) {
  for (int rank = 1; rank < ranks_.count(); ++rank) {
    send_message(ranks_, rank,
                 {{"work", name}, {"share", shares.at(rank)}, {"weights", send_weights}});
  }
  if (send_weights) copy_weights();
  std::vector<Message> results(ranks_.count());
  std::exception_ptr own_failure;
  try {
    results[0] = work_.at(name)->do_share(shares[0]);
  } catch (...) {
    own_failure = std::current_exception();
  }
  for (int rank = 1; rank < ranks_.count(); ++rank) results[rank] = receive_message(ranks_, rank);
  ranks_.finish();
  if (own_failure) std::rethrow_exception(own_failure);
  for (int rank = 1; rank < ranks_.count(); ++rank) {
    rethrow_any_failure(results[rank], rank);
    results[rank] = Message(std::move(results[rank]["result"]));
  }
  return results;
}

void ProcessGroup::handle_request(const Message& order) {
  if (order["weights"].get<bool>()) copy_weights();
  Message reply;
  try {
    reply["result"] = work_.at(order["work"].get<std::string>())->do_share(order["share"]);
    stop_if_requested();  // Rank 0 then saves the run and ends it.
  } catch (...) {
    reply = failure_message();
  }
  send_message(ranks_, 0, reply);
}

}  // namespace xtrain
