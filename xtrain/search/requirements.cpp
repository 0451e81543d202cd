#include "xtrain/search/requirements.h"

#include <algorithm>

#include "xtrain/search/token_words.h"
#include "xtrain/text/boundaries.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

void expect_spelt(const Tokenizer& reader, TokenSpan ids, std::string_view text,
                  std::string_view what) {
  if (std::ranges::none_of(ids, [&](Token id) { return reader.is_unknown(id); }) && !ids.empty())
    return;
  throw InputError("the model's vocabulary cannot spell the {} {:?}", what, text);
}

// How many tokens of a term the output ends in, short of all.
size_t tokens_under_way(TokenSpan so_far, TokenSpan term) {
  size_t count = std::min(so_far.size(), term.size() - 1);
  while (!std::ranges::equal(so_far.last(count), term.first(count))) --count;
  return count;
}

}  // namespace

Requirements::Requirements(const Tokenizer& reader, std::string_view prefix,
                           std::vector<Glossary::Translations> terms) {
  if (!strip_spaces(prefix).empty()) {
    prefix_ = tokens_of(reader, prefix);
    prefix_ends_word_ = is_space(to_characters(prefix).back());
    expect_spelt(reader, prefix_, prefix, "prefix");
  }
  for (Glossary::Translations& translations : terms) {
    const std::string& text = translations.front();
    Tokens ids = is_of_unspaced_script(to_characters(text)[0]) ? tokens_within_word(reader, text)
                                                               : tokens_of(reader, text);
    expect_spelt(reader, ids, text, "term");
    // A reader may write it a little otherwise, as with the other apostrophe.
    translations.push_back(text_of_tokens(reader, ids));
    terms_.push_back({std::move(translations), std::move(ids)});
  }
  constexpr size_t kMostRequiredTokens = 1024;
  if (token_count() > kMostRequiredTokens)
    throw InputError("the prefix and the terms are over the limit of {} tokens",
                     kMostRequiredTokens);
}

Requirements Requirements::without_terms() const {
  Requirements rest = *this;
  rest.terms_.clear();
  return rest;
}

size_t Requirements::token_count() const { return progress_of({}, {}).tokens_owed; }

bool Requirements::are_met_by(const Tokenizer& reader, TokenSpan output) const {
  if (output.size() < prefix_.size() || !std::ranges::equal(output.first(prefix_.size()), prefix_))
    return false;
  const std::string text = text_of_tokens(reader, output);
  return std::ranges::all_of(terms_, [&](const Term& term) {
    return std::ranges::any_of(term.translations,
                               [&](const std::string& one) { return holds_term(text, one); });
  });
}

Requirements::Progress Requirements::progress_of(TokenSpan so_far,
                                                 TokenSpan word_continuations) const {
  Progress progress{.word_has_ended = prefix_ends_word_ && so_far.size() == prefix_.size()};
  size_t under_way = 0;
  for (const Term& term : terms_) {
    auto place = std::ranges::search(so_far, term.ids);
    while (place.end() != so_far.end() &&
           std::ranges::binary_search(word_continuations, *place.end()))
      place =
          std::ranges::search(place.begin() + 1, so_far.end(), term.ids.begin(), term.ids.end());
    if (!place.empty()) {
      progress.tokens_met += term.ids.size();
      progress.word_has_ended |= place.end() == so_far.end();
      continue;
    }
    progress.tokens_owed += term.ids.size();
    const size_t begun = tokens_under_way(so_far, term.ids);
    progress.next.insert(begun > under_way ? progress.next.begin() : progress.next.end(),
                         term.ids[begun]);
    under_way = std::max(under_way, begun);
  }
  progress.tokens_met += under_way;
  progress.tokens_owed -= under_way;
  // One term may be the start of another.
  progress.word_has_ended &= under_way == 0;
  if (so_far.size() < prefix_.size()) {
    progress.is_in_prefix = true;
    progress.tokens_owed += prefix_.size() - so_far.size();
    progress.next = {prefix_[so_far.size()]};
  }
  return progress;
}

}  // namespace xtrain
