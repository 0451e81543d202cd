#include "xtrain/lexicon/phrase_table.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include <cmath>
#include "xtrain/base/error.h"
#include "xtrain/base/strings.h"
#include "xtrain/text/label_set.h"
#include "xtrain/text/taught_spellings.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

constexpr int kLongestPhrase = 4;
constexpr size_t kMostRenderings = 12;
constexpr size_t kKeyStemLetters = 5;
// A word without a link has more often been missed by the aligner than left out by the translator.
constexpr double kOmissionCount = 0.4;
// For a phrase together with an unlinked word beside it.
constexpr double kWiderCount = 0.3;
// How many counts a phrase or a word needs to be trusted as much as all that it falls back on.
constexpr double kPhraseDoubt = 1;
constexpr double kWordDoubt = 0.5;

std::string phrase_key(std::span<const std::string_view> words) {
  return with_straight_apostrophes(to_lower(fmt::to_string(fmt::join(words, " "))));
}

// No phrase has a space at its start, so these keys are unlike theirs.
std::string stem_key(std::string_view word) {
  return " " + to_utf8(to_characters(phrase_key({&word, 1})).substr(0, kKeyStemLetters));
}
std::string cased_key(std::string_view word) { return "  " + std::string(word); }

bool has_capital(std::string_view word) { return to_lower(word) != word; }

// Of two words without a space between them, the second is to blame, unless it is a true word and
// the first is a mark or ends in one.
Rendering rendering_of(std::span<const std::string_view> words, int begin, int end) {
  const auto touch = [&](int second) {
    return second > 0 && second < std::ssize(words) &&
           words[second - 1].end() == words[second].begin();
  };
  const auto first_is_to_blame = [&](int second) {
    const auto is_mark = [](char32_t one) { return major_category(one) == 'P'; };
    return is_mark(to_characters(words[second - 1]).back()) &&
           !is_mark(to_characters(words[second]).front());
  };
  return {std::string(text_through(words, begin, end)), touch(begin) && !first_is_to_blame(begin),
          touch(end) && first_is_to_blame(end)};
}

class PhraseCounter {
 public:
  explicit PhraseCounter(const AlignedCorpus& corpus) {
    for (size_t i = 0; i < corpus.size(); ++i) {
      for (const std::string_view word : corpus.words(i).source) ++source_counts_[to_lower(word)];
      for (const std::string_view word : std::span(corpus.words(i).target).subspan(1))
        ++inner_target_counts_[std::string(word)];
    }
    for (size_t i = 0; i < corpus.size(); ++i) count_pair(corpus.words(i), corpus.links(i));
  }

  // A line for each rendering: key, text, the two joins and the count, with tabs between them.
  std::string text() const {
    std::string text;
    for (const auto& [key, counts] : counts_) {
      std::vector<std::pair<Rendering, double>> ranked(counts.begin(), counts.end());
      std::ranges::stable_sort(ranked, std::greater(), [](const auto& one) { return one.second; });
      ranked.resize(std::min(ranked.size(), kMostRenderings));
      for (const auto& [rendering, count] : ranked) {
        text += fmt::format("{}\t{}\t{:d}{:d}\t{:.4g}\n", key, rendering.text,
                            rendering.joins_previous, rendering.joins_next, count);
      }
    }
    return text;
  }

 private:
  // For each target word, the rarest of the source words that it is linked to, or -1.
  std::vector<int> owners_in(const WordPair& pair, std::span<const WordLink> links) {
    std::vector<int> owners(pair.target.size(), -1);
    const auto count_of = [&](int word) { return source_counts_[to_lower(pair.source[word])]; };
    for (const auto& [source, target] : links) {
      if (owners[target] < 0 || count_of(source) < count_of(owners[target]))
        owners[target] = source;
    }
    return owners;
  }

  void count_pair(const WordPair& pair, std::span<const WordLink> links) {
    const std::vector<int> owners = owners_in(pair, links);
    for (const PhraseSpan& span : phrases_in(pair, links, kLongestPhrase)) {
      if (span.source_size() > 1) count_with_neighbours(pair, span, owners);
    }
    // Every word is counted, with the longest run of target words that it owns.
    for (int word = 0; word < std::ssize(pair.source); ++word) {
      PhraseSpan best{word, word + 1, 0, 0};
      size_t best_size = 0;
      for (int begin = 0, end = 0; end < std::ssize(owners);) {
        if (owners[end++] != word) {
          begin = end;
        } else if (const size_t size = text_through(pair.target, begin, end).size();
                   size > best_size) {
          best = {word, word + 1, begin, end};
          best_size = size;
        }
      }
      best_size > 0 ? count_with_neighbours(pair, best, owners) : count(pair, best, kOmissionCount);
    }
  }

  void count_with_neighbours(const WordPair& pair, const PhraseSpan& span,
                             std::span<const int> owners) {
    count(pair, span, 1);
    const auto [source_begin, source_end, begin, end] = span;
    if (begin > 0 && owners[begin - 1] < 0)
      count(pair, {source_begin, source_end, begin - 1, end}, kWiderCount);
    if (end < std::ssize(owners) && owners[end] < 0)
      count(pair, {source_begin, source_end, begin, end + 1}, kWiderCount);
  }

  void count(const WordPair& pair, const PhraseSpan& span, double amount) {
    Rendering rendering;
    if (span.target_end > 0) {
      rendering = rendering_of(pair.target, span.target_begin, span.target_end);
      // A sentence's first word is spelt as it is elsewhere.
      const std::string first(pair.target[0]);
      const std::string lower = to_lower(first);
      const bool is_name = inner_target_counts_[first] > inner_target_counts_[lower] ||
                           first == pair.source[span.source_begin];
      if (span.target_begin == 0 && !is_name) rendering.text.replace(0, first.size(), lower);
    }
    const auto words = std::span(pair.source).subspan(span.source_begin, span.source_size());
    counts_[phrase_key(words)][rendering] += amount;
    if (words.size() > 1) return;
    counts_[stem_key(words[0])][rendering] += amount;
    if (has_capital(words[0])) counts_[cased_key(words[0])][rendering] += amount;
  }

  std::unordered_map<std::string, int> source_counts_;
  std::unordered_map<std::string, int> inner_target_counts_;
  std::map<std::string, std::map<Rendering, double>> counts_;
};

}  // namespace

std::string PhraseTable::learn(const AlignedCorpus& corpus) { return PhraseCounter(corpus).text(); }

PhraseTable::PhraseTable(std::string_view learnt) {
  for (const std::string& line : kept_lines(learnt)) {
    const std::vector<std::string_view> fields = split(line, '\t');
    const std::optional<double> count = parse_number<double>(fields.back());
    if (fields.size() != 4 || fields[2].size() != 2 || !count || !std::isnormal(*count) ||
        *count < 0)
      throw InputError("the model's table of phrases is damaged");
    entries_[std::string(fields[0])].push_back(
        {{std::string(fields[1]), fields[2][0] == '1', fields[2][1] == '1'}, *count});
  }
}

std::vector<PhraseTable::Option> PhraseTable::options_at(std::span<const std::string_view> words,
                                                         int place) const {
  std::vector<Option> options;
  double rest = 1;
  const auto add = [&](const Rendering& rendering, int length, double probability) {
    const auto same = std::ranges::find_if(options, [&](const Option& option) {
      return option.length == length && option.rendering == rendering;
    });
    if (same == options.end()) return options.push_back({rendering, length, probability});
    same->probability += probability;
  };
  const auto draw_on = [&](const std::string& key, int length, double doubt) {
    const auto found = entries_.find(key);
    if (found == entries_.end()) return;
    double total = doubt;
    for (const Entry& entry : found->second) total += entry.count;
    for (const Entry& entry : found->second)
      add(entry.rendering, length, rest * entry.count / total);
    rest *= doubt / total;
  };
  const std::string_view word = words[place];
  for (int length = std::min<int>(kLongestPhrase, std::ssize(words) - place); length > 1; --length)
    draw_on(phrase_key(words.subspan(place, length)), length, kPhraseDoubt);
  const bool is_name = place > 0 && has_capital(word);
  if (is_name) draw_on(cased_key(word), 1, kWordDoubt);
  draw_on(phrase_key({&word, 1}), 1, kWordDoubt);
  if (!is_name && major_category(to_characters(word)[0]) != 'N')
    draw_on(stem_key(word), 1, kWordDoubt);
  add(rendering_of(words, place, place + 1), 1, rest);
  return options;
}

}  // namespace xtrain
