#include "xtrain/metrics/bracket_f1.h"

#include <algorithm>
#include "xtrain/base/strings.h"
#include "xtrain/formats/brackets.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

std::vector<JudgedSentence> read_bracketed_trees(const Document& document) {
  std::vector<JudgedSentence> trees;
  LineSource source = document.source();
  for (Record record; read_tree(source, record);) {
    const Sentence tree =
        at_record(document.file, record.line, [&] { return parse_tree(record.text); });
    JudgedSentence& own = trees.emplace_back(JudgedSentence{record.line});
    for (size_t i = 0; i < tree.size(); ++i)
      own.words.push_back({to_composed(tree.get(i, "form")), to_composed(tree.get(i, "xpos"))});
    for (const Span& phrase : constituents(tree))
      own.spans.push_back({phrase.begin, phrase.end, to_composed(phrase.type), {}});
  }
  return trees;
}

bool is_listed(std::string_view name, std::span<const std::string> names) {
  return std::ranges::any_of(names,
                             [&](const std::string& one) { return to_composed(one) == name; });
}

// EVALB never compares deleted words, so a parser may spell quotation marks in its own way.
void expect_same_leaves(const Path& output, const Path& reference, const JudgedPair& pair,
                        std::span<const std::string> deleted_tags) {
  const auto& [found, wanted] = pair;
  if (found.words.empty()) return;
  const auto agree = [&](const JudgedWord& word, const JudgedWord& gold) {
    return word.form == gold.form ||
           (is_listed(word.tag, deleted_tags) && is_listed(gold.tag, deleted_tags));
  };
  const auto [ours, theirs] = std::ranges::mismatch(found.words, wanted.words, agree);
  if (ours == found.words.end() && theirs == wanted.words.end()) return;
  const auto quoted = [](auto word, const JudgedSentence& tree) {
    return word == tree.words.end() ? std::string("nothing") : fmt::format("'{}'", word->form);
  };
  throw InputError(
      "the tree at {}:{} has {} as word {}, where that at {}:{} has {}; the two files must have "
      "the same words",
      output.string(), found.line, quoted(ours, found), ours - found.words.begin() + 1,
      reference.string(), wanted.line, quoted(theirs, wanted));
}

// Gives, for each place between words, how many words before it are kept. The reference says what
// is deleted, so that a tagger's mistakes cannot make the two trees differ in length.
std::vector<size_t> judge_leaves(JudgedPair& pair, std::span<const std::string> deleted_tags) {
  std::vector<size_t> kept{0};
  for (size_t i = 0; i < pair.reference.words.size(); ++i) {
    JudgedWord& gold = pair.reference.words[i];
    const bool is_kept = !is_listed(gold.tag, deleted_tags);
    kept.push_back(kept.back() + (is_kept ? 1 : 0));
    if (!is_kept || gold.tag == kNoValue) continue;
    gold.judgement = Judgement::wrong;
    if (pair.output.words.empty()) continue;
    JudgedWord& word = pair.output.words[i];
    word.judgement = gold.judgement = word.tag == gold.tag ? Judgement::right : Judgement::wrong;
  }
  return kept;
}

// EVALB has one list for tags and labels, so a phrase that is labelled like a deleted tag goes too.
void set_phrase_keys(JudgedSentence& tree, std::span<const size_t> kept,
                     const BracketEvaluator::Args& args) {
  for (JudgedSpan& phrase : tree.spans) {
    const std::string_view label = without_function_tags(phrase.label);
    phrase.key = {kept[phrase.begin], kept[phrase.end], ""};
    if (args.labelled) phrase.key.type = label == "PRT" ? "ADVP" : label;
    if (phrase.key.begin == phrase.key.end || is_listed(label, args.deleted_labels) ||
        is_listed(label, args.deleted_tags)) {
      phrase.judgement = Judgement::left_out;
    }
  }
}

struct BracketCounts {
  Matches phrases{};
  Matches trees{};  // Those in which every phrase is right.
  Matches tags{};
  size_t unparsed = 0;

  void operator+=(const BracketCounts& other) {
    phrases += other.phrases;
    trees += other.trees;
    tags += other.tags;
    unparsed += other.unparsed;
  }
};

BracketCounts count_brackets(const JudgedPair& pair, std::span<const std::string> deleted_tags) {
  BracketCounts counts;
  const auto is_deleted = [&](const JudgedWord& word) { return is_listed(word.tag, deleted_tags); };
  if (std::ranges::all_of(pair.reference.words, is_deleted)) return counts;
  for (const auto& entry : pair.matches_by_type()) counts.phrases += entry.second;
  for (const JudgedWord& word : pair.reference.words) {
    if (word.judgement != Judgement::left_out) ++counts.tags.in_reference;
    if (word.judgement == Judgement::right) ++counts.tags.correct;
  }
  const auto [correct, in_output, in_reference] = counts.phrases;
  counts.unparsed = pair.output.words.empty() ? 1 : 0;
  counts.trees.in_reference = 1;
  if (counts.unparsed == 0 && correct == in_output && correct == in_reference)
    counts.trees.correct = 1;
  return counts;
}

Score bracket_score(const BracketCounts& counts, bool labelled) {
  std::string details = fmt::format("{}, exact match {:.2f}%", counts.phrases.describe(),
                                    100 * counts.trees.recall());
  if (counts.tags.in_reference > 0)
    details += fmt::format(", tags {:.2f}%", 100 * counts.tags.recall());
  if (counts.unparsed > 0)
    details += fmt::format(", {} not parsed", count_of(counts.unparsed, "sentence"));
  return {.metric = labelled ? "brackets" : "brackets_unlabelled",
          .value = counts.phrases.f1(),
          .text = fmt::format("{} F1: {:.2f}% ({})", labelled ? "Bracket" : "Unlabelled bracket",
                              100 * counts.phrases.f1(), details)};
}

}  // namespace

std::vector<JudgedPair> BracketEvaluator::judge(const Document& output,
                                                const Document& reference) const {
  std::vector<JudgedSentence> wanted = read_bracketed_trees(reference);
  std::vector<JudgedSentence> found = read_bracketed_trees(output);
  const auto is_flat = [](const JudgedSentence& tree) {
    return std::ranges::all_of(tree.spans, &std::string::empty, &JudgedSpan::label);
  };
  if (!wanted.empty() && std::ranges::all_of(wanted, is_flat)) {
    throw InputError("{}:{}: brackets needs a reference with phrases, but this file has none",
                     reference.file.string(), wanted[0].line);
  }
  std::vector<JudgedPair> pairs;
  for (size_t i = 0; i < std::min(found.size(), wanted.size()); ++i) {
    JudgedPair& pair = pairs.emplace_back(JudgedPair{std::move(found[i]), std::move(wanted[i])});
    expect_same_leaves(output.file, reference.file, pair, args_.deleted_tags);
    const std::vector<size_t> kept = judge_leaves(pair, args_.deleted_tags);
    set_phrase_keys(pair.output, kept, args_);
    set_phrase_keys(pair.reference, kept, args_);
    pair.match_spans();
  }
  if (found.size() == wanted.size()) return pairs;
  const bool extra = found.size() > wanted.size();
  throw InputError("{} has {} but {} has {}; the first without a partner is at {}:{}",
                   output.file.string(), count_of(found.size(), "tree"), reference.file.string(),
                   wanted.size(), (extra ? output : reference).file.string(),
                   (extra ? found : wanted)[pairs.size()].line);
}

Measurement BracketEvaluator::measure_documents(const Document& output,
                                                const Document& reference) const {
  std::vector<BracketCounts> by_sentence;
  for (const JudgedPair& pair : judge(output, reference))
    by_sentence.push_back(count_brackets(pair, args_.deleted_tags));
  return measure_sum(std::move(by_sentence), {}, [this](const BracketCounts& sum) {
    return bracket_score(sum, args_.labelled);
  });
}

}  // namespace xtrain
