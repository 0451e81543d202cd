#include "xtrain/pretrained/hub/vocabulary_choice.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "xtrain/text/unicode.h"

namespace xtrain::hub {
namespace {

// A trigram model of the characters in some words, each of which begins with a space.
class SpellingModel {
 public:
  explicit SpellingModel(const std::set<std::string>& words) {
    for (const std::string& word : words) {
      const std::u32string letters = to_characters(" " + word);
      for (size_t at = 0; at < letters.size(); ++at) {
        for (size_t before = 0; before <= std::min(at, kContext); ++before) {
          ++runs_[letters.substr(at - before, before + 1)];
          ++contexts_[letters.substr(at - before, before)];
        }
      }
    }
  }

  // The log-probability, plus a bonus for length: a long piece of a real word is far more common
  // than its letters suggest.
  double likeness(std::string_view text) const {
    constexpr double kBonus = 1.5;
    constexpr double kUnseen = 1e-5;
    constexpr double kTrustInShorter = 5;
    const std::u32string letters = to_characters(text);
    double sum = 0;
    for (size_t at = 0; at < letters.size(); ++at) {
      double probability = kUnseen;
      for (size_t before = 0; before <= std::min(at, kContext); ++before) {
        probability = (count_in(runs_, letters.substr(at - before, before + 1)) +
                       (kTrustInShorter * probability)) /
                      (count_in(contexts_, letters.substr(at - before, before)) + kTrustInShorter);
      }
      sum += std::log(probability) + kBonus;
    }
    return sum;
  }

 private:
  using Counts = std::unordered_map<std::u32string, int>;
  static constexpr size_t kContext = 2;

  static int count_in(const Counts& counts, const std::u32string& run) {
    const auto found = counts.find(run);
    return found == counts.end() ? 0 : found->second;
  }

  Counts runs_;
  Counts contexts_;
};

class KeptTokens {
 public:
  KeptTokens(const Tokenizer& tokenizer, Token size) : tokenizer_(tokenizer), size_(size) {
    for (Token id = 0; id < size; ++id) ids_[tokenizer.piece(id)] = id;
  }

  // BPE reaches a piece only by way of its parts, so these are kept with it.
  void add(Token id) {
    if (id >= size_ || !kept_.insert(id).second || tokenizer_.is_added(id)) return;
    const std::string_view piece = tokenizer_.piece(id);
    for (size_t begin = 0; begin < piece.size(); ++begin) {
      for (size_t length = 1; begin + length <= piece.size(); ++length) {
        if (const auto part = ids_.find(piece.substr(begin, length)); part != ids_.end())
          kept_.insert(part->second);
      }
    }
  }

  const std::set<Token>& all() const { return kept_; }

 private:
  const Tokenizer& tokenizer_;
  Token size_;
  std::unordered_map<std::string_view, Token> ids_;
  std::set<Token> kept_;
};

// Pieces in angle brackets are sentencepiece's own, such as <s> and <0x41>, or Marian's tags.
bool is_always_kept(const Tokenizer& tokenizer, Token id) {
  const std::string& piece = tokenizer.piece(id);
  const bool is_mark = piece.size() > 2 && (piece.starts_with('<') || piece.starts_with(">>"));
  return tokenizer.is_added(id) || is_mark ||
         to_characters(strip_spaces(tokenizer.text_of(id))).size() <= 1;
}

}  // namespace

Tokens tokens_worth_keeping(std::span<const Tokenizer* const> sides, Token rows,
                            const std::set<std::string>& words, size_t wanted) {
  const Tokenizer& tokenizer = *sides.front();
  const Token size = std::min(rows, tokenizer.size());
  KeptTokens kept(tokenizer, size);
  for (const Tokenizer* side : sides) {
    for (const std::string& word : words) {
      for (const Token id : side->encode_word(word)) kept.add(id);
    }
  }
  // Byte-level BPE splits the first word of a line otherwise.
  for (const std::string& word : words) {
    for (const Token id : sides.back()->encode(word)) kept.add(id);
  }
  const SpellingModel spelling(words);
  std::vector<std::pair<double, Token>> others;
  for (Token id = 0; id < size; ++id) {
    if (is_always_kept(tokenizer, id)) {
      kept.add(id);
    } else {
      others.emplace_back(-spelling.likeness(tokenizer.text_of(id)), id);
    }
  }
  std::ranges::sort(others);
  for (const auto& [unlikeness, id] : others) {
    if (kept.all().size() >= wanted) break;
    kept.add(id);
  }
  return {kept.all().begin(), kept.all().end()};
}

}  // namespace xtrain::hub
