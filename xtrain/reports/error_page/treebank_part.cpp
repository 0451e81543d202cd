#include <algorithm>
#include <ranges>

#include "xtrain/formats/sentence.h"
#include "xtrain/metrics/treebank_alignment.h"
#include "xtrain/reports/error_page/parts.h"
#include "xtrain/reports/error_page/tables.h"
#include "xtrain/reports/run_page/labels.h"
#include "xtrain/reports/run_page/tree_drawing.h"

namespace xtrain {
namespace {

using TagField = std::string FlatTreebank::Word::*;

// One of the two files, with how each of its words fares.
struct JudgedTreebank {
  std::string_view name;
  FlatTreebank treebank;
  std::vector<int64_t> partners{};  // In the other file.
  std::vector<Judgement> heads{}, arcs{}, tags{};

  size_t sentence_of(size_t word) const {
    const auto& entries = treebank.entries;
    const auto next = std::ranges::upper_bound(entries, word, {}, &FlatTreebank::Entry::first_word);
    return next - entries.begin() - 1;
  }
  bool has_error(size_t word) const {
    return partners[word] == kUnaligned || arcs[word] == Judgement::wrong ||
           tags[word] == Judgement::wrong;
  }
};

class TreebankErrors {
 public:
  TreebankErrors(const Document& output, const Document& reference,
                 const TreebankEvaluator::Args& settings)
      : settings_(settings),
        found_{"output", flatten_treebank(output)},
        gold_{"reference", flatten_treebank(reference)} {
    found_.partners = align_treebanks(found_.treebank, gold_.treebank);
    gold_.partners.assign(gold_.treebank.words.size(), kUnaligned);
    for (int64_t i = 0; i < std::ssize(found_.partners); ++i) {
      if (found_.partners[i] != kUnaligned) gold_.partners[found_.partners[i]] = i;
    }
    has_arcs_ = both_have([](const Word& word) { return word.head != FlatTreebank::kNoHead; });
    has_labels_ = has_arcs_ && both_fill(&Word::deprel);
    if (!both_fill(&Word::upos) && both_fill(&Word::xpos)) tag_ = &Word::xpos;
    judge(uas, has_arcs_, &JudgedTreebank::heads);
    judge(has_labels_ ? las : uas, has_arcs_, &JudgedTreebank::arcs);
    judge(tag_ == &Word::upos ? upos : xpos, both_fill(tag_), &JudgedTreebank::tags);
  }

  PageData part() const {
    std::vector<size_t> errors(gold_.treebank.entries.size());
    for (size_t i = 0; i < gold_.treebank.words.size(); ++i)
      errors[gold_.sentence_of(i)] += gold_.has_error(i) ? 1 : 0;
    return {{"kind", "arcs"},
            {"title", has_arcs_ ? "Dependencies" : "Words and tags"},
            {"note", note()},
            {"tables", tables()},
            {"confusions", confusions()},
            {"worst", worst_sentences(errors, [&](size_t i) { return sample(i); })}};
  }

 private:
  using Word = FlatTreebank::Word;
  using Judgements = std::vector<Judgement> JudgedTreebank::*;
  using enum TreebankScore;

  // A column that either file lacks was not predicted, or cannot be checked.
  bool both_have(const std::function<bool(const Word&)>& has) const {
    return std::ranges::any_of(found_.treebank.words, has) &&
           std::ranges::any_of(gold_.treebank.words, has);
  }
  bool both_fill(TagField field) const {
    return both_have([&](const Word& word) { return word.*field != kNoValue; });
  }

  void judge(TreebankScore score, bool applies, Judgements into) {
    WordJudgements all = judge_words({score, settings_.subtypes, settings_.punctuation},
                                     found_.treebank, gold_.treebank, found_.partners);
    found_.*into = std::move(all.output);
    gold_.*into = std::move(all.reference);
    if (applies) return;
    std::ranges::fill(found_.*into, Judgement::left_out);
    std::ranges::fill(gold_.*into, Judgement::left_out);
  }

  std::string_view relation_of(const Word& word) const {
    return settings_.subtypes ? word.deprel : word.relation();
  }

  std::string note() const {
    std::string text;
    if (has_arcs_) {
      text = fmt::format("An arc is right if it has the right head{}.{} ",
                         !has_labels_         ? ""
                         : settings_.subtypes ? " and relation"
                                              : " and relation, whatever the subtype",
                         settings_.punctuation ? "" : " Punctuation is left out.");
    }
    const auto unaligned = std::ranges::count(gold_.partners, kUnaligned);
    if (unaligned == 0) return text;
    return text + fmt::format(
                      "The output divides the text differently, and lacks {} of the {} "
                      "words of the reference.",
                      unaligned, gold_.partners.size());
  }

  // A word of either file counts for the sentence of the reference in which it lies.
  ErrorBreakdown breakdown(Judgements judgements, bool of_arcs) const {
    const auto item = [&](const JudgedTreebank& side, int64_t i) -> ErrorBreakdown::Item {
      const Word& word = side.treebank.words[i];
      return {of_arcs ? relation_of(word) : word.*tag_,
              word.head < 0 ? 0 : static_cast<size_t>(std::abs(word.head - i)),
              gold_.treebank.entries[gold_.treebank.sentence_at(word.extent)].word_count,
              (side.*judgements)[i]};
    };
    ErrorBreakdown counts;
    for (int64_t i = 0; i < std::ssize(gold_.partners); ++i) counts.add_reference(item(gold_, i));
    for (int64_t i = 0; i < std::ssize(found_.partners); ++i) counts.add_output(item(found_, i));
    return counts;
  }

  PageData tables() const {
    PageData all = PageData::array();
    if (has_arcs_) {
      const ErrorBreakdown arcs = breakdown(&JudgedTreebank::arcs, true);
      if (has_labels_) all.push_back(arcs.by_label("Relation"));
      all.push_back(arcs.by_length("Arc length"));
      all.push_back(arcs.by_sentence_length());
    }
    if (both_fill(tag_)) {
      const ErrorBreakdown tags = breakdown(&JudgedTreebank::tags, false);
      all.push_back(tags.by_label(tag_ == &Word::upos ? "UPOS" : "XPOS"));
      if (!has_arcs_) all.push_back(tags.by_sentence_length());
    }
    return all;
  }

  PageData confusions() const {
    LabelConfusions relations, universal_tags, own_tags;
    for (size_t i = 0; i < gold_.partners.size(); ++i) {
      if (gold_.partners[i] == kUnaligned) continue;
      const Word& gold = gold_.treebank.words[i];
      const Word& word = found_.treebank.words[gold_.partners[i]];
      const auto compare = [&](LabelConfusions& into, std::string_view wanted,
                               std::string_view given) {
        if (wanted != given && wanted != kNoValue) into.add(wanted, given, gold.line);
      };
      if (gold_.arcs[i] == Judgement::wrong)
        compare(relations, relation_of(gold), relation_of(word));
      compare(universal_tags, gold.upos, word.upos);
      compare(own_tags, gold.xpos, word.xpos);
    }
    PageData all = PageData::array();
    if (has_labels_) relations.append_to(all, "Relations");
    if (both_fill(&Word::upos)) universal_tags.append_to(all, "UPOS");
    if (both_fill(&Word::xpos)) own_tags.append_to(all, "XPOS");
    return all;
  }

  // A sentence of the reference, and each of the output that has some of its text.
  PageData sample(size_t sentence) const {
    PageData views = PageData::array({view(gold_, found_, sentence)});
    const auto [begin, end] = gold_.treebank.sentences[sentence];
    const std::vector<FlatTreebank::Extent>& own = found_.treebank.sentences;
    auto next = std::ranges::upper_bound(own, begin, {}, &FlatTreebank::Extent::end);
    for (; next != own.end() && next->begin < end; ++next)
      views.push_back(view(found_, gold_, next - own.begin()));
    return {{"id", shortened(gold_.treebank.entries[sentence].id, kLongestName)},
            {"views", std::move(views)}};
  }

  PageData view(const JudgedTreebank& side, const JudgedTreebank& other, size_t sentence) const {
    const auto& [first, count, id] = side.treebank.entries[sentence];
    PageData shown{{"name", side.name}, {"line", side.treebank.words[first].line}};
    if (count > kLargestDrawing) return shown;
    std::vector<DrawnWord> words;
    for (size_t i = first; i < first + count; ++i) {
      const Word& word = side.treebank.words[i];
      DrawnWord& drawn = words.emplace_back(DrawnWord{word.spelling, word.*tag_, ""});
      if (has_arcs_ && word.head != FlatTreebank::kNoHead) {
        drawn.relation = word.deprel;
        drawn.head = word.head < 0 ? 0 : static_cast<int32_t>(word.head - first) + 1;
      }
      mark(drawn, i, side, other);
    }
    shown["drawing"] = lay_out_tree(words);
    return shown;
  }

  void mark(DrawnWord& drawn, size_t i, const JudgedTreebank& side,
            const JudgedTreebank& other) const {
    drawn.has_right_head = side.heads[i] != Judgement::wrong;
    if (side.partners[i] == kUnaligned) {
      drawn.form_fault = fmt::format("{}: no such word", other.name);
      if (side.arcs[i] == Judgement::wrong) drawn.arc_fault = drawn.form_fault;
      return;
    }
    const Word& partner = other.treebank.words[side.partners[i]];
    if (side.tags[i] == Judgement::wrong)
      drawn.tag_fault = fmt::format("{}: {}", other.name, shortened(partner.*tag_, kLongestLabel));
    if (side.arcs[i] != Judgement::wrong) return;
    std::optional<std::string_view> head;
    if (partner.head >= 0) head = other.treebank.words[partner.head].spelling;
    drawn.arc_fault = fmt::format(
        "{}: {}", other.name,
        partner.head == FlatTreebank::kNoHead ? "no head" : describe_arc(partner.deprel, head));
  }

  TreebankEvaluator::Args settings_;
  JudgedTreebank found_;
  JudgedTreebank gold_;
  bool has_arcs_ = false;
  bool has_labels_ = false;
  TagField tag_ = &Word::upos;  // The one that is drawn.
};

}  // namespace

PageData treebank_part(const Document& output, const Document& reference,
                       const TreebankEvaluator::Args& settings) {
  return TreebankErrors(output, reference, settings).part();
}

}  // namespace xtrain
