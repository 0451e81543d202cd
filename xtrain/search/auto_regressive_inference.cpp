#include "xtrain/search/auto_regressive_inference.h"

#include "xtrain/base/strings.h"

namespace xtrain {

void AutoRegressiveInference::expect_suitable(const InferenceModel& model) const {
  if (model.as_generator() != nullptr) return;
  throw InputError("!AutoRegressiveInference needs a model that generates token by token");
}

const Tokens& AutoRegressiveInference::blank_tokens(const Reader& reader) const {
  if (const auto known = blank_tokens_.find(&reader); known != blank_tokens_.end())
    return known->second;
  Tokens& blanks = blank_tokens_[&reader];
  for (Token id = kEndToken + 1; id < reader.vocab_size(); ++id) {
    if (trim(text_of(reader, {&id, 1})).empty()) blanks.push_back(id);
  }
  return blanks;
}

bool AutoRegressiveInference::can_find_side_by_side(const InferenceModel& model) const {
  blank_tokens(model.trg_reader());
  return !constraint_ && strategy_->is_reentrant() && model.as_generator()->is_reentrant();
}

std::vector<std::vector<Hypothesis>> AutoRegressiveInference::find(
    const InferenceModel& model, const PackedIds& sources,
    std::span<const uint64_t> indices) const {
  const auto search = [&](const Generator& generator) {
    return strategy_->search(
        {generator, sources, blank_tokens(model.trg_reader()), random_, indices});
  };
  const Generator& free = *model.as_generator();
  return constraint_
             ? search(ConstrainedGenerator(free, model.trg_reader(), *constraint_, *strategy_))
             : search(free);
}

}  // namespace xtrain
