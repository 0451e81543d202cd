#include "xtrain/reports/run_page/tree_drawing.h"

#include <algorithm>
#include <numeric>

#include "xtrain/formats/conllu.h"
#include "xtrain/reports/run_page/labels.h"

namespace xtrain {
namespace {

constexpr int kLevelHeight = 24;  // In pixels, as are all lengths here.

// LAS leaves out subtypes too.
std::string_view main_relation(std::string_view relation) {
  return relation.substr(0, relation.find(':'));
}

// Each arc lies one level above the highest shorter arc that it overlaps. Roots have level 0.
std::vector<int> arc_levels(std::span<const DrawnWord> words) {
  std::vector<int> order(words.size()), levels(words.size()), height_after(words.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](int word) { return std::abs(words[word].head - 1 - word); });
  for (const int word : order) {
    if (words[word].head <= 0) continue;
    const auto [left, right] = std::minmax({word, words[word].head - 1});
    const auto gaps = std::span(height_after).subspan(left, right - left);
    levels[word] = std::ranges::max(gaps) + 1;
    std::ranges::fill(gaps, levels[word]);
  }
  return levels;
}

PageData arc_to(size_t index, const DrawnWord& word, const WordRow& row, int level, int floor) {
  const int to = row.centres[index];
  PageData arc{{"to", to},
               {"is_root", word.head == 0},
               {"relation", shortened(word.relation, kLongestLabel)},
               {"fault", nullptr}};
  if (!word.arc_fault.empty())
    arc["fault"] = {{"kind", word.has_right_head ? "label" : "head"}, {"text", word.arc_fault}};
  if (word.head == 0) return arc;
  const int side = to > row.centres[word.head - 1] ? 1 : -1;
  // Higher arcs leave nearer to the middle of their head, so that they cross no lower ones.
  const int from = row.centres[word.head - 1] + side * std::max(3, 13 - 2 * level);
  arc.update({{"from", from},
              {"side", side},
              {"middle", (from + to) / 2},
              {"top", floor - level * kLevelHeight}});
  return arc;
}

std::vector<DrawnWord> drawn_words(const Sentence& sentence) {
  const std::vector<int32_t> heads = heads_of(sentence);
  std::vector<DrawnWord> words;
  for (size_t i = 0; i < sentence.size(); ++i) {
    words.push_back({sentence.get(i, "form"), sentence.get(i, "upos"), sentence.get(i, "deprel"),
                     heads.empty() ? DrawnWord::kNoArc : heads[i]});
  }
  return words;
}

void mark_faults(DrawnWord& word, const DrawnWord& gold, std::span<const DrawnWord> gold_words) {
  if (word.tag != kNoValue && gold.tag != kNoValue && word.tag != gold.tag)
    word.tag_fault = "gold: " + shortened(gold.tag, kLongestLabel);
  if (gold.head == DrawnWord::kNoArc) return;
  word.has_right_head = word.head == gold.head;
  if (word.has_right_head && main_relation(word.relation) == main_relation(gold.relation)) return;
  const auto head = gold.head > 0 ? std::optional(gold_words[gold.head - 1].form) : std::nullopt;
  word.arc_fault = "gold: " + describe_arc(gold.relation, head);
}

}  // namespace

WordRow::WordRow(std::span<const DrawnWord> words) {
  std::string text;
  for (const DrawnWord& word : words) {
    const int own = 22 + std::max({width_of_label(word.form, 8), width_of_label(word.tag, 7),
                                   width_of_label(word.relation, 7) + 8});
    centres.push_back(width + own / 2);
    width += own;
    text += word.form;
  }
  direction = direction_of(text);
  if (direction == "ltr") return;
  for (int& centre : centres) centre = width - centre;
}

PageData WordRow::layout(std::span<const DrawnWord> words, int floor) const {
  PageData shown = PageData::array();
  for (size_t i = 0; i < words.size(); ++i) {
    const DrawnWord& word = words[i];
    const bool hides_tag = word.tag == kNoValue && word.tag_fault.empty();
    shown.push_back({{"x", centres[i]},
                     {"form", shortened(word.form, kLongestLabel)},
                     {"tag", hides_tag ? "" : shortened(word.tag, kLongestLabel)},
                     {"form_fault", word.form_fault},
                     {"tag_fault", word.tag_fault}});
  }
  return {
      {"width", width}, {"floor", floor}, {"direction", direction}, {"words", std::move(shown)}};
}

PageData lay_out_tree(std::span<const DrawnWord> words) {
  const WordRow row(words);
  const std::vector<int> levels = arc_levels(words);
  const auto has_arc = [](const DrawnWord& word) { return word.head != DrawnWord::kNoArc; };
  const int floor =
      std::ranges::any_of(words, has_arc) ? (std::ranges::max(levels) + 1) * kLevelHeight + 10 : 0;
  PageData tree = row.layout(words, floor);
  PageData& arcs = tree["arcs"] = PageData::array();
  for (size_t i = 0; i < words.size(); ++i) {
    if (has_arc(words[i])) arcs.push_back(arc_to(i, words[i], row, levels[i], floor));
  }
  return tree;
}

std::string describe_arc(std::string_view relation, std::optional<std::string_view> head) {
  return fmt::format("{} of {}", shortened(relation, kLongestLabel),
                     head ? shortened(*head, kLongestLabel) : "the sentence");
}

PageData lay_out_tree(const Sentence& sentence, const Sentence* gold) {
  std::vector<DrawnWord> words = drawn_words(sentence);
  if (gold != nullptr) {
    const std::vector<DrawnWord> gold_words = drawn_words(*gold);
    for (size_t i = 0; i < words.size(); ++i) mark_faults(words[i], gold_words[i], gold_words);
  }
  return lay_out_tree(words);
}

}  // namespace xtrain
