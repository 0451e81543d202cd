#include "xtrain/lexicon/aligned_corpus.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "xtrain/text/boundaries.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

// The first and the last word that a word is linked to.
struct LinkedRange {
  int first = std::numeric_limits<int>::max();
  int last = -1;

  void add(int word) { add({word, word}); }
  void add(const LinkedRange& other) {
    first = std::min(first, other.first);
    last = std::max(last, other.last);
  }
  bool empty() const { return last < 0; }
};

}  // namespace

std::vector<PhraseSpan> phrases_in(const WordPair& pair, std::span<const WordLink> links,
                                   int longest) {
  std::vector<LinkedRange> of_source(pair.source.size());
  std::vector<LinkedRange> of_target(pair.target.size());
  for (const auto& [source, target] : links) {
    of_source[source].add(target);
    of_target[target].add(source);
  }
  std::vector<PhraseSpan> phrases;
  for (int begin = 0; begin < std::ssize(of_source); ++begin) {
    if (of_source[begin].empty()) continue;
    LinkedRange targets;
    int linked = 0;
    for (int end = begin + 1; end <= std::ssize(of_source) && end - begin <= longest; ++end) {
      if (of_source[end - 1].empty()) continue;
      targets.add(of_source[end - 1]);
      const int most_words = 2 * (++linked + 1);
      if (end - begin > most_words || targets.last - targets.first >= most_words) continue;
      LinkedRange sources;
      for (int word = targets.first; word <= targets.last; ++word) sources.add(of_target[word]);
      if (sources.first >= begin && sources.last < end)
        phrases.push_back({begin, end, targets.first, targets.last + 1});
    }
  }
  return phrases;
}

std::string_view text_through(std::span<const std::string_view> words, int begin, int end) {
  return {words[begin].begin(), words[end - 1].end()};
}

AlignedCorpus::AlignedCorpus(std::span<const std::string> sources,
                             std::span<const std::string> targets) {
  const size_t count = std::min(sources.size(), kMostPairs);
  lines_.reserve(2 * count);  // So that the views of their words stay valid.
  const auto words_of = [&](std::string_view line) {
    const std::string plain = fmt::to_string(fmt::join(split_words(line), " "));
    return words_and_marks_of(lines_.emplace_back(to_composed(plain)));
  };
  const auto is_usable = [](const auto& words) {
    return !words.empty() && words.size() <= kMostWords;
  };
  for (size_t i = 0; i < count; ++i) {
    WordPair pair{words_of(sources[i]), words_of(targets[i])};
    if (is_usable(pair.source) && is_usable(pair.target)) words_.push_back(std::move(pair));
  }
  links_ = align_words(words_);
}

}  // namespace xtrain
