#include "xtrain/models/encoding_model.h"
#include <c10/core/GradMode.h>

namespace xtrain {

EncodingModel::EncodingModel(const EncoderArgs& args, std::shared_ptr<Inference> inference,
                             Context& context)
    : path_(context.path()),
      src_reader_(context.build(args.src_reader)),
      trg_reader_(context.build(args.trg_reader)),
      embedder_(context.build(args.src_embedder)),
      encoder_(context.build(args.encoder)),
      inference_(std::move(inference)) {
  embedder_->serve(*src_reader_);
}

size_t EncodingModel::longest_source() const {
  const double longest = encoder_->longest_input(std::numeric_limits<double>::infinity());
  return longest < std::numeric_limits<int>::max() ? static_cast<size_t>(longest) : kAnyLength;
}

Sequence EncodingModel::encode(const PackedIds& sources, std::span<const uint64_t> sentence_ids,
                               Pass& pass) const {
  const Packing rows(sources.offsets, sentence_ids);
  return encoder_->transduce({embedder_->embed(sources.ids, sources.factors, rows, pass), rows},
                             pass);
}

Sequence EncodingModel::encode_aligned(const PackedIds& sources,
                                       std::span<const uint64_t> sentence_ids, Pass& pass) const {
  Sequence encoded = encode(sources, sentence_ids, pass);
  if (encoded.rows.rows() == std::ssize(sources.ids)) return encoded;
  throw InputError("{} needs a vector for each token, but its encoder shortens the sentence",
                   path_);
}

void EncodingModel::try_parts() const {
  const Tokens source(2, kEndToken);
  Batch batch;
  batch.src.add(source, std::vector(src_reader_->factor_readers().size(), source));
  batch.trg.add(Tokens{kEndToken + 1, kEndToken});
  batch.sentence_ids = {0};
  const c10::NoGradGuard no_grad;
  Pass pass = Pass::evaluation();
  negative_log_likelihood(batch, pass);
}

}  // namespace xtrain
