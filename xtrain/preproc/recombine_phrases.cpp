#include "xtrain/preproc/recombine_phrases.h"

#include <cmath>
#include <map>
#include <set>

#include "xtrain/base/log.h"
#include "xtrain/lexicon/aligned_corpus.h"
#include "xtrain/preproc/prepare_corpus.h"
#include "xtrain/text/boundaries.h"
#include "xtrain/text/line_reader.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

// The lengths that phrases are drawn with, in source words.
constexpr std::array kDrawnLengths{1, 1, 1, 2, 2, 3, 3, 4, 5, 6, 8};
constexpr int kMostPhrasesInAPair = 6;
constexpr double kShareOfInventedNames = 0.2;  // Among the phrases of one word.
constexpr double kFrequencyPower = 0.6;        // Below 1, rare phrases are seen more often.

bool begins_with_a_word(std::string_view text) {
  const char category = major_category(take_character(text));
  return category == 'L' || category == 'N';
}

void append_phrase(std::string& line, std::string_view phrase) {
  const bool runs_on = line.empty() || (line.find(' ') == std::string::npos &&
                                        is_of_unspaced_script(to_characters(line).back()) &&
                                        is_of_unspaced_script(to_characters(phrase).front()));
  line.append(runs_on ? "" : " ").append(phrase);
}

class PhraseStock {
 public:
  explicit PhraseStock(const AlignedCorpus& corpus) {
    std::map<int, std::map<Phrase, int>> counts;
    std::set<std::string_view> names;
    for (size_t i = 0; i < corpus.size(); ++i) {
      const WordPair& pair = corpus.words(i);
      for (const PhraseSpan& span : phrases_in(pair, corpus.links(i), kDrawnLengths.back())) {
        const Phrase phrase(text_through(pair.source, span.source_begin, span.source_end),
                            text_through(pair.target, span.target_begin, span.target_end));
        if (!begins_with_a_word(phrase.first) || !begins_with_a_word(phrase.second)) continue;
        ++counts[span.source_size()][phrase];
        if (span.source_size() == 1 && phrase.first == phrase.second) names.insert(phrase.first);
      }
    }
    for (const auto& [length, own] : counts) {
      std::vector<Phrase>& phrases = by_length_[length];
      for (const auto& [phrase, count] : own)
        phrases.insert(phrases.end(), std::lround(std::pow(count, kFrequencyPower)), phrase);
    }
    for (const std::string_view name : names) {
      if (std::vector<std::string_view> letters = graphemes_of(name); letters.size() > 3)
        names_.push_back(std::move(letters));
    }
  }

  bool empty() const { return by_length_.empty(); }

  LinePair make_pair(Random random) const {
    LinePair pair;
    for (uint64_t left = 1 + random.below(kMostPhrasesInAPair); left > 0; --left) {
      auto phrases = by_length_.lower_bound(kDrawnLengths[random.below(kDrawnLengths.size())]);
      if (phrases == by_length_.end()) phrases = by_length_.begin();
      Phrase phrase = phrases->second[random.below(phrases->second.size())];
      std::string name;
      if (phrases->first == 1 && !names_.empty() && random.uniform() < kShareOfInventedNames) {
        name = invent_name(random);
        phrase = {name, name};
      }
      append_phrase(pair.source, phrase.first);
      append_phrase(pair.target, phrase.second);
    }
    return pair;
  }

 private:
  using Phrase = std::pair<std::string_view, std::string_view>;

  // The start of one word that translates as itself, and the end of another.
  std::string invent_name(Random& random) const {
    const auto& first = names_[random.below(names_.size())];
    const auto& second = names_[random.below(names_.size())];
    const auto cut = [&](const auto& letters) {
      return static_cast<int>(1 + random.below(letters.size() - 1));
    };
    std::string name(text_through(first, 0, cut(first)));
    return name.append(text_through(second, cut(second), static_cast<int>(second.size())));
  }

  std::map<int, std::vector<Phrase>> by_length_;
  std::vector<std::vector<std::string_view>> names_;
};

}  // namespace

void RecombinePhrases::run(bool overwrite) const {
  const auto is_made = [](const Path& file) { return exists(file); };
  if (!overwrite && std::ranges::all_of(files_of(args_.folder.path), is_made)) return;
  const std::vector<std::string> sources = read_lines(args_.src_file.path);
  const std::vector<std::string> targets = read_lines(args_.trg_file.path);
  expect_parallel(args_.src_file.path, sources.size(), args_.trg_file.path, targets.size());
  log::info("Aligning the words of {}", args_.src_file.path.string());
  const AlignedCorpus corpus(sources, targets);
  const PhraseStock stock(corpus);
  if (stock.empty()) {
    throw InputError("no words of {} and {} could be aligned", args_.src_file.path.string(),
                     args_.trg_file.path.string());
  }
  LinePairs pairs;
  const Random random = Random().fork("phrases");
  for (int i = 0; i < args_.pairs; ++i) pairs.push_back(stock.make_pair(random.fork(i)));
  save_pairs(args_.folder.path / "phrases", pairs, overwrite);
}

}  // namespace xtrain
