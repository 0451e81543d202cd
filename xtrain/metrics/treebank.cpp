#include "xtrain/metrics/treebank.h"

#include <algorithm>
#include <functional>
#include <ranges>
#include "xtrain/base/strings.h"
#include "xtrain/formats/sentence.h"
#include "xtrain/metrics/matches.h"
#include "xtrain/metrics/treebank_alignment.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

constexpr std::array kTreebankTitles{"Tokens", "Sentences", "Words",  "UPOS", "XPOS", "UFeats",
                                     "UFeats", "AllTags",   "Lemmas", "UAS",  "LAS",  "ELAS",
                                     "EULAS",  "CLAS",      "MLAS",   "BLEX"};
static_assert(kTreebankTitles.size() == names_of(TreebankScore{}).size());

constexpr auto kContentRelations = std::to_array<std::string_view>(
    {"acl",       "advcl",      "advmod", "amod",     "appos",     "ccomp",
     "compound",  "conj",       "csubj",  "dep",      "discourse", "dislocated",
     "expl",      "fixed",      "flat",   "goeswith", "iobj",      "list",
     "nmod",      "nsubj",      "nummod", "obj",      "obl",       "orphan",
     "parataxis", "reparandum", "root",   "vocative", "xcomp"});
constexpr auto kFunctionRelations =
    std::to_array<std::string_view>({"aux", "case", "cc", "clf", "cop", "det", "mark"});

bool has_relation(const FlatTreebank::Word& word, std::span<const std::string_view> relations) {
  return std::ranges::find(relations, word.relation()) != relations.end();
}

bool is_punctuation_word(const FlatTreebank::Word& word) {
  return word.upos == "PUNCT" || std::ranges::all_of(to_characters(word.form), [](char32_t c) {
           return major_category(c) == 'P';
         });
}

auto function_words_of(const FlatTreebank& treebank, const FlatTreebank::Word& word) {
  return word.dependents | std::views::filter([&](int64_t dependent) {
           return has_relation(treebank.words[dependent], kFunctionRelations);
         });
}

// Where empty nodes were collapsed, a relation is a path such as "conj:and>obl:in".
bool same_but_for_subtypes(std::string_view path, std::string_view other) {
  const auto universal = [](std::string_view step) { return step.substr(0, step.find(':')); };
  return std::ranges::equal(split(path, '>'), split(other, '>'), {}, universal, universal);
}

bool is_annotated(TreebankScore score, const FlatTreebank::Word& gold) {
  using enum TreebankScore;
  if (score == upos) return gold.upos != kNoValue;
  if (score == xpos) return gold.xpos != kNoValue;
  if (score == feats || score == ufeats) return gold.has_feats;
  if (score == alltags) return gold.upos != kNoValue || gold.xpos != kNoValue || gold.has_feats;
  if (score == lemmas) return gold.has_lemma;
  if (is_enhanced(score)) return gold.has_graph;
  return score < uas ||
         (gold.head != FlatTreebank::kNoHead && (score == uas || gold.deprel != kNoValue));
}

class TreebankComparison {
 public:
  TreebankComparison(const TreebankEvaluator::Args& args, const FlatTreebank& output,
                     const FlatTreebank& reference, std::vector<int64_t> partners)
      : args_(args), output_(output), reference_(reference), partners_(std::move(partners)) {}

  // The matches in each sentence of the reference.
  std::vector<Matches> count() const {
    if (reference_.sentences.empty()) return {};
    if (args_.score == tokens) return match_extents(output_.tokens, reference_.tokens);
    if (args_.score == sentences) return match_extents(output_.sentences, reference_.sentences);
    return match_words();
  }

  WordJudgements judge() const {
    using enum Judgement;
    WordJudgements all;
    for (const Word& gold : reference_.words)
      all.reference.push_back(counts_in_reference(gold) ? wrong : left_out);
    for (size_t i = 0; i < output_.words.size(); ++i) {
      all.output.push_back(counts_in_output(i) ? wrong : left_out);
      if (all.output[i] == left_out || partners_[i] == kUnaligned) continue;
      if (is_right(output_.words[i], reference_.words[partners_[i]]))
        all.output[i] = all.reference[partners_[i]] = right;
    }
    return all;
  }

 private:
  using Extent = FlatTreebank::Extent;
  using Word = FlatTreebank::Word;
  using enum TreebankScore;

  // What crosses the end of a sentence belongs to the one in which it begins.
  size_t sentence_of(Extent extent) const { return reference_.sentence_at(extent); }

  std::vector<Matches> match_extents(std::span<const Extent> found,
                                     std::span<const Extent> wanted) const {
    std::vector<Matches> matches(reference_.sentences.size());
    for (const Extent extent : wanted) ++matches[sentence_of(extent)].in_reference;
    for (const Extent extent : found) {
      Matches& own = matches[sentence_of(extent)];
      ++own.in_output;
      if (std::ranges::binary_search(wanted, extent)) ++own.correct;
    }
    return matches;
  }

  std::vector<Matches> match_words() const {
    std::vector<Matches> matches(reference_.sentences.size());
    for (const Word& gold : reference_.words) {
      if (counts_in_reference(gold))
        matches[sentence_of(gold.extent)].in_reference += units_in(gold);
    }
    for (size_t i = 0; i < output_.words.size(); ++i) {
      const Word& word = output_.words[i];
      const bool aligned = partners_[i] != kUnaligned;
      const Word& gold = aligned ? reference_.words[partners_[i]] : word;
      if (!counts_in_output(i)) continue;
      Matches& own = matches[sentence_of(gold.extent)];
      own.in_output += units_in(word);
      if (!aligned) continue;
      own.correct += is_enhanced(args_.score) ? common_arcs(word, gold) : is_right(word, gold);
    }
    return matches;
  }

  bool counts_in_reference(const Word& gold) const {
    return is_annotated(args_.score, gold) && is_counted(gold, gold);
  }

  bool counts_in_output(size_t index) const {
    const Word& word = output_.words[index];
    const bool aligned = partners_[index] != kUnaligned;
    const Word& gold =
        aligned ? reference_.words[partners_[index]] : reference_.word_at(word.extent);
    return is_annotated(args_.score, gold) && is_counted(word, aligned ? gold : word);
  }

  size_t units_in(const Word& word) const {
    return is_enhanced(args_.score) ? word.enhanced.size() : 1;
  }

  // Every pair that agrees counts, as in the official scorer, even if it shares an arc with
  // another.
  size_t common_arcs(const Word& word, const Word& gold) const {
    size_t count = 0;
    for (const auto& [head, relation] : word.enhanced) {
      for (const FlatTreebank::GraphArc& wanted : gold.enhanced) {
        if (partner_of(head) != wanted.head) continue;
        count += args_.score == elas ? relation == wanted.relation
                                     : same_but_for_subtypes(relation, wanted.relation);
      }
    }
    return count;
  }

  // The reference says what is punctuation, so that a tagger's mistakes do not change the total.
  bool is_counted(const Word& word, const Word& gold) const {
    if (args_.score >= clas) return has_relation(word, kContentRelations);
    return args_.score < uas || args_.punctuation || !is_punctuation_word(gold);
  }

  bool is_right(const Word& word, const Word& gold) const {
    switch (args_.score) {
      case upos:
        return word.upos == gold.upos;
      case xpos:
        return word.xpos == gold.xpos;
      case feats:
      case ufeats:
        return word.feats == gold.feats;
      case alltags:
        return same_morphology(word, gold) && same_tag(word.xpos, gold.xpos);
      case lemmas:
        return same_lemma(word, gold);
      case uas:
        return same_head(word, gold);
      case las:
      case clas:
        return same_arc(word, gold);
      case mlas:
        return same_arc(word, gold) && same_morphology(word, gold) &&
               same_function_words(word, gold);
      case blex:
        return same_arc(word, gold) && same_lemma(word, gold);
      default:
        return true;
    }
  }

  // A score of several columns passes over those that the word lacks.
  static bool same_tag(std::string_view tag, std::string_view gold) {
    return gold == kNoValue || tag == gold;
  }
  static bool same_morphology(const Word& word, const Word& gold) {
    return same_tag(word.upos, gold.upos) && (!gold.has_feats || word.feats == gold.feats);
  }
  static bool same_lemma(const Word& word, const Word& gold) {
    return !gold.has_lemma || word.lemma == gold.lemma;
  }
  int64_t partner_of(int64_t head) const { return head < 0 ? head : partners_[head]; }
  bool same_head(const Word& word, const Word& gold) const {
    return partner_of(word.head) == gold.head;
  }
  bool same_arc(const Word& word, const Word& gold) const {
    return same_head(word, gold) &&
           (args_.subtypes ? word.deprel == gold.deprel : word.relation() == gold.relation());
  }
  bool same_function_words(const Word& word, const Word& gold) const {
    return std::ranges::equal(function_words_of(output_, word), function_words_of(reference_, gold),
                              [&](int64_t found, int64_t wanted) {
                                return partners_[found] == wanted &&
                                       same_arc(output_.words[found], reference_.words[wanted]) &&
                                       same_morphology(output_.words[found],
                                                       reference_.words[wanted]);
                              });
  }

  const TreebankEvaluator::Args& args_;
  const FlatTreebank& output_;
  const FlatTreebank& reference_;
  std::vector<int64_t> partners_;
};

void expect_arcs(const FlatTreebank& reference, TreebankScore score) {
  const auto has_arc = [&](const FlatTreebank::Word& word) {
    return is_enhanced(score) ? word.has_graph : word.head != FlatTreebank::kNoHead;
  };
  if (reference.words.empty() || std::ranges::any_of(reference.words, has_arc)) return;
  throw InputError("{}:{}: {} needs a reference with {}, but this file has none",
                   reference.file.string(), reference.words[0].line,
                   names_of(score).at(static_cast<size_t>(score)),
                   is_enhanced(score) ? "enhanced arcs in DEPS" : "heads");
}

std::string_view unit_of(TreebankScore score) {
  if (score == TreebankScore::tokens) return "token";
  if (score == TreebankScore::sentences) return "sentence";
  if (is_enhanced(score)) return "arc";
  return score >= TreebankScore::clas ? "content word" : "word";
}

Score treebank_score(const Matches& matches, TreebankScore score) {
  const auto index = static_cast<size_t>(score);
  const std::string counts =
      matches.in_output == matches.in_reference
          ? fmt::format("{} / {}", matches.correct, count_of(matches.in_output, unit_of(score)))
          : matches.describe();
  return {.metric = names_of(score).at(index),
          .value = matches.f1(),
          .text = fmt::format("{}: {:.2f}% ({})", kTreebankTitles.at(index), 100 * matches.f1(),
                              counts)};
}

}  // namespace

WordJudgements judge_words(const TreebankEvaluator::Args& args, const FlatTreebank& output,
                           const FlatTreebank& reference, std::vector<int64_t> partners) {
  return TreebankComparison(args, output, reference, std::move(partners)).judge();
}

Measurement TreebankEvaluator::measure_documents(const Document& output,
                                                 const Document& reference) const {
  const bool with_graphs = is_enhanced(args_.score);
  const FlatTreebank gold = flatten_treebank(reference, with_graphs);
  if (args_.score >= TreebankScore::uas) expect_arcs(gold, args_.score);
  const FlatTreebank found = flatten_treebank(output, with_graphs);
  Measurement measured =
      measure_sum(TreebankComparison(args_, found, gold, align_treebanks(found, gold)).count(), {},
                  [this](const Matches& sum) { return treebank_score(sum, args_.score); });
  const auto counts = [&](const auto& word) { return is_annotated(args_.score, word); };
  if (!gold.words.empty() && std::ranges::none_of(gold.words, counts)) {
    measured.score.text = fmt::format("{}: not annotated in the reference",
                                      kTreebankTitles.at(static_cast<size_t>(args_.score)));
  }
  return measured;
}

TreebankEvaluator::Subject TreebankEvaluator::subject(
    const Document& reference, std::span<const std::string> /*columns*/) const {
  using enum TreebankScore;
  // A score of several columns passes over those that the reference lacks.
  const auto with_annotated = [&](Subject subject, std::initializer_list<TreebankScore> parts) {
    const FlatTreebank gold = flatten_treebank(reference);
    for (const TreebankScore part : parts) {
      if (std::ranges::none_of(gold.words, std::bind_front(is_annotated, part))) continue;
      subject.columns.emplace_back(part == lemmas ? "lemma"
                                                  : names_of(part).at(static_cast<size_t>(part)));
    }
    return subject;
  };
  switch (args_.score) {
    case upos:
      return {{"upos"}};
    case xpos:
      return {{"xpos"}};
    case feats:
    case ufeats:
      return {{"feats"}};
    case alltags:
      return with_annotated({}, {upos, xpos, feats});
    case lemmas:
      return {{"lemma"}};
    case uas:
      return {{"head"}};
    case las:
    case clas:
      return {{"head", "deprel"}};
    case elas:
    case eulas:
      return {{"deps"}};
    case mlas:
      return with_annotated({{"head", "deprel"}}, {upos, feats});
    case blex:
      return with_annotated({{"head", "deprel"}}, {lemmas});
    default:
      return {.division = true};
  }
}

}  // namespace xtrain
