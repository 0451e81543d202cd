#include "xtrain/annotators/boundary_features.h"

#include <algorithm>
#include "xtrain/annotators/cantillation.h"
#include "xtrain/text/boundaries.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

// The characters [first, last] of a text, with zeros past its ends.
Feature window(Feature kind, std::u32string_view text, size_t first, size_t last) {
  for (size_t i = first; i != last + 1; ++i) kind = kind.with(i < text.size() ? text[i] : 0);
  return kind;
}

uint64_t kind_of_character(char32_t character) {
  return (4 * major_category(character)) + (lower_case(character) != character ? 2 : 0) +
         (is_of_unspaced_script(character) ? 1 : 0);
}

// Bare letters, in chunks: a run of letters or of digits, or any other character alone. In a script
// without spaces, each letter is a chunk.
class Chunks {
 public:
  explicit Chunks(std::u32string_view letters) : letters_(letters) {
    char before = 0;
    for (size_t at = 0; at < letters.size(); ++at) {
      const char category = major_category(letters[at]);
      const bool runs_on =
          category == 'N' || (category == 'L' && !is_of_unspaced_script(letters[at]));
      if (at == 0 || (category != 'M' && (!runs_on || category != before))) starts_.push_back(at);
      if (category != 'M') before = runs_on ? category : '\0';
      chunk_of_.push_back(starts_.size() - 1);
    }
    chunk_of_.push_back(starts_.size());
    starts_.insert(starts_.end(), 2, letters.size());
  }

  size_t begin(size_t at) const { return starts_[chunk_of_[at]]; }
  size_t end(size_t at) const { return starts_[chunk_of_[at] + 1]; }
  bool is_edge(size_t at) const { return begin(at) == at; }
  size_t count(size_t begin, size_t end) const { return chunk_of_[end] - chunk_of_[begin]; }
  // Where the text goes on after `at`, past any space.
  size_t next(size_t at) const {
    return at + (at + 1 < letters_.size() && letters_[at + 1] == ' ' ? 2 : 1);
  }

 private:
  std::u32string_view letters_;
  std::vector<size_t> starts_;
  std::vector<size_t> chunk_of_;
};

// The longest known token that ends with each letter, begins with it, or goes on after it. Each is
// described by a number that grows with its length, and is 0 for none.
struct KnownTokens {
  KnownTokens(std::u32string_view letters, const Chunks& chunks, const TokenDictionary& known,
              const TokenDictionary& left_out)
      : ending(letters.size()), beginning(letters.size() + 1), covering(letters.size()) {
    for (size_t begin = 0; begin < letters.size(); ++begin) {
      for (const auto& [end, counts] : known.matches(letters, begin, left_out)) {
        const bool is_whole = chunks.is_edge(begin) && chunks.is_edge(end);
        const uint64_t code = describe(is_whole ? chunks.count(begin, end) : 0, counts);
        if (chunks.is_edge(begin)) ending[end - 1] = std::max(ending[end - 1], code);
        if (chunks.is_edge(end)) beginning[begin] = std::max(beginning[begin], code);
        for (size_t at = begin; is_whole && at + 1 < end; ++at)
          covering[at] = std::max(covering[at], code);
      }
    }
  }

  static uint64_t describe(size_t chunks, TokenDictionary::Counts counts) {
    constexpr size_t kMostChunks = 5;
    const int64_t all = counts.as_word + counts.as_multiword;
    return (8 * std::min(chunks, kMostChunks)) + (all > 4 ? 6 : 0) + (all > 1 && all <= 4 ? 4 : 0) +
           (all == 1 ? 2 : 0) + (counts.as_multiword > counts.as_word ? 1 : 0);
  }
  static uint64_t length(uint64_t code) { return code / 8; }

  std::vector<uint64_t> ending;
  std::vector<uint64_t> beginning;
  std::vector<uint64_t> covering;
};

// Points tell an affix from a stem's own letters. `chunk` is the text of one so far, with them.
void add_pointed_features(std::u32string_view chunk, FeatureBags& bags) {
  for (const size_t size : {3, 5}) {
    bags.add(Feature("pointed start").with(chunk.substr(0, size)));
    bags.add(
        Feature("pointed end").with(chunk.substr(chunk.size() - std::min(size, chunk.size()))));
  }
}

}  // namespace

std::u32string bare_letters(std::u32string_view text, std::u32string_view points) {
  std::u32string letters;
  for (const char32_t character : text) {
    if (points.find(character) == std::u32string_view::npos) letters += lower_case(character);
  }
  return letters;
}

void add_boundary_features(const Passage& passage, const TokenDictionary& known,
                           std::u32string_view points, FeatureBags& bags) {
  constexpr size_t kLongestPart = 12;
  const std::u32string_view typed = passage.characters;
  const std::u32string text = bare_letters(typed, U"");
  // The space gives a point at the very start a letter to follow.
  const std::u32string bare = U" " + bare_letters(typed, points);
  const std::u32string_view letters = bare;
  const Chunks chunks(letters);
  const KnownTokens tokens(letters, chunks, known, passage.own_tokens);
  const Feature treebank = Feature("treebank").with(passage.treebank);
  std::u32string pointed;
  for (size_t letter = 0, at = 0; at < text.size(); ++at) {
    if (points.find(typed[at]) == std::u32string_view::npos && chunks.is_edge(++letter))
      pointed.clear();
    if (!is_cantillation(text[at])) pointed += text[at];
    if (!points.empty()) add_pointed_features(pointed, bags);
    const size_t next = chunks.next(letter);
    const size_t begin = chunks.begin(letter);
    const uint64_t next_kind = at + 1 < text.size() ? kind_of_character(typed[at + 1]) : 0;
    bags.add(treebank);
    bags.add(Feature("kinds").with(kind_of_character(typed[at])).with(next_kind));
    bags.add(window(Feature("character"), text, at, at));
    bags.add(window(Feature("pair"), text, at, at + 1));
    bags.add(window(Feature("before"), letters, letter - 2, letter));
    bags.add(window(Feature("after"), letters, letter + 1, letter + 3));
    bags.add(
        Feature("chunk").with(letters.substr(begin, std::min(letter + 1 - begin, kLongestPart))));
    bags.add(Feature("rest")
                 .with(next - letter)
                 .with(chunks.is_edge(next))
                 .with(letters.substr(next, std::min(chunks.end(next) - next, kLongestPart))));
    const uint64_t ending = tokens.ending[letter];
    const uint64_t beginning = tokens.beginning[next];
    const uint64_t covering = tokens.covering[letter];
    bags.add(Feature("ending").with(ending));
    bags.add(Feature("beginning").with(beginning));
    bags.add(Feature("covering").with(covering));
    bags.add(Feature("known")
                 .with(KnownTokens::length(ending))
                 .with(KnownTokens::length(beginning))
                 .with(KnownTokens::length(covering)));
    bags.end_bag();
  }
}

}  // namespace xtrain
