#include "xtrain/annotators/feature_embedders.h"

#include <map>
#include <set>
#include "xtrain/annotators/cantillation.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

// A word, and the multiword token that it is in.
struct WordInToken {
  enum class Place : uint8_t { alone, first, inner, last };

  std::string form;
  std::string token{};
  Place place = Place::alone;

  auto operator<=>(const WordInToken&) const = default;
};

std::vector<WordInToken> words_in_tokens(const Sentence& sentence) {
  using enum WordInToken::Place;
  std::vector<WordInToken> words;
  for (size_t word = 0; word < sentence.size(); ++word)
    words.push_back({folded(sentence.get(word, "form"), Folding::plain)});
  for (const Sentence::Aside& aside : sentence.asides) {
    const auto* token = std::get_if<Sentence::MultiwordToken>(&aside.content);
    for (size_t i = 0; token != nullptr && i < token->word_count; ++i) {
      WordInToken& word = words[aside.words_before + i];
      word.token = folded(token->row.fields[1], Folding::plain);
      word.place = i == 0 ? first : i + 1 == token->word_count ? last : inner;
    }
  }
  return words;
}

// "Xx" for "Anna", and "N.N" for "3.14".
Feature shape_of(std::string_view form) {
  std::u32string shape;
  for (const char32_t character : to_characters(form)) {
    const char category = major_category(character);
    const char32_t own = category == 'N'                      ? U'N'
                         : category != 'L'                    ? character
                         : lower_case(character) != character ? U'X'
                                                              : U'x';
    if (category != 'M' && !shape.ends_with(own)) shape += own;
  }
  return Feature("shape").with(shape);
}

// Of a long word only the ends count.
void add_runs(Feature kind, std::u32string letters, size_t longest, FeatureBags& bags) {
  constexpr size_t kEachEnd = 20;
  if (letters.size() > 2 * kEachEnd) letters.erase(kEachEnd, letters.size() - (2 * kEachEnd));
  letters = U"<" + letters + U">";
  for (size_t begin = 0; begin < letters.size(); ++begin) {
    Feature run = kind;
    for (size_t size = 1; size <= longest && begin + size <= letters.size(); ++size) {
      run = run.with(letters[begin + size - 1]);
      bags.add(run);
    }
  }
}

// Diacritics make long n-grams rare, so those are taken of the bare letters, and only short ones of
// the letters with their marks.
void add_ngrams(Feature kind, std::string_view form, size_t longest, FeatureBags& bags) {
  constexpr size_t kLongestWithMarks = 4;
  std::u32string marked = to_characters(to_decomposed(to_lower(form)));
  std::erase_if(marked, is_cantillation);
  std::u32string bare = marked;
  std::erase_if(bare, [](char32_t one) { return major_category(one) == 'M'; });
  add_runs(kind, bare, longest, bags);
  if (bare.size() == marked.size()) return;
  const size_t most = std::min(longest, kLongestWithMarks);
  for (size_t begin = 0; begin < std::min<size_t>(marked.size(), 64); ++begin) {
    Feature run = kind.with("marked").with(begin == 0);
    bool has_mark = false;
    for (size_t at = begin; at < std::min(begin + most, marked.size()); ++at) {
      run = run.with(marked[at]);
      has_mark |= major_category(marked[at]) == 'M';
      if (has_mark) bags.add(run.with(at + 1 == marked.size()));
    }
  }
}

void add_spelling_features(const WordInToken& word, size_t longest, FeatureBags& bags) {
  bags.add(shape_of(word.form));
  bags.add(Feature("place").with(static_cast<uint64_t>(word.place)));
  add_ngrams(Feature("word"), word.form, longest, bags);
  if (!word.token.empty())
    add_ngrams(Feature("token"), word.token, std::min<size_t>(longest, 3), bags);
  bags.end_bag();
}

void add_lexicon_features(const Lexicon& lexicon, std::string_view form, FeatureBags& bags) {
  const std::span<const Lexicon::Analysis> analyses = lexicon.analyses(form);
  bags.add(Feature("analyses").with(std::min<size_t>(analyses.size(), 2)));
  std::map<std::string_view, size_t> tags;
  std::set<std::string_view> lemmas;
  for (const auto& [lemma, own] : analyses) {
    lemmas.insert(lemma);
    for (const std::string& tag : own) ++tags[tag];
  }
  for (const std::string_view lemma : lemmas) bags.add(Feature("lemma").with(lemma));
  for (const auto& [tag, count] : tags)
    bags.add(Feature("tag").with(tag).with(count >= analyses.size()));
  bags.end_bag();
}

// The features that at least two different words of the training files have.
std::vector<std::string> features_of_two_words(
    const std::vector<std::shared_ptr<SentenceReader>>& readers, size_t most,
    const std::function<void(const WordInToken&, FeatureBags&)>& add_features) {
  std::map<std::string, std::set<WordInToken>> by_token;
  for (const auto& reader : readers) {
    reader->for_each_training_sentence([&](const Sentence& sentence) {
      for (const WordInToken& word : words_in_tokens(sentence))
        by_token[to_lower(word.token.empty() ? word.form : word.token)].insert(word);
    });
  }
  FeatureCounts counts;
  for (const auto& [token, words] : by_token) {
    FeatureBags bags;
    for (const WordInToken& word : words) add_features(word, bags);
    counts.add_place(bags);
  }
  return counts.commonest(2, most);
}

}  // namespace

NgramEmbedder::NgramEmbedder(const Args& args, Context& context)
    : args_(args),
      table_(parameters(), context, "ngrams", args.emb_dim,
             [&, readers = context.build(args.reader)] {
               return features_of_two_words(readers, args.max_ngrams,
                                            [&](const WordInToken& word, FeatureBags& bags) {
                                              add_spelling_features(word, args.longest, bags);
                                            });
             }) {
  parameters().allocate(context.random());
}

// Each distinct word of the batch is embedded once, with dropout that depends on its spelling.
Tensor NgramEmbedder::encode(SentenceBatch& batch) const {
  std::map<WordInToken, int32_t> places;
  FeatureBags bags;
  bags.end_bag();  // The root has no features.
  std::vector<uint32_t> keys{0};
  std::vector<int32_t> rows;
  for (const Sentence& sentence : batch.sentences()) {
    rows.push_back(0);
    for (const WordInToken& word : words_in_tokens(sentence)) {
      const auto [entry, is_new] = places.emplace(word, keys.size());
      rows.push_back(entry->second);
      if (!is_new) continue;
      add_spelling_features(word, args_.longest, bags);
      keys.push_back(static_cast<uint32_t>(Random().fork(word.form).next()));
    }
  }
  return ops::gather_rows(table_.embed(bags, keys, args_.dropout, batch.pass()), rows);
}

LexiconEmbedder::LexiconEmbedder(const Args& args, Context& context)
    : lexicon_(context.build(args.lexicon)),
      table_(parameters(), context, "tags", args.emb_dim,
             [&, readers = context.build(args.reader)] {
               constexpr size_t kMostTagsAndLemmas = 20'000;
               return features_of_two_words(readers, kMostTagsAndLemmas,
                                            [&](const WordInToken& word, FeatureBags& bags) {
                                              add_lexicon_features(*lexicon_, word.form, bags);
                                            });
             }) {
  parameters().allocate(context.random());
}

Tensor LexiconEmbedder::encode(SentenceBatch& batch) const {
  FeatureBags bags;
  batch.for_each_word([&](const Sentence& sentence, size_t word) {
    if (word == 0) bags.end_bag();
    add_lexicon_features(*lexicon_, sentence.get(word, "form"), bags);
  });
  return table_.embed(bags, {}, 0, batch.pass());
}

TreebankEmbedder::TreebankEmbedder(const Args& args, Context& context)
    : names_(context, "treebanks",
             [readers = context.build(args.reader)] {
               LabelSet::Counts counts;
               for (const auto& reader : readers) {
                 reader->for_each_training_sentence([&](const Sentence& sentence) {
                   ++counts[std::string(treebank_of(sentence))];
                 });
               }
               // Where all sentences name their treebank, the largest is the main one.
               if (counts.contains("")) counts[""] = std::numeric_limits<int64_t>::max();
               return LabelSet::by_frequency(counts);
             }),
      table_(parameters().declare("weight", {names_.size(), args.emb_dim},
                                  {.spread = std::sqrt(0.3 / args.emb_dim)})) {
  parameters().allocate(context.random());
}

TreebankNames TreebankEmbedder::treebanks() const {
  TreebankNames names(names_.labels().begin(), names_.labels().end());
  names.erase("");
  return names;
}

Tensor TreebankEmbedder::encode(SentenceBatch& batch) const {
  Tokens ids;
  for (const Sentence& sentence : batch.sentences())
    ids.insert(ids.end(), sentence.size() + 1, std::max(0, names_.id(treebank_of(sentence))));
  return ops::embed(table_, ids, batch.rows(), false, {});
}

}  // namespace xtrain
