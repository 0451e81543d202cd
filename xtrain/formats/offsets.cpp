#include "xtrain/formats/offsets.h"

#include <algorithm>
#include <utility>
#include "xtrain/formats/conllu.h"
#include "xtrain/text/boundaries.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

std::string letters_of(std::string_view text) {
  std::string letters;
  for (const std::string_view word : split_words(text)) letters += word;
  return to_composed(letters);
}

}  // namespace

TokenLocator::TokenLocator(std::string_view text) {
  Extent unit;
  const auto add = [&](size_t characters, size_t bytes, std::string_view letters) {
    unit = {unit.end, unit.end + characters, unit.end_byte, unit.end_byte + bytes};
    letters_ += letters;
    unit_of_byte_.resize(letters_.size(), units_.size());
    units_.push_back(unit);
  };
  if (to_composed(text) != text) {
    for (const std::string_view grapheme : graphemes_of(text))
      add(to_characters(grapheme).size(), grapheme.size(), letters_of(grapheme));
    return;
  }
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view before = rest;
    const bool is_blank = is_space(take_character(rest));
    const size_t bytes = before.size() - rest.size();
    add(1, bytes, before.substr(0, is_blank ? 0 : bytes));
  }
}

std::optional<Extent> TokenLocator::next(std::string_view token) {
  const std::string letters = letters_of(token);
  if (letters.empty() || !std::string_view(letters_).substr(done_).starts_with(letters)) {
    done_ = letters_.size();
    return std::nullopt;
  }
  done_ += letters.size();
  return extent_of(done_ - letters.size(), done_);
}

std::vector<Extent> TokenLocator::next(const Sentence& sentence) {
  std::vector<Extent> words;
  for (const SurfaceToken& token : surface_tokens(sentence)) {
    const size_t begin = done_;
    const std::optional<Extent> whole = next(token.form);
    if (!whole) return {};
    words.resize(words.size() + token.word_count, *whole);
    if (token.word_count == 1) continue;

    const size_t end = std::exchange(done_, begin);
    std::vector<Extent> parts;
    for (size_t i = 0; i < token.word_count; ++i) {
      if (const auto part = next(sentence.get(token.first_word + i, "form")))
        parts.push_back(*part);
    }
    if (parts.size() == token.word_count && done_ == end)
      std::ranges::copy(parts, words.end() - std::ssize(parts));
    done_ = end;
  }
  return words;
}

}  // namespace xtrain
