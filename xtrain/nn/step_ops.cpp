#include "xtrain/nn/step_ops.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/zeros.h>

#include <limits>

#include "xtrain/kernels/attention_step.h"
#include "xtrain/kernels/elementwise.h"
#include "xtrain/kernels/lstm_cell.h"
#include "xtrain/nn/attention_reference.h"
#include "xtrain/nn/op_support.h"
#include "xtrain/nn/ops.h"
#include "xtrain/nn/runtime.h"

namespace xtrain::ops {
namespace {

Tensor reference_lstm_step(const Tensor& projected, const Tensor& before,
                           const LoopWeight& recurrent, const Dropout& dropout) {
  const std::vector<Tensor> state = before.narrow(0, 0, projected.size(0)).chunk(2, 1);
  const std::vector<Tensor> gates =
      recurrent(reference_dropout(state[0], dropout), projected).to(at::kFloat).chunk(4, 1);
  const Tensor cell = gates[1]
                          .add(kernels::kForgetBias)
                          .sigmoid()
                          .mul(state[1])
                          .add(gates[0].sigmoid().mul(gates[2].tanh()));
  return at::cat({gates[3].sigmoid().mul(cell.tanh()), cell}, 1);
}

AttentionStep reference_attention_step(const Tensor& queries, std::span<const int32_t> sentences,
                                       const AttendedSource& source) {
  const Padding padding(source.rows, queries);
  // [queries, longest, dim]
  const auto padded = [&](const LoopInput& x) {
    return gather_rows(padding.split_heads(x.value(), 1).squeeze(1), sentences);
  };
  const Tensor keys = padded(source.keys);
  const Tensor scores = source.readout
                            ? keys.add(queries.unsqueeze(1)).tanh().matmul(source.readout->value())
                            : keys.mul(queries.unsqueeze(1)).sum(2);
  const Tensor weights = scores
                             .masked_fill(gather_rows(padding.real, sentences).logical_not(),
                                          -std::numeric_limits<float>::infinity())
                             .softmax(1);
  return {weights.unsqueeze(1).bmm(padded(source.values)).squeeze(1), weights.detach()};
}

kernels::AttentionStep attention_step_of(const Tensor& queries, int64_t row, int32_t sentence,
                                         const AttendedSource& source) {
  const int64_t first = source.rows.offset(sentence);
  return {read_rows(queries)[row],
          source.readout ? floats(source.readout->value()) : nullptr,
          read_rows(source.keys.value()).from(first),
          read_rows(source.values.value()).from(first),
          static_cast<size_t>(source.rows.length(sentence)),
          static_cast<size_t>(queries.size(1)),
          static_cast<size_t>(source.values.value().size(1))};
}

}  // namespace

Tensor lstm_step(const Tensor& projected, const Tensor& before, const LoopWeight& recurrent,
                 const Dropout& dropout) {
  const int64_t rows = projected.size(0);
  const int64_t dim = projected.size(1) / 4;
  TORCH_CHECK(before.size(0) >= rows && before.size(1) == 2 * dim, "lstm_step: gates of sizes ",
              projected.sizes(), " do not fit a state of sizes ", before.sizes());
  if (!runs_fused(projected)) return reference_lstm_step(projected, before, recurrent, dropout);

  const Tensor h = drop(before.detach().narrow(0, 0, rows).narrow(1, 0, dim), dropout);
  const Tensor gates = recurrent.products()->forward(h, projected);
  const Tensor after = new_rows(rows, 2 * dim);
  for_each_block(rows, dim, [&](kernels::Block block) {
    kernels::lstm_cell(block, write_rows(gates), read_rows(before), write_rows(after));
  });
  return with_gradient(after, {projected, before, recurrent.anchor()}, [=](const Tensor& d_after) {
    const Tensor d_gates = new_rows(rows, 4 * dim);
    const Tensor d_before = at::zeros(before.sizes(), at::kFloat);
    for_each_block(rows, dim, [&](kernels::Block block) {
      kernels::lstm_cell_backward(block, read_rows(gates), read_rows(before), read_rows(after),
                                  read_rows(d_after), write_rows(d_gates), write_rows(d_before));
    });
    const Tensor d_h = recurrent.products()->backward(h, d_gates);
    for_each_block(rows, dim, [&](kernels::Block block) {
      kernels::drop(block, read_rows(d_h), dropout.mask(), write_rows(d_before));
    });
    return std::vector{d_gates, d_before, Tensor()};
  });
}

AttentionStep attention_step(const Tensor& queries, std::span<const int32_t> sentences,
                             const AttendedSource& source) {
  const int64_t rows = queries.size(0);
  TORCH_CHECK(std::ssize(sentences) == rows && queries.size(1) == source.keys.value().size(1),
              "attention_step: queries of sizes ", queries.sizes(), " do not fit ",
              sentences.size(), " sentences and keys of sizes ", source.keys.value().sizes());
  if (!runs_fused(queries)) return reference_attention_step(queries, sentences, source);

  const Tensor context = new_rows(rows, source.values.value().size(1));
  const Tensor weights = at::zeros({rows, source.rows.longest()}, at::kFloat);
  for_each_job(rows, [&](int64_t row) {
    kernels::attention_step(attention_step_of(queries, row, sentences[row], source),
                            write_rows(weights)[row], write_rows(context)[row]);
  });
  const auto backward =
      [=, kept = Tokens(sentences.begin(), sentences.end())](const Tensor& d_context) {
        const Tensor d_queries = at::zeros(queries.sizes(), at::kFloat);
        const Tensor d_readouts = at::zeros(queries.sizes(), at::kFloat);
        for_each_job(rows, [&](int64_t row) {
          const int64_t first = source.rows.offset(kept[row]);
          kernels::attention_step_backward(attention_step_of(queries, row, kept[row], source),
                                           read_rows(weights)[row], read_rows(context)[row],
                                           read_rows(d_context)[row],
                                           {write_rows(d_queries)[row], write_rows(d_readouts)[row],
                                            write_rows(source.keys.gradient()).from(first),
                                            write_rows(source.values.gradient()).from(first)});
        });
        if (source.readout) source.readout->gradient().add_(d_readouts.sum(0));
        return std::vector<Tensor>{d_queries, {}, {}, {}};
      };
  return {with_gradient(context,
                        {queries, source.keys.anchor(), source.values.anchor(),
                         source.readout ? source.readout->anchor() : Tensor()},
                        backward),
          weights};
}

}  // namespace xtrain::ops
