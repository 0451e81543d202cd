#include "xtrain/annotators/sentence_encoder.h"

#include "xtrain/nn/device.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/zeros.h>
#include <c10/core/GradMode.h>

namespace xtrain {

int64_t output_width(const SeqTransducer& transducer, int64_t input_width, const Context& context) {
  const c10::NoGradGuard no_grad;
  Pass pass = Pass::evaluation();
  const Tensor tried =
      transducer.transduce({at::zeros({2, input_width}, compute_device()), Packing({0, 2})}, pass)
          .values;
  if (tried.size(0) == 2) return tried.size(1);
  throw InputError("{}.transducer must not shorten its input", context.path());
}

Tensor drop_rows(const Tensor& x, const Dropout& dropout) {
  return dropout.rate() > 0 ? x.mul(ops::drop(x.new_ones({x.size(0), 1}), dropout)) : x;
}

WordEncoder::WordEncoder(const Args& args, Context& context)
    : embedders_(context.build(args.embedders)),
      embedder_dropout_(args.embedder_dropout),
      transducer_(context.build(args.transducer)) {
  int64_t width = 0;
  for (const auto& embedder : embedders_) width += embedder->dim();
  if (width != args.dim) projection_.emplace(Scope(parameters(), "projection"), width, args.dim);
  parameters().allocate(context.random());

  dim_ = output_width(*transducer_, args.dim, context);
}

ColumnNames WordEncoder::input_columns() const {
  ColumnNames columns;
  for (const auto& embedder : embedders_) columns.merge(embedder->input_columns());
  return columns;
}

TreebankNames WordEncoder::treebanks() const {
  TreebankNames names;
  for (const auto& embedder : embedders_) names.merge(embedder->treebanks());
  return names;
}

Tensor WordEncoder::encode(SentenceBatch& batch) const {
  std::vector<Tensor> parts;
  for (const auto& embedder : embedders_) {
    const Tensor part = (*embedder)(batch);
    parts.push_back(drop_rows(part, batch.pass().dropout(embedder_dropout_, batch.rows())));
  }
  const Tensor x = at::cat(parts, 1);
  return transducer_->transduce({projection_ ? (*projection_)(x) : x, batch.rows()}, batch.pass())
      .values;
}

}  // namespace xtrain
