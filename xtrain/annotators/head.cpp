#include "xtrain/annotators/head.h"

#include <ATen/ops/cat.h>

namespace xtrain {

Head::Head(const HeadInputs& args, Context& context)
    : Annotator(args.annotator, context),
      encoder_(context.build(args.encoder)),
      others_(context.build(args.reads)),
      dropout_(args.dropout) {
  if (!encoder_) throw InputError("{} needs an encoder", context.path());
  input_dim_ = encoder_->dim();
  for (const auto& other : others_) {
    if (other->state_dim() == 0) {
      throw InputError("{}.reads names a model without a hidden layer to read", context.path());
    }
    input_dim_ += other->state_dim();
  }
}

ColumnNames Head::input_columns() const {
  ColumnNames columns = encoder_->input_columns();
  for (const auto& other : others_) columns.merge(other->input_columns());
  return columns;
}

Tensor Head::input(SentenceBatch& batch) const {
  const Tensor encoded = (*encoder_)(batch);
  std::vector parts{ops::drop(encoded, batch.pass().dropout(dropout_, batch.rows()))};
  for (const auto& other : others_) parts.push_back(other->states(batch));
  return others_.empty() ? parts[0] : at::cat(parts, 1);
}

Tensor Head::activate(const Tensor& x, const Tensor& bias, const Packing& rows, Pass& pass) const {
  return ops::activate(x, bias, Activation::gelu, pass.dropout(dropout_, rows));
}

Tensor Head::declare_output(const std::string& name, int64_t inputs, int64_t outputs) {
  return parameters().declare(name + ".weight", {outputs, inputs},
                              {.spread = 1 / static_cast<double>(inputs)});
}

Tensor Head::declare_bias(const std::string& name, int64_t outputs) {
  return parameters().declare(name + ".bias", {outputs}, {});
}

}  // namespace xtrain
