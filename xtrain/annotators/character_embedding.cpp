#include "xtrain/annotators/character_embedding.h"

#include "xtrain/annotators/sentence_encoder.h"
#include "xtrain/base/strings.h"
#include "xtrain/text/label_set.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

constexpr int64_t kHashedFeatures = 5;

// A character's hashed features: itself, its kind, and the n-grams that end at it, cover it and
// follow it.
std::array<uint64_t, kHashedFeatures> hashed_features(std::u32string_view text, size_t at) {
  const auto run = [&](uint64_t name, size_t first, size_t last) {
    Random hash(name);
    for (size_t i = first; i != last + 1; ++i)
      hash = hash.fork(i < text.size() ? lower_case(text[i]) : 0);
    return hash.next();
  };
  const uint64_t kind = (2 * major_category(text[at])) + (lower_case(text[at]) != text[at] ? 1 : 0);
  return {Random(0).fork(kind).next(), run(1, at, at), run(2, at, at + 1), run(3, at - 2, at),
          run(4, at + 1, at + 3)};
}

// The kept dictionary has a line for each entry: its letters and its two counts.
std::map<std::u32string, TokenDictionary::Counts> parse_token_counts(std::string_view text) {
  std::map<std::u32string, TokenDictionary::Counts> counts;
  for (const std::string& line : kept_lines(text)) {
    const std::vector<std::string_view> fields = split(line, '\t');
    counts[to_characters(fields[0])] = {parse_number<int64_t>(fields.at(1)).value_or(0),
                                        parse_number<int64_t>(fields.at(2)).value_or(0)};
  }
  return counts;
}

}  // namespace

CharacterEmbedding::CharacterEmbedding(Options options, const PassageReader& passages,
                                       ParameterGroup& group, Context& context)
    : options_(std::move(options)) {
  const std::string kept = context.keep_unless_empty(".tokens.tsv", [&](const std::string& stored) {
    return stored.empty() && context.has_saved_weights() ? stored
                                                         : with_training_tokens(stored, passages);
  });
  if (kept.empty()) {
    buckets_ = group.declare("features", {options_.buckets, options_.dim},
                             {.spread = std::sqrt(0.1 / static_cast<double>(options_.dim))});
    return;
  }
  for (const auto& [letters, counts] : parse_token_counts(kept)) dictionary_.add(letters, counts);
  if (options_.lexicon != nullptr) {
    for (const std::string& form : options_.lexicon->forms())
      dictionary_.add(bare_letters(evenly_spaced(form), options_.points), {.as_word = 1});
  }
  features_.emplace(group, context, "boundary_features", options_.dim,
                    [&] { return learn_features(passages); });
}

void CharacterEmbedding::count_tokens(const Sentence& sentence, const PassageReader& passages,
                                      TokenCounts& counts) const {
  const auto counts_of = [&](std::string_view form) -> TokenDictionary::Counts& {
    return counts[bare_letters(evenly_spaced(folded(form, Folding::plain)), options_.points)];
  };
  for (size_t word = 0; word < sentence.size(); ++word)
    ++counts_of(sentence.get(word, "form")).as_word;
  for (const SurfaceToken& token : passages.tokens_of(sentence)) {
    if (token.word_count > 1) ++counts_of(token.form).as_multiword;
  }
}

// In fine-tuning a token of the new files gets its count there, so that it can be left out again.
std::string CharacterEmbedding::with_training_tokens(const std::string& stored,
                                                     const PassageReader& passages) const {
  TokenCounts counts;
  passages.inner().for_each_training_sentence(
      [&](const Sentence& sentence) { count_tokens(sentence, passages, counts); });
  counts.merge(parse_token_counts(stored));
  std::string text;
  for (const auto& [letters, own] : counts)
    text += fmt::format("{}\t{}\t{}\n", to_utf8(letters), own.as_word, own.as_multiword);
  return text;
}

TokenDictionary CharacterEmbedding::tokens_in(std::span<const Sentence> sentences,
                                              const PassageReader& passages) const {
  TokenCounts counts;
  for (const Sentence& sentence : sentences) count_tokens(sentence, passages, counts);
  TokenDictionary tokens;
  for (const auto& [letters, own] : counts) tokens.add(letters, own);
  return tokens;
}

std::vector<std::string> CharacterEmbedding::learn_features(const PassageReader& passages) const {
  FeatureCounts counts;
  passages.inner().for_each_training_sentence([&](const Sentence& sentence) {
    const Passage passage{passages.text_of({&sentence, 1}).characters,
                          std::string(treebank_of(sentence)), tokens_in({&sentence, 1}, passages)};
    FeatureBags bags;
    add_boundary_features(passage, dictionary_, options_.points, bags);
    counts.add_place(bags);
  });
  return counts.commonest(2, options_.buckets);
}

Tensor CharacterEmbedding::hashed(std::span<const Passage> passages, const Packing& rows,
                                  Pass& pass) const {
  std::array<Tokens, kHashedFeatures> ids;
  for (const Passage& passage : passages) {
    for (size_t at = 0; at < passage.characters.size(); ++at) {
      for (size_t i = 0; const uint64_t hash : hashed_features(passage.characters, at))
        ids[i++].push_back(static_cast<Token>(hash % options_.buckets));
    }
  }
  Tensor sum;
  for (const Tokens& own : ids) {
    const Tensor x =
        drop_rows(ops::embed(buckets_, own, rows, false, {}), pass.dropout(options_.dropout, rows));
    sum = sum.defined() ? sum.add(x) : x;
  }
  return sum;
}

Tensor CharacterEmbedding::operator()(std::span<const Passage> passages, const Packing& rows,
                                      Pass& pass) const {
  if (!features_) return hashed(passages, rows, pass);
  FeatureBags bags;
  for (const Passage& passage : passages)
    add_boundary_features(passage, dictionary_, options_.points, bags);
  return features_->embed(bags, rows.row_keys(), options_.dropout, pass);
}

}  // namespace xtrain
