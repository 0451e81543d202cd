#include "xtrain/formats/exact_spacing.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <array>
#include "xtrain/base/strings.h"
#include "xtrain/formats/conllu.h"
#include "xtrain/formats/offsets.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

// The escapes are those of https://universaldependencies.org/misc.html#spacesafter.
std::string with_escaped_spaces(std::string_view text) {
  constexpr std::u32string_view kSpecial = U" \t\r\n|\\";
  constexpr std::string_view kLetters = "strnp\\";
  std::string escaped;
  for (const char32_t character : to_characters(text)) {
    if (const size_t at = kSpecial.find(character); at != std::u32string_view::npos) {
      escaped += {'\\', kLetters[at]};
    } else if (is_space(character)) {
      escaped += fmt::format("\\u{:04X}", static_cast<uint32_t>(character));
    } else {
      append_utf8(escaped, character);
    }
  }
  return escaped;
}

// Spacing comes first in MISC, whether it is noted before or after a model's attributes.
void note_attribute(std::string& misc, std::string_view name, std::string_view value) {
  const std::string all = with_attribute(misc, name, value);
  std::vector<std::string_view> attributes = split(all, '|');
  std::ranges::stable_partition(attributes, [](std::string_view attribute) {
    return is_about_spacing(attribute.substr(0, attribute.find('=')));
  });
  misc = fmt::to_string(fmt::join(attributes, "|"));
}

void note_gap(std::string& misc, std::string_view gap) {
  note_attribute(misc, "SpaceAfter", gap.empty() ? "No" : kNoValue);
  if (!gap.empty() && gap != " ") note_attribute(misc, "SpacesAfter", with_escaped_spaces(gap));
}

// The MISC field of each token, which for a multiword token is in its own row.
std::vector<std::string*> misc_of_tokens(Sentence& sentence) {
  std::vector<std::string*> by_word;
  for (Sentence::Word& word : sentence.words) by_word.push_back(&word.fields.back());
  for (Sentence::Aside& aside : sentence.asides) {
    auto* token = std::get_if<Sentence::MultiwordToken>(&aside.content);
    if (token == nullptr) continue;
    std::ranges::fill(std::span(by_word).subspan(aside.words_before, token->word_count), nullptr);
    by_word[aside.words_before] = &token->row.fields.back();
  }
  std::erase(by_word, nullptr);
  return by_word;
}

}  // namespace

void note_exact_spacing(std::span<Sentence> sentences, std::string_view text,
                        std::optional<size_t> first_offset) {
  TokenLocator locator(text);
  std::string* before = nullptr;  // The MISC of the last token.
  size_t done = 0;
  for (Sentence& sentence : sentences) {
    const std::vector<std::string*> fields = misc_of_tokens(sentence);
    for (size_t i = 0; const SurfaceToken& token : surface_tokens(sentence)) {
      const std::optional<Extent> place = locator.next(token.form);
      if (!place) return;
      std::string& misc = *fields[i++];
      const std::string_view gap = text.substr(done, std::max(done, place->start_byte) - done);
      if (before != nullptr) {
        note_gap(*before, gap);
      } else if (!gap.empty()) {
        note_attribute(misc, "SpacesBefore", with_escaped_spaces(gap));
      }
      if (token.form.find(' ') != std::string::npos) {
        const std::string typed = to_composed(place->in(text));
        if (typed != token.form) note_attribute(misc, "SpacesInToken", with_escaped_spaces(typed));
      }
      if (first_offset) {
        note_attribute(
            misc, "TokenRange",
            fmt::format("{}:{}", *first_offset + place->start, *first_offset + place->end));
      }
      before = &misc;
      done = place->end_byte;
    }
  }
  if (before != nullptr) note_gap(*before, text.substr(done));
}

void normalise_spacing(std::span<Sentence> sentences) {
  for (Sentence& sentence : sentences) {
    for (std::string* misc : misc_of_tokens(sentence)) {
      for (const std::string_view name : {"SpacesAfter", "SpacesBefore", "SpacesInToken"})
        *misc = with_attribute(*misc, name, kNoValue);
    }
  }
}

bool is_about_spacing(std::string_view attribute) {
  return std::ranges::count(
             std::array{"SpaceAfter", "SpacesAfter", "SpacesBefore", "SpacesInToken", "TokenRange"},
             attribute) > 0;
}

}  // namespace xtrain
