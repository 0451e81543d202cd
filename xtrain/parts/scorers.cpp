#include "xtrain/parts/scorers.h"

#include "xtrain/nn/growth.h"
#include "xtrain/nn/ops.h"

namespace xtrain {
namespace {

// The number of classes, or 0 if no argument determines it.
int64_t count_classes(const Softmax::Args& args, Context& context) {
  if (args.vocab_size) return *args.vocab_size;
  if (args.vocab) return context.build(args.vocab)->size();
  const std::shared_ptr<Reader> reader = context.build(args.trg_reader);
  return reader && !reader->reads_labels() ? reader->vocab_size() : 0;
}

}  // namespace

Softmax::Softmax(const Args& args, Context& context)
    : input_(context, args.output_projector ? "output_projector's input width" : "input_dim",
             args.output_projector ? context.build(args.output_projector)->weight().size(1)
                                   : args.input_dim),
      path_(context.path()),
      smoothing_(args.label_smoothing),
      projector_(context.build(args.output_projector)) {
  if (projector_) {
    weight_ = projector_->weight();
    bias_ =
        projector_->bias().defined() ? projector_->bias() : weight_.new_zeros({weight_.size(0)});
    if (weight_.size(0) != args.vocab_size.value_or(weight_.size(0))) {
      throw InputError("{}.vocab_size is {}, but its output_projector has {} outputs", path_,
                       *args.vocab_size, weight_.size(0));
    }
  } else {
    const int64_t classes = count_classes(args, context);
    if (classes == 0) {
      throw InputError("{} cannot tell how many classes there are; give it vocab or vocab_size",
                       path_);
    }
    const Initializers init(args.init, context);
    weight_ = parameters().declare("weight", {classes, args.input_dim},
                                   init.weights->for_matrix(args.input_dim, classes));
    bias_ = parameters().declare("bias", {classes}, init.biases->for_vector(classes));
  }
  parameters().allocate(context.random());
}

Tensor Softmax::loss(const Tensor& x, TokenSpan targets) const {
  return ops::output_loss(input_.of(x), weight_, bias_, targets, smoothing_);
}

Tensor Softmax::log_probs(const Tensor& x) const {
  return ops::linear(input_.of(x), weight_, bias_).log_softmax(1);
}

Tensor Softmax::target_log_probs(const Tensor& x, TokenSpan targets) const {
  return ops::target_log_probs(input_.of(x), weight_, bias_, targets);
}

void Softmax::serve(Reader& reader) const {
  reader.fit_to(static_cast<Token>(weight_.size(0)) + (reader.reads_labels() ? kFirstLabel : 0),
                path_);
}

// The classes of an !IDReader are counted by vocab_size, which the user raises.
bool Softmax::grow(const Growth& growth) const {
  const auto reads_labels = [](const Named<Reader>& reader) {
    return reader.object->reads_labels();
  };
  return std::ranges::any_of(growth.context().built<Reader>(), reads_labels)
             ? growth.append_rows()
             : Weighted::grow(growth);
}

}  // namespace xtrain
