#include "xtrain/pretrained/pretrained_encoder.h"

namespace xtrain {

void PretrainedEncoder::Args::check(Problems& problems) const {
  if (freeze && (tuning.lora_rank > 0 || tuning.frozen_layers > 0)) {
    problems.error("freeze", "freeze leaves nothing for lora_rank or frozen_layers to do");
  }
  if (freeze && tuning.dropout) problems.warn("dropout", "frozen layers have no dropout");
  check_freezing(tuning, freeze, rate_factor, problems);
}

PretrainedEncoder::PretrainedEncoder(const Args& args, Context& context)
    : WordBackbone(args.source, args.pooling, args.window, context) {
  const int64_t states = architecture().encoder.layers + 1;
  // With norms before the sublayers, only the last state is normalised, and others are far larger.
  mixed_layers_ = args.mixed_layers.value_or(architecture().family->layers.pre_norm ? 1 : states);
  expect_at_most("mixed_layers", mixed_layers_, states, context);
  if (mixed_layers_ > 1) {
    mix_ = parameters().declare("mix.weight", {mixed_layers_}, {});
    mix_scale_ = parameters().declare("mix.scale", {1}, {.centre = 1});
  }
  assemble({.tuning = args.tuning, .freeze_encoder = args.freeze, .rate_factor = args.rate_factor},
           context);
}

Tensor PretrainedEncoder::subword_states(const PackedIds& sentences, const Packing& rows,
                                         Pass& pass) const {
  const std::vector<Tensor> states = encoder_states(sentences, rows, mixed_layers_, pass);
  if (mixed_layers_ == 1) return states[0];
  const std::vector<Tensor> weights = mix_.softmax(0).mul(mix_scale_).unbind();
  Tensor mixed = states[0].mul(weights[0]);
  for (size_t i = 1; i < states.size(); ++i) mixed = mixed.addcmul(states[i], weights[i]);
  return mixed;
}

Publication PretrainedEncoder::publication() {
  Publication all = WordBackbone::publication();
  all.head.clear();
  all.remarks.emplace_back(
      "Only the encoder is exported. What xtrain has put on top of it runs only in xtrain");
  return all;
}

}  // namespace xtrain
