#include "xtrain/annotators/sentence_encoder.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/zeros.h>
#include <c10/core/GradMode.h>

namespace xtrain {

WordEncoder::WordEncoder(const Args& args, Context& context)
    : embedders_(context.build(args.embedders)),
      embedder_dropout_(args.embedder_dropout),
      transducer_(context.build(args.transducer)) {
  int64_t width = 0;
  for (const auto& embedder : embedders_) width += embedder->dim();
  if (width != args.dim) projection_.emplace(Scope(parameters(), "projection"), width, args.dim);
  parameters().allocate(context.random());

  const c10::NoGradGuard no_grad;
  Pass pass = Pass::evaluation();
  const Tensor tried =
      transducer_->transduce({at::zeros({2, args.dim}), Packing({0, 2})}, pass).values;
  if (tried.size(0) != 2)
    throw InputError("{}.transducer must not shorten its input", context.path());
  dim_ = tried.size(1);
}

Tensor WordEncoder::encode(Reading& reading) const {
  std::vector<Tensor> parts;
  for (const auto& embedder : embedders_) {
    Tensor& part = parts.emplace_back((*embedder)(reading));
    if (const Dropout dropout = reading.pass().dropout(embedder_dropout_, reading.rows());
        dropout.rate() > 0) {
      part = part.mul(ops::drop(part.new_ones({part.size(0), 1}), dropout));
    }
  }
  const Tensor x = at::cat(parts, 1);
  return transducer_
      ->transduce({projection_ ? (*projection_)(x) : x, reading.rows()}, reading.pass())
      .values;
}

}  // namespace xtrain
