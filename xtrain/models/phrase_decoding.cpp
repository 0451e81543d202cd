#include "xtrain/models/phrase_decoding.h"

#include <algorithm>
#include <bit>

#include <numeric>
#include "xtrain/nn/op_support.h"
#include "xtrain/text/boundaries.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

constexpr size_t kMostDerivations = 6;
constexpr float kLeastDerivationShare = 1e-4F;
constexpr double kLeastPhraseProbability = 1e-3;
constexpr int kFurthestJump = 5;  // Words ahead of the first that is still open.
// The weight of jumping over one open word, and what each further word leaves of it.
constexpr float kJumpFactor = 0.15F;
constexpr float kJumpDecay = 0.5F;
constexpr float kStrayToken = 1e-3F;  // The probability of each token that no phrase offers.

std::string capitalised(std::string_view text) {
  std::string result;
  append_utf8(result, upper_case(take_character(text)));
  return result.append(text);
}

}  // namespace

bool PhraseDecoding::Derivation::is_open(int begin, int length) const {
  return (covered & (((1U << length) - 1) << (begin - first_open))) == 0;
}

void PhraseDecoding::Derivation::cover(int begin, int length) {
  covered |= ((1U << length) - 1) << (begin - first_open);
  const int done = std::countr_one(covered);
  first_open += done;
  covered >>= done;
}

bool PhraseDecoding::Derivation::same_state(const Derivation& other) const {
  return first_open == other.first_open && covered == other.covered && last_end == other.last_end &&
         setting == other.setting && std::ranges::equal(pending, other.pending);
}

PhraseDecoding::Source PhraseDecoding::source_of(const PhraseTable& table,
                                                 const InferenceModel& model, TokenSpan ids) {
  const Reader& writer = model.trg_reader();
  const std::string text = text_of_tokens(model.src_reader(), ids);
  const std::vector<std::string_view> words = words_and_marks_of(text);
  const bool has_capital = !words.empty() && to_lower(words[0]) != words[0];
  Source source{.word_of_token = words_of_tokens(model.src_reader(), ids, words)};
  for (int place = 0; place < std::ssize(words); ++place) {
    Word& word = source.words.emplace_back();
    word.is_barrier = major_category(to_characters(words[place])[0]) == 'P' && words[place] != "-";
    for (const auto& [rendering, length, probability] : table.options_at(words, place)) {
      const auto chance = static_cast<float>(probability);
      if (rendering.text.empty()) word.omission += chance;
      if (rendering.text.empty() || probability < kLeastPhraseProbability) continue;
      Phrase phrase{{}, length, chance, rendering.joins_next};
      phrase.tokens[kJoined] = tokens_within_word(writer, rendering.text);
      phrase.tokens[kAfterSpace] =
          rendering.joins_previous ? phrase.tokens[kJoined] : tokens_of(writer, rendering.text);
      phrase.tokens[kFirst] =
          tokens_of(writer, has_capital ? capitalised(rendering.text) : rendering.text);
      const auto is_unwritable = [&](const Tokens& tokens) {
        return tokens.empty() ||
               std::ranges::any_of(tokens, [&](Token id) { return writer.is_unknown(id); });
      };
      if (std::ranges::none_of(phrase.tokens, is_unwritable))
        word.phrases.push_back(std::move(phrase));
    }
    if (word.phrases.empty()) word.omission = 1;
  }
  return source;
}

PhraseDecoding::PhraseDecoding(const PhraseTable& table, const InferenceModel& model,
                               TokenSpan word_continuations, const PackedIds& sources)
    : vocab_size_(model.trg_reader().vocab_size()), word_continuations_(word_continuations) {
  for (int32_t i = 0; i < std::ssize(sources); ++i) {
    sources_.push_back(source_of(table, model, sources[i]));
    rows_.push_back(std::make_shared<Row>(i));
  }
}

void PhraseDecoding::add_phrases(const Source& source, const Derivation& from, int begin,
                                 float share, std::vector<Move>& moves) {
  for (const Phrase& phrase : source.words[begin].phrases) {
    if (!from.is_open(begin, phrase.length)) continue;
    const TokenSpan tokens = phrase.tokens[from.setting];
    Derivation& next = moves.emplace_back(tokens[0], from).after;
    next.weight *= share * phrase.probability;
    next.cover(begin, phrase.length);
    next.last_begin = begin;
    next.last_end = begin + phrase.length;
    next.pending = tokens.subspan(1);
    next.setting = phrase.joins_next ? kJoined : kAfterSpace;
  }
}

void PhraseDecoding::add_moves(const Source& source, Derivation from, std::vector<Move>& moves) {
  if (!from.pending.empty()) {
    const Token token = from.pending[0];
    from.pending = from.pending.subspan(1);
    return moves.push_back({token, from});
  }
  const int size = static_cast<int>(source.words.size());
  // Each round leaves out one more word.
  while (from.first_open < size && from.weight > kLeastDerivationShare) {
    add_phrases(source, from, from.first_open, 1, moves);
    float share = kJumpFactor;
    for (int begin = from.first_open + 1;
         begin < std::min(size, from.first_open + kFurthestJump + 1); ++begin) {
      if (source.words[begin].is_barrier || source.words[begin - 1].is_barrier) break;
      if (!from.is_open(begin, 1)) continue;
      add_phrases(source, from, begin, begin == from.last_end ? 1 : share, moves);
      share *= kJumpDecay;
    }
    from.weight *= source.words[from.first_open].omission;
    from.cover(from.first_open, 1);
  }
  if (from.first_open >= size) moves.push_back({kEndToken, from});
}

std::vector<PhraseDecoding::Derivation> PhraseDecoding::after(const Row& row, Token token) const {
  std::vector<Derivation> all;
  const auto add = [&](const Derivation& one) {
    const auto same =
        std::ranges::find_if(all, [&](const Derivation& other) { return one.same_state(other); });
    same != all.end() ? void(same->weight += one.weight) : all.push_back(one);
  };
  for (const Move& move : row.moves) {
    if (move.token == token) add(move.after);
  }
  const bool starts_word = !std::ranges::binary_search(word_continuations_, token);
  for (Derivation stray : row.derivations) {
    stray.weight *= kStrayToken;
    stray.pending = {};
    stray.setting = kAfterSpace;
    add(stray);
    if (!starts_word || stray.first_open >= std::ssize(sources_[row.source].words)) continue;
    stray.last_begin = stray.first_open;
    stray.last_end = stray.first_open + 1;
    stray.cover(stray.first_open, 1);
    stray.weight *= 0.5F;
    add(stray);
  }
  std::ranges::stable_sort(all, std::greater(), &Derivation::weight);
  all.resize(std::min(all.size(), kMostDerivations));
  float total = 0;
  for (const Derivation& one : all) total += one.weight;
  for (Derivation& one : all) one.weight /= total;
  std::erase_if(all, [](const Derivation& one) { return one.weight < kLeastDerivationShare; });
  return all;
}

Tensor PhraseDecoding::step(TokenSpan tokens) {
  const Tensor chances = ops::new_rows(std::ssize(rows_), vocab_size_).fill_(kStrayToken);
  for (int32_t i = 0; i < std::ssize(rows_); ++i) {
    Row row{rows_[i]->source};
    if (tokens[i] != kStartToken) row.derivations = after(*rows_[i], tokens[i]);
    for (const Derivation& from : row.derivations) add_moves(sources_[row.source], from, row.moves);
    float total = 0;
    for (const Move& move : row.moves) total += move.after.weight;
    float* own = ops::write_rows(chances)[i];
    // An output may hardly end before its source is translated.
    own[kEndToken] *= kStrayToken;
    for (Move& move : row.moves) own[move.token] += move.after.weight /= total;
    rows_[i] = std::make_shared<Row>(std::move(row));
  }
  return chances.log_();
}

void PhraseDecoding::reorder(std::span<const int32_t> parents) {
  const auto before = std::exchange(rows_, {});
  for (const int32_t parent : parents) rows_.push_back(before[parent]);
}

std::vector<float> PhraseDecoding::attention(int32_t row) const {
  const Source& source = sources_[rows_[row]->source];
  std::vector<float> by_word(source.words.size() + 1);
  for (const auto& [token, after] : rows_[row]->moves) {
    const int begin = token == kEndToken ? static_cast<int>(source.words.size()) : after.last_begin;
    const int end = token == kEndToken ? begin + 1 : after.last_end;
    // Within a phrase, a token belongs to the words that could also be translated by it alone.
    std::vector<float> claims(end - begin, kStrayToken);
    for (int word = begin; word < end && end - begin > 1; ++word) {
      for (const Phrase& phrase : source.words[word].phrases) {
        const auto has_token = [&](const Tokens& own) {
          return std::ranges::count(own, token) > 0;
        };
        if (phrase.length == 1 && std::ranges::any_of(phrase.tokens, has_token))
          claims[word - begin] += phrase.probability;
      }
    }
    const float total = std::reduce(claims.begin(), claims.end());
    for (int word = begin; word < end; ++word)
      by_word[word] += after.weight * claims[word - begin] / total;
  }
  std::vector<float> weights;
  for (const int word : source.word_of_token)
    weights.push_back(by_word[word] / std::ranges::count(source.word_of_token, word));
  return weights;
}

}  // namespace xtrain
