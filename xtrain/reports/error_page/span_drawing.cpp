#include "xtrain/reports/error_page/span_drawing.h"

#include <algorithm>
#include <numeric>

#include "xtrain/formats/sentence.h"
#include "xtrain/reports/run_page/labels.h"
#include "xtrain/reports/run_page/tree_drawing.h"

namespace xtrain {
namespace {

constexpr int kPhraseHeight = 28;  // In pixels.

// Each span's label, the class that colours it, and what is wrong with it.
PageData marked_spans(const JudgedSentence& sentence, const JudgedSentence& other,
                      std::string_view other_name) {
  const std::vector<const JudgedSpan*> rivals = rivals_of(sentence, other);
  PageData marks = PageData::array();
  for (size_t i = 0; i < rivals.size(); ++i) {
    const JudgedSpan& span = sentence.spans[i];
    PageData& mark = marks.emplace_back(
        PageData{{"label", shortened(span.label, kLongestLabel)},
                 {"class", span.judgement == Judgement::right ? "right" : "left-out"},
                 {"fault", ""}});
    if (span.judgement != Judgement::wrong) continue;
    mark["class"] = rivals[i] != nullptr ? "wrong-label" : "wrong-span";
    mark["fault"] = fmt::format(
        "{}: {}", other_name,
        rivals[i] != nullptr ? shortened(rivals[i]->label, kLongestLabel) : "no such span");
  }
  return marks;
}

std::vector<DrawnWord> leaves_of(const JudgedSentence& tree, const JudgedSentence& other,
                                 std::string_view other_name) {
  std::vector<DrawnWord> leaves;
  for (size_t i = 0; i < tree.words.size(); ++i) {
    const JudgedWord& word = tree.words[i];
    DrawnWord& leaf = leaves.emplace_back(DrawnWord{word.form, word.tag, ""});
    if (word.judgement == Judgement::wrong && !other.words.empty())
      leaf.tag_fault =
          fmt::format("{}: {}", other_name, shortened(other.words[i].tag, kLongestLabel));
  }
  // The label of a phrase of one word stands above it, and needs the room of a relation.
  for (const JudgedSpan& span : tree.spans) {
    std::string_view& widest = leaves[span.begin].relation;
    if (span.end == span.begin + 1 && span.label.size() > widest.size()) widest = span.label;
  }
  return leaves;
}

}  // namespace

std::vector<const JudgedSpan*> rivals_of(const JudgedSentence& sentence,
                                         const JudgedSentence& other) {
  std::multimap<std::pair<size_t, size_t>, const JudgedSpan*> wrong;
  for (const JudgedSpan& span : other.spans) {
    if (span.judgement == Judgement::wrong)
      wrong.emplace(std::pair(span.key.begin, span.key.end), &span);
  }
  std::vector<const JudgedSpan*> rivals(sentence.spans.size());
  for (size_t i = 0; i < rivals.size(); ++i) {
    const JudgedSpan& span = sentence.spans[i];
    if (span.judgement != Judgement::wrong) continue;
    const auto rival = wrong.extract({span.key.begin, span.key.end});
    if (!rival.empty()) rivals[i] = rival.mapped();
  }
  return rivals;
}

PageData lay_out_phrases(const JudgedSentence& sentence, const JudgedSentence& other,
                         std::string_view other_name) {
  const std::vector<DrawnWord> leaves = leaves_of(sentence, other, other_name);
  const WordRow row(leaves);
  // The highest node so far that begins at each word. Backwards, children come before parents.
  struct Top {
    int x;
    int level;
    size_t end;
  };
  std::vector<Top> tops;
  for (size_t i = 0; i < leaves.size(); ++i) tops.push_back({row.centres[i], 0, i + 1});
  PageData phrases = marked_spans(sentence, other, other_name);
  int highest = 0;
  for (size_t i = phrases.size(); i-- > 0;) {
    const JudgedSpan& span = sentence.spans[i];
    PageData children = PageData::array();
    int level = 0, last_x = 0;
    for (size_t word = span.begin; word < span.end; word = tops[word].end) {
      children.push_back({{"x", tops[word].x}, {"rise", tops[word].level * kPhraseHeight}});
      level = std::max(level, tops[word].level + 1);
      last_x = tops[word].x;
    }
    const int first_x = tops[span.begin].x;
    tops[span.begin] = {(first_x + last_x) / 2, level, span.end};
    phrases[i].update({{"x", tops[span.begin].x},
                       {"rise", level * kPhraseHeight},
                       {"first_x", first_x},
                       {"last_x", last_x},
                       {"children", std::move(children)}});
    highest = std::max(highest, level);
  }
  PageData tree = row.layout(leaves, highest * kPhraseHeight + 2);
  tree["phrases"] = std::move(phrases);
  return tree;
}

PageData lay_out_entities(const JudgedSentence& sentence, const JudgedSentence& other,
                          std::string_view other_name) {
  PageData words = PageData::array();
  std::string text;
  for (const JudgedWord& word : sentence.words) {
    words.push_back({{"form", word.form.empty() ? "_" : shortened(word.form, kLongestName)},
                     {"class", "outside"},
                     {"opens", PageData::array()},
                     {"closes", PageData::array()}});
    text += word.form;
  }
  const PageData marks = marked_spans(sentence, other, other_name);
  std::vector<size_t> order(marks.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t i) {
    return sentence.spans[i].end - sentence.spans[i].begin;
  });
  // Longer spans open first and close last. A word takes the colour of its innermost span.
  for (const size_t i : order) {
    const JudgedSpan& span = sentence.spans[i];
    words[span.begin]["opens"].push_back(marks[i]);
    PageData& closes = words[span.end - 1]["closes"];
    closes.insert(closes.begin(), marks[i]);
    for (size_t word = span.begin; word < span.end; ++word)
      words[word]["class"] = marks[i]["class"];
  }
  return {{"direction", direction_of(text)}, {"words", std::move(words)}};
}

}  // namespace xtrain
