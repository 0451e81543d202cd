#include "xtrain/metrics/flat_treebank.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <array>
#include "xtrain/base/strings.h"
#include "xtrain/formats/conllu.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

// The list of 2018, which the official scorer keeps although UD's has grown.
constexpr auto kUniversalFeatures = std::to_array<std::string_view>(
    {"Abbr",    "Animacy", "Aspect",   "Case",    "Definite", "Degree",   "Evident",
     "Foreign", "Gender",  "Mood",     "NumType", "Number",   "Person",   "Polarity",
     "Polite",  "Poss",    "PronType", "Reflex",  "Tense",    "VerbForm", "Voice"});
static_assert(std::ranges::is_sorted(kUniversalFeatures));

std::string universal_features(std::string_view feats) {
  std::vector<std::string_view> features = split(feats, '|');
  std::erase_if(features, [](std::string_view feature) {
    return !std::ranges::binary_search(kUniversalFeatures, feature.substr(0, feature.find('=')));
  });
  std::ranges::sort(features);
  return fmt::to_string(fmt::join(features, "|"));
}

void lay_words(FlatTreebank& treebank, const Sentence& sentence, int64_t first_line) {
  const Layer<std::string_view> lemmas = sentence.labels("lemma");
  const Layer<std::string_view> feats = sentence.labels("feats");
  for (const SurfaceToken& token : surface_tokens(sentence)) {
    const size_t begin = treebank.text.size();
    for (const std::string_view piece : split_words(token.form))
      treebank.text += to_composed(piece);
    treebank.tokens.push_back({begin, treebank.text.size()});
    const bool multiword = token.word_count > 1;
    for (size_t i = token.first_word; i < token.first_word + token.word_count; ++i) {
      const auto field = [&](std::string_view name) { return to_composed(sentence.get(i, name)); };
      treebank.words.push_back({.extent = treebank.tokens.back(),
                                .in_multiword = multiword,
                                .line = first_line + sentence.words[i].line,
                                .spelling = std::string(sentence.get(i, "form")),
                                .form = multiword ? field("form") : treebank.text.substr(begin),
                                .lemma = field("lemma"),
                                .upos = field("upos"),
                                .xpos = field("xpos"),
                                .deprel = field("deprel"),
                                .feats = universal_features(field("feats")),
                                .head = FlatTreebank::kNoHead,
                                .has_lemma = lemmas[i].has_value(),
                                .has_feats = feats[i].has_value()});
    }
  }
}

void attach_words(FlatTreebank& treebank, int64_t first_word, const Layer<Arc>& arcs) {
  for (int64_t i = 0; i < std::ssize(arcs); ++i) {
    const std::optional<Arc>& arc = arcs[i];
    if (!arc) continue;
    const int64_t head = arc->head == 0 ? FlatTreebank::kRoot : first_word + arc->head - 1;
    treebank.words[first_word + i].head = head;
    if (head != FlatTreebank::kRoot) treebank.words[head].dependents.push_back(first_word + i);
  }
}

void add_enhanced_arcs(FlatTreebank& treebank, int64_t first_word, const Sentence& sentence) {
  const std::optional<std::vector<EnhancedArc>> arcs = sentence.enhanced_arcs();
  if (!arcs) return;
  const std::span<FlatTreebank::Word> words = std::span(treebank.words).subspan(first_word);
  for (FlatTreebank::Word& word : words) word.has_graph = true;
  for (const auto& [dependent, head, relation] : *arcs) {
    const bool is_of_word = dependent.empty == 0 && dependent.word - 1 < words.size();
    if (!is_of_word || head.empty != 0) continue;
    const auto number = static_cast<int64_t>(head.word);
    words[dependent.word - 1].enhanced.push_back(
        {number == 0 ? FlatTreebank::kRoot : first_word + number - 1, to_composed(relation)});
  }
}

}  // namespace

size_t FlatTreebank::sentence_at(Extent extent) const {
  return std::ranges::upper_bound(sentences, extent.begin, {}, &Extent::begin) - sentences.begin() -
         1;
}

const FlatTreebank::Word& FlatTreebank::word_at(Extent extent) const {
  const auto begin_of = [](const Word& word) { return word.extent.begin; };
  return *std::prev(std::ranges::upper_bound(words, extent.begin, {}, begin_of));
}

FlatTreebank flatten_treebank(const Document& document, bool with_graphs) {
  FlatTreebank treebank{document.file};
  treebank.words.reserve(document.lines.size());
  LineSource source = document.source();
  for (Record record; read_block(source, record);) {
    at_record(document.file, record.line, [&] {
      const Sentence sentence = parse_conll(record.text, Conll::x);
      if (sentence.size() == 0) return;
      const size_t begin = treebank.text.size();
      const int64_t first_word = std::ssize(treebank.words);
      treebank.entries.push_back({treebank.words.size(), sentence.size(),
                                  std::string(sentence.comment("sent_id").value_or(""))});
      lay_words(treebank, sentence, record.line);
      attach_words(treebank, first_word, sentence.arcs());
      if (with_graphs) add_enhanced_arcs(treebank, first_word, sentence);
      treebank.sentences.push_back({begin, treebank.text.size()});
    });
  }
  return treebank;
}

}  // namespace xtrain
