#include "xtrain/search/auto_regressive_inference.h"

#include "xtrain/base/strings.h"

namespace xtrain {

const Tokens& AutoRegressiveInference::blank_tokens(const Reader& reader) const {
  const std::scoped_lock lock(blank_tokens_mutex_);
  if (const auto known = blank_tokens_.find(&reader); known != blank_tokens_.end())
    return known->second;
  Tokens& blanks = blank_tokens_[&reader];
  for (Token id = kEndToken + 1; id < reader.vocab_size(); ++id) {
    if (trim(text_of(reader, {&id, 1})).empty()) blanks.push_back(id);
  }
  return blanks;
}

LineInference::Finder AutoRegressiveInference::finder_for(const InferenceModel& model) const {
  const Generator* free = model.as_generator();
  if (free == nullptr)
    throw InputError("!AutoRegressiveInference needs a model that generates token by token");
  const Reader& reader = model.trg_reader();
  const TokenSpan blanks = blank_tokens(reader);
  const auto find = [this, free, &reader, blanks](const PackedIds& sources,
                                                  std::span<const uint64_t> indices) {
    const auto search = [&](const Generator& generator) {
      return strategy_->search({generator, sources, blanks, random_, indices});
    };
    return constraint_ ? search(ConstrainedGenerator(*free, reader, *constraint_, *strategy_))
                       : search(*free);
  };
  return {.find = find,
          .is_reentrant = !constraint_ && strategy_->is_reentrant() && free->is_reentrant()};
}

}  // namespace xtrain
