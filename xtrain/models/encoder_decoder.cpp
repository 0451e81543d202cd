#include "xtrain/models/encoder_decoder.h"

namespace xtrain {

Tensor EncoderDecoder::traced_loss(const Batch& batch, Pass& pass,
                                   const std::function<Tensor(const Trace&)>& loss_of) const {
  const Trace first = trace(batch, pass);
  Tensor loss = loss_of(first);
  if (first.r_drop == 0 || !pass.is_training()) return loss;
  Batch again = batch;
  for (uint64_t& id : again.sentence_ids) id = ~id;  // Dropout's masks are drawn from the ids.
  const Trace second = trace(again, pass);
  const Tensor divergences = first.log_probs.exp()
                                 .sub(second.log_probs.exp())
                                 .mul(first.log_probs.sub(second.log_probs))
                                 .sum();
  return loss.add(loss_of(second)).div(2).add(divergences, first.r_drop / 4);
}

}  // namespace xtrain
