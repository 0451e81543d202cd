#include "xtrain/models/training_pairs.h"

#include <cmath>

#include "xtrain/data/reader.h"
#include "xtrain/text/line_reader.h"

namespace xtrain {
namespace {

// Stops once `use` returns false.
void for_each_training_pair(
    const Context& context,
    const std::function<bool(std::string source, std::string target)>& use) {
  bool has_any = false;
  for (const TrainingFile& file : context.training_files()) {
    if (file.source.empty()) continue;
    LineReader sources(file.source);
    LineReader targets(file.path);
    // Training itself reports files of different length.
    for (std::string source, target; sources.next(source) && targets.next(target); has_any = true) {
      if (!use(with_tag(file.tag, source), target)) return;
    }
  }
  if (has_any) return;
  throw InputError(
      "{} learns from its training pairs as it is built, but has none. They must be there before "
      "training starts, so no reload_command can make them",
      context.path());
}

// A random sample in random order, so that any start of it covers all the corpora.
std::vector<std::pair<std::string, std::string>> sampled_pairs(const Context& context,
                                                               size_t limit) {
  std::vector<std::pair<std::string, std::string>> sample;
  Random random;  // Not the run's, so that models that differ in their seed can be averaged.
  size_t seen = 0;
  for_each_training_pair(context, [&](std::string source, std::string target) {
    const size_t place = random.below(++seen);
    if (sample.size() < limit) {
      sample.emplace_back(std::move(source), std::move(target));
      std::swap(sample[place], sample.back());
    } else if (place < limit) {
      sample[place] = {std::move(source), std::move(target)};
    }
    return true;
  });
  return sample;
}

// Piece `i` of `count` about equal ones.
Tokens piece_of(const Tokens& ids, size_t i, size_t count) {
  const auto border = [&](size_t k) {
    return ids.begin() + static_cast<ptrdiff_t>(ids.size() * k / count);
  };
  return {border(i), border(i + 1)};
}

}  // namespace

TextPairs training_pairs(const Context& context, size_t limit) {
  TextPairs pairs;
  for_each_training_pair(context, [&](std::string source, std::string target) {
    pairs.sources.push_back(std::move(source));
    pairs.targets.push_back(std::move(target));
    return pairs.sources.size() < limit;
  });
  return pairs;
}

std::vector<Shortlist::Pair> encoded_training_pairs(const Model& model, const Context& context) {
  constexpr size_t kMostPairs = 200'000;
  constexpr size_t kMostLinksInAll = 60'000'000;
  constexpr double kMostLinksInAPiece = 40'000;
  std::vector<Shortlist::Pair> pairs;
  for (size_t links = 0; const auto& [source, target] : sampled_pairs(context, kMostPairs)) {
    if (links >= kMostLinksInAll) break;
    Shortlist::Pair pair;
    try {
      pair = {model.src_reader().encode(source), model.trg_reader().encode(target)};
    } catch (const InputError&) {
      continue;  // Training reports it, with its file and line.
    }
    pair.source.pop_back();
    pair.target.pop_back();
    const auto own_links = static_cast<double>(pair.source.size() * pair.target.size());
    const size_t count = 1 + static_cast<size_t>(std::sqrt(own_links / kMostLinksInAPiece));
    for (size_t i = 0; i < count && links < kMostLinksInAll; ++i) {
      pairs.push_back({piece_of(pair.source, i, count), piece_of(pair.target, i, count)});
      links += pairs.back().source.size() * pairs.back().target.size();
    }
  }
  return pairs;
}

}  // namespace xtrain
