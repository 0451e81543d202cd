#include "xtrain/nn/crf.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <algorithm>
#include "xtrain/nn/op_support.h"
#include "xtrain/nn/ops.h"
#include "xtrain/nn/steps.h"

namespace xtrain::ops {
namespace {

// The forward algorithm, with each step's sum over labels as a matrix product.
Tensor log_partition(const Tensor& scores, const Tensor& transitions, const Packing& rows) {
  const c10::impl::ExcludeDispatchKeyGuard in_float32(c10::autocast_dispatch_keyset);
  const int64_t edge = scores.size(1);
  const Tensor inner = transitions.narrow(0, 0, edge).narrow(1, 0, edge);
  const Tensor largest = inner.detach().amax(0, true);
  const Tensor factors = inner.sub(largest).exp();
  const Steps steps(rows);
  std::vector<Tensor> totals;
  for (const Tensor& step : steps.in_step_order(scores).split_with_sizes(steps.sizes())) {
    if (totals.empty()) {
      totals.push_back(step.add(transitions[edge].narrow(0, 0, edge)));
      continue;
    }
    const Tensor before = totals.back().narrow(0, 0, step.size(0));
    const Tensor shift = before.detach().amax(1, true);
    totals.push_back(before.sub(shift)
                         .exp()
                         .mm(factors)
                         .clamp_min(1e-30)
                         .log()
                         .add(shift.add(largest))
                         .add(step));
  }
  return steps.last_of_each(at::cat(totals))
      .add(transitions.select(1, edge).narrow(0, 0, edge))
      .logsumexp(1);
}

// The log of the total probability of all paths that agree with the known labels (Tsuboi et al.,
// 2008).
Tensor partial_log_probs(const Tensor& scores, const Tensor& transitions, TokenSpan labels,
                         const Packing& rows) {
  constexpr double kRuledOut = -1e4;
  const Tensor known = index_tensor(labels, scores).unsqueeze(1);
  const Tensor disagrees =
      known.ge(0).logical_and(known.ne(at::arange(scores.size(1), known.options())));
  return log_partition(scores.masked_fill(disagrees, kRuledOut), transitions, rows)
      .sub(log_partition(scores, transitions, rows));
}

}  // namespace

Tensor crf_log_probs(const Tensor& scores, const Tensor& transitions, TokenSpan labels,
                     const Packing& rows) {
  if (std::ranges::any_of(labels, [](Token label) { return label < 0; })) {
    return partial_log_probs(scores.to(at::kFloat), transitions, labels, rows);
  }
  const auto edge = static_cast<Token>(scores.size(1));
  std::vector<int32_t> arrivals;
  std::vector<int32_t> endings;
  for (int64_t sentence = 0; sentence < rows.sentences(); ++sentence) {
    Token last = edge;
    for (const Token label : labels.subspan(rows.offset(sentence), rows.length(sentence))) {
      arrivals.push_back((std::exchange(last, label) * (edge + 1)) + label);
    }
    endings.push_back((last * (edge + 1)) + edge);
  }
  const Tensor own = scores.gather(1, index_tensor(labels, scores).unsqueeze(1)).squeeze(1);
  return sum_by_sentence(own.add(gather_rows(transitions.flatten(), arrivals)), rows)
      .add(gather_rows(transitions.flatten(), endings))
      .sub(log_partition(scores.to(at::kFloat), transitions, rows));
}

}  // namespace xtrain::ops
