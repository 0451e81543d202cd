#include "xtrain/annotators/embedders.h"

#include <unordered_map>
#include "xtrain/base/checksum.h"
#include "xtrain/base/strings.h"
#include "xtrain/nn/op_support.h"
#include "xtrain/parts/word_vectors.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

// A table's first two rows.
constexpr Token kRootRow = 0;
constexpr Token kUnknownRow = 1;

Token row_of(Token label) { return label == kUnknownLabel ? kUnknownRow : label + kUnknownRow + 1; }

// ops::embed() multiplies by sqrt(dim). The vectors then have a deviation of about 0.3, and learn
// faster than the layers above them.
Tensor declare_table(ParameterGroup& group, const LabelSet& labels, int64_t dim) {
  return group.declare("weight", {row_of(labels.size()), dim},
                       {.spread = std::sqrt(0.3 / static_cast<double>(dim))});
}

Tokens rows_for(SentenceBatch& batch,
                const std::function<Token(const Sentence&, size_t)>& of_word) {
  Tokens rows;
  batch.for_each_word([&](const Sentence& sentence, size_t word) {
    if (word == 0) rows.push_back(kRootRow);
    rows.push_back(of_word(sentence, word));
  });
  return rows;
}

LabelSet::Counts count_in_training(
    const std::vector<std::shared_ptr<SentenceReader>>& readers,
    const std::function<void(const Sentence&, size_t word, LabelSet::Counts&)>& count) {
  LabelSet::Counts counts;
  for (const auto& reader : readers) {
    reader->for_each_training_sentence([&](const Sentence& sentence) {
      for (size_t word = 0; word < sentence.size(); ++word) count(sentence, word, counts);
    });
  }
  return counts;
}

Folding folding_in(Context& context) {
  return folding_at(context.renewed_revision(kFoldingRevision));
}

std::vector<std::string> all_folded(std::vector<std::string> words, Folding folding) {
  for (std::string& word : words) word = folded(word, folding);
  return words;
}

// A word's characters: only the first and last 16 of a long word, and a space for an empty one.
std::vector<std::string> letters_of(std::string_view form) {
  constexpr size_t kEachEnd = 16;
  std::u32string characters = to_characters(form.empty() ? " " : form);
  if (characters.size() > 2 * kEachEnd)
    characters.erase(kEachEnd, characters.size() - (2 * kEachEnd));
  std::vector<std::string> letters;
  for (const char32_t character : characters) append_utf8(letters.emplace_back(), character);
  return letters;
}

nn::Lstm character_lstm(const Scope& scope, const CharacterEmbedder::Args& args, Context& context) {
  return {scope,
          {.input_dim = args.char_dim, .hidden_dim = args.emb_dim / 2, .dropout = args.dropout},
          {args.init, context}};
}

}  // namespace

ColumnEmbedder::ColumnEmbedder(const Args& args, Context& context)
    : args_(args),
      folding_(folding_in(context)),
      values_(context, "values",
              [&, readers = context.build(args.reader)] {
                return LabelSet::by_frequency(
                    count_in_training(readers,
                                      [&](const Sentence& sentence, size_t word, auto& counts) {
                                        ++counts[value_of(sentence, word)];
                                      }),
                    args.min_count);
              }),
      folded_values_(all_folded(values_.labels(), folding_)),
      table_(declare_table(parameters(), values_, args.emb_dim)) {
  parameters().allocate(context.random());
}

std::string ColumnEmbedder::value_of(const Sentence& sentence, size_t word) const {
  const std::string value = folded(sentence.get(word, args_.column), folding_);
  return args_.lowercase ? to_lower(value) : value;
}

Tensor ColumnEmbedder::encode(SentenceBatch& batch) const {
  Tokens ids = rows_for(batch, [&](const Sentence& sentence, size_t word) {
    return row_of(folded_values_.id(value_of(sentence, word)));
  });
  const Dropout dropout = batch.pass().dropout(args_.word_dropout, batch.rows());
  for (size_t row = 0; row < ids.size(); ++row) {
    if (ids[row] != kRootRow && dropout.mask().factor(row, 0) == 0) ids[row] = kUnknownRow;
  }
  return ops::embed(table_, ids, batch.rows(), false, {});
}

CharacterEmbedder::CharacterEmbedder(const Args& args, Context& context)
    : folding_(folding_in(context)),
      characters_(
          context, "characters",
          [this, readers = context.build(args.reader)] {
            // Characters that are seen only once stay unknown, which trains the unknown vector.
            return LabelSet::by_frequency(
                count_in_training(readers,
                                  [this](const Sentence& sentence, size_t word, auto& counts) {
                                    for (const std::string& one :
                                         letters_of(folded(sentence.get(word, "form"), folding_)))
                                      ++counts[one];
                                  }),
                2);
          }),
      table_(declare_table(parameters(), characters_, args.char_dim)),
      forward_(character_lstm(Scope(parameters(), "forward"), args, context)),
      backward_(character_lstm(Scope(parameters(), "backward"), args, context)) {
  parameters().allocate(context.random());
}

// Each distinct form of the batch is read once, with dropout masks that depend on its spelling.
Tensor CharacterEmbedder::encode(SentenceBatch& batch) const {
  std::unordered_map<std::string, Token> places;
  PackedIds spellings;
  spellings.add(Tokens{kRootRow});
  std::vector<uint64_t> keys{0};
  const Tokens forms = rows_for(batch, [&](const Sentence& sentence, size_t word) {
    const auto [entry, is_new] =
        places.emplace(folded(sentence.get(word, "form"), folding_), spellings.size());
    if (is_new) {
      Tokens ids;
      for (const std::string& one : letters_of(entry->first))
        ids.push_back(row_of(characters_.id(one)));
      spellings.add(ids);
      keys.push_back(Random().fork(entry->first).next());
    }
    return entry->second;
  });
  const Packing rows(spellings.offsets, keys);
  const Tensor x = ops::embed(table_, spellings.ids, rows, false, {});
  const Tensor last = nn::Lstm::run_both_ways(forward_, backward_, x, rows, batch.pass()).states[0];
  return ops::gather_rows(last.narrow(1, 0, dim()), forms);
}

VectorEmbedder::VectorEmbedder(const Args& args, Context& context)
    : words_(
          context, "words",
          [&] { return first_words_of_vectors(args.filename.path, args.emb_dim, args.max_words); },
          LabelSet::Growth::never),
      table_(parameters().declare("weight", {row_of(words_.size()), args.emb_dim}, {})),
      folding_(folding_in(context)),
      folded_words_(all_folded(words_.labels(), folding_)) {
  parameters().freeze();
  parameters().allocate(context.random());
  if (context.has_saved_weights()) return;
  const Tensor vectors = table_.slice(0, row_of(0));
  read_word_vectors(args.filename.path, words_.labels(), vectors);
  vectors.div_(vectors.square().mean().mul(10).sqrt().clamp_min(1e-12));
}

Tensor VectorEmbedder::encode(SentenceBatch& batch) const {
  return ops::look_up(table_, rows_for(batch, [&](const Sentence& sentence, size_t word) {
                        const std::string form = folded(sentence.get(word, "form"), folding_);
                        const Token id = folded_words_.id(form);
                        return row_of(id != kUnknownLabel ? id : folded_words_.id(to_lower(form)));
                      }));
}

}  // namespace xtrain
