#include "xtrain/models/min_risk_loss.h"

#include "xtrain/nn/device.h"
#include "xtrain/nn/precision.h"

#include <ATen/core/Tensor.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/tensor.h>

#include <c10/core/GradMode.h>
#include <set>
#include "xtrain/nn/thread_settings.h"

namespace xtrain {

Tensor MinRiskLoss::loss(const Model& model, const Batch& batch, Pass& pass) const {
  const auto* generator = model.as_generator();
  if (generator == nullptr) {
    throw InputError("!MinRiskLoss needs a model that generates token by token");
  }
  // Searching is done without gradients or dropout; one pass over all its outputs then scores them.
  const auto found = [&] {
    const InferenceScope scope;
    return strategy_->search({*generator, batch.src, {}, pass.draw(), batch.sentence_ids});
  }();
  forget_cast_weights();

  const Reader& reader = model.trg_reader();
  Batch outputs;
  std::vector<float> risks;
  std::vector<int64_t> counts(batch.size());
  for (size_t i = 0; i < batch.size(); ++i) {
    const std::vector<std::string> reference{
        reader.decode(batch.trg[i].first(batch.trg[i].size() - 1))};
    std::set<Tokens> seen;
    for (const Hypothesis& hypothesis : found[i]) {
      if (!seen.insert(hypothesis.tokens).second && args_.unique_sample) continue;
      const std::string text = reader.decode(hypothesis.tokens);
      const double score = metric_->evaluate({&text, 1}, {&reference, 1}).value;
      risks.push_back(static_cast<float>(args_.inv_eval ? -score : score));
      // A sentence's outputs share its dropout masks, so that their scores are comparable.
      outputs.add(batch.src, i, hypothesis.with_end(), batch.sentence_ids[i]);
      ++counts[i];
    }
  }
  std::vector<Tensor> shares =
      model.log_probabilities(outputs, pass).mul(args_.alpha).split_with_sizes(counts);
  for (Tensor& own : shares) own = own.softmax(0);
  return at::cat(shares).dot(to_device(at::tensor(risks)));
}

}  // namespace xtrain
