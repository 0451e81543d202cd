#include "xtrain/models/training_pairs.h"

#include "xtrain/data/reader.h"
#include "xtrain/text/line_reader.h"

namespace xtrain {

TextPairs training_pairs(const Context& context, size_t limit) {
  TextPairs pairs;
  for (const TrainingFile& file : context.training_files()) {
    if (file.source.empty()) continue;
    LineReader sources(file.source);
    LineReader targets(file.path);
    // Training itself reports files of different length.
    for (std::string source, target;
         pairs.sources.size() < limit && sources.next(source) && targets.next(target);) {
      pairs.sources.push_back(with_tag(file.tag, source));
      pairs.targets.push_back(target);
    }
  }
  if (pairs.sources.empty()) {
    throw InputError(
        "{} learns from its training pairs as it is built, but has none. They must be there before "
        "training starts, so no reload_command can make them",
        context.path());
  }
  return pairs;
}

std::vector<Shortlist::Pair> encoded_training_pairs(const Model& model, const Context& context) {
  constexpr size_t kMostPairs = 200'000;
  constexpr size_t kMostLinksInAll = 100'000'000;
  constexpr size_t kMostLinksInAPair = 40'000;
  const auto [sources, targets] = training_pairs(context, kMostPairs);
  std::vector<Shortlist::Pair> pairs;
  for (size_t links = 0, i = 0; i < sources.size() && links < kMostLinksInAll; ++i) {
    Shortlist::Pair pair;
    try {
      pair = {model.src_reader().encode(sources[i]), model.trg_reader().encode(targets[i])};
    } catch (const InputError&) {
      continue;  // Training reports it, with its file and line.
    }
    pair.source.pop_back();
    pair.target.pop_back();
    if (pair.source.size() * pair.target.size() > kMostLinksInAPair) continue;
    links += pair.source.size() * pair.target.size();
    pairs.push_back(std::move(pair));
  }
  return pairs;
}

}  // namespace xtrain
