#include "xtrain/search/token_words.h"

#include <algorithm>

#include "xtrain/base/strings.h"
#include "xtrain/text/boundaries.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

constexpr char32_t kPartOfACharacter = U'\uFFFD';  // How a lone fallback byte is decoded.

size_t count_visible(std::string_view text) {
  return std::ranges::count_if(to_characters(text), [](char32_t character) {
    return !is_space(character) && character != kPartOfACharacter;
  });
}

}  // namespace

Tokens tokens_of(const Tokenizer& reader, std::string_view text) {
  Tokens ids = reader.encode(text);
  ids.pop_back();
  return ids;
}

Tokens tokens_within_word(const Tokenizer& reader, std::string_view text) {
  // No vocabulary has merged this character, of private use, with what follows it.
  const std::string before = "\U0010FFFD";
  const Tokens lead = tokens_of(reader, before);
  const Tokens whole = tokens_of(reader, before + std::string(text));
  if (whole.size() > lead.size() && std::equal(lead.begin(), lead.end(), whole.begin())) {
    const Tokens own(whole.begin() + std::ssize(lead), whole.end());
    if (text_of_tokens(reader, own) == to_composed(text)) return own;
  }
  return tokens_of(reader, text);
}

std::string text_of_tokens(const Tokenizer& reader, TokenSpan ids) {
  if (!ids.empty() && ids.back() == kEndToken) ids = ids.first(ids.size() - 1);
  std::string text = to_composed(reader.decode(ids));
  const bool has_unknown =
      std::ranges::any_of(ids, [&](Token id) { return reader.is_unknown(id); });
  return has_unknown ? replace_all(text, "<unk>", "\uFFFC") : text;
}

Tokens word_continuations_of(const Tokenizer& reader) {
  Tokens continuations;
  for (Token id = kEndToken + 1; id < reader.vocab_size(); ++id) {
    const std::string once = reader.decode({&id, 1});
    if (once.empty() || reader.decode(Tokens{id, id}) != once + once) continue;
    const char32_t first = to_characters(once)[0];
    const bool is_of_a_word =
        std::string_view("LMN").find(major_category(first)) != std::string::npos;
    if ((is_of_a_word && !is_of_unspaced_script(first)) || first == kPartOfACharacter)
      continuations.push_back(id);
  }
  return continuations;
}

std::vector<int> words_of_tokens(const Tokenizer& reader, TokenSpan ids,
                                 std::span<const std::string_view> words) {
  std::vector<size_t> ends;
  for (size_t end = 0; const std::string_view word : words)
    ends.push_back(end += count_visible(word));
  std::vector<int> indices;
  for (size_t i = 0; i < ids.size(); ++i) {
    const size_t before = count_visible(text_of_tokens(reader, ids.first(i)));
    const auto word = std::ranges::upper_bound(ends, before) - ends.begin();
    const auto last = std::max<int64_t>(0, std::ssize(words) - 1);
    indices.push_back(
        static_cast<int>(ids[i] == kEndToken ? std::ssize(words) : std::min(word, last)));
  }
  return indices;
}

}  // namespace xtrain
