#include "xtrain/search/auto_regressive_inference.h"

#include "xtrain/base/strings.h"
#include "xtrain/search/controlled_search.h"
#include "xtrain/search/token_words.h"

namespace xtrain {

const Tokens& AutoRegressiveInference::blank_tokens(const Reader& reader) const {
  const std::scoped_lock lock(tables_mutex_);
  if (const auto known = blank_tokens_.find(&reader); known != blank_tokens_.end())
    return known->second;
  Tokens& blanks = blank_tokens_[&reader];
  for (Token id = kEndToken + 1; id < reader.vocab_size(); ++id) {
    if (trim(text_of(reader, {&id, 1})).empty()) blanks.push_back(id);
  }
  return blanks;
}

const Tokens& AutoRegressiveInference::word_continuations(const Reader& reader) const {
  const std::scoped_lock lock(tables_mutex_);
  if (!word_continuations_.contains(&reader))
    word_continuations_[&reader] = word_continuations_of(reader);
  return word_continuations_[&reader];
}

LineInference::Finder AutoRegressiveInference::finder_for(const InferenceModel& model,
                                                          const OutputControl* control) const {
  const Generator* free = model.as_generator();
  if (free == nullptr)
    throw InputError("!AutoRegressiveInference needs a model that generates token by token");
  const Reader& reader = model.trg_reader();
  const TokenSpan blanks = blank_tokens(reader);
  const Random random = control != nullptr && control->seed ? Random(*control->seed) : random_;
  const auto find = [this, free, &reader, blanks, random, control](
                        const PackedIds& sources, std::span<const uint64_t> indices,
                        std::span<const Requirements> requirements) {
    const TokenSpan continuations = requirements.empty() ? TokenSpan() : word_continuations(reader);
    const auto search = [&](const Generator& generator) {
      return controlled_search(*strategy_, {generator, sources, blanks, random, indices, &reader,
                                            control, requirements, continuations});
    };
    return constraint_ ? search(ConstrainedGenerator(*free, reader, *constraint_, *strategy_))
                       : search(*free);
  };
  return {.find = find,
          .is_reentrant = !constraint_ && strategy_->is_reentrant() && free->is_reentrant()};
}

}  // namespace xtrain
