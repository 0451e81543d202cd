#include "xtrain/search/auto_regressive_inference.h"

#include "xtrain/base/strings.h"

namespace xtrain {

void AutoRegressiveInference::expect_suitable(const Predictor& model) const {
  if (dynamic_cast<const Generator*>(&model) != nullptr) return;
  throw InputError("!AutoRegressiveInference needs a model that generates token by token");
}

const Tokens& AutoRegressiveInference::blank_tokens(const Reader& reader) const {
  const auto [entry, is_new] = blank_tokens_.try_emplace(&reader);
  for (Token id = kEndToken + 1; is_new && id < reader.vocab_size(); ++id) {
    if (trim(text_of(reader, {&id, 1})).empty()) entry->second.push_back(id);
  }
  return entry->second;
}

std::vector<std::vector<Hypothesis>> AutoRegressiveInference::find(
    const Predictor& model, const PackedIds& sources, std::span<const uint64_t> indices) const {
  const auto search = [&](const Generator& generator) {
    return strategy_->search(
        {generator, sources, blank_tokens(model.trg_reader()), random_, indices});
  };
  const auto& free = dynamic_cast<const Generator&>(model);
  return constraint_
             ? search(ConstrainedGenerator(free, model.trg_reader(), *constraint_, *strategy_))
             : search(free);
}

}  // namespace xtrain
