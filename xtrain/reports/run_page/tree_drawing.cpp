#include "xtrain/reports/run_page/tree_drawing.h"

#include <algorithm>
#include <numeric>

#include "xtrain/formats/conllu.h"
#include "xtrain/reports/run_page/labels.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

constexpr size_t kLongestLabel = 24;  // In characters.
constexpr int kLevelHeight = 24;      // In pixels, as are all lengths here.

// A guess, since only the browser knows the font. East Asian characters are twice as wide.
int width_of_text(std::string_view text, int per_character) {
  int width = 0;
  for (const char32_t character : to_characters(text).substr(0, kLongestLabel)) {
    width += character >= 0x2E80 ? 2 * per_character : per_character;
  }
  return width;
}

std::string label_in(const Sentence& sentence, size_t word, std::string_view column) {
  return shortened(sentence.get(word, column), kLongestLabel);
}

// LAS leaves out subtypes too.
std::string_view main_relation(const Sentence& sentence, size_t word) {
  const std::string_view relation = sentence.get(word, "deprel");
  return relation.substr(0, relation.find(':'));
}

// Each arc lies one level above the highest shorter arc that it overlaps. Roots have level 0.
std::vector<int> arc_levels(const std::vector<int32_t>& heads) {
  std::vector<int> words(heads.size()), levels(heads.size()), height_after(heads.size());
  std::iota(words.begin(), words.end(), 0);
  std::ranges::stable_sort(words, {}, [&](int word) { return std::abs(heads[word] - 1 - word); });
  for (const int word : words) {
    if (heads[word] == 0) continue;
    const auto [left, right] = std::minmax({word, heads[word] - 1});
    const auto gaps = std::span(height_after).subspan(left, right - left);
    levels[word] = std::ranges::max(gaps) + 1;
    std::ranges::fill(gaps, levels[word]);
  }
  return levels;
}

class TreeDrawing {
 public:
  TreeDrawing(const Sentence& sentence, const Sentence* gold)
      : sentence_(sentence),
        gold_(gold),
        heads_(heads_of(sentence)),
        gold_heads_(gold != nullptr ? heads_of(*gold) : std::vector<int32_t>()),
        levels_(arc_levels(heads_)),
        floor_(levels_.empty() ? 0 : (std::ranges::max(levels_) + 1) * kLevelHeight + 10) {
    for (size_t i = 0; i < sentence.size(); ++i) {
      const int width = 22 + std::max({width_of_text(sentence.get(i, "form"), 8),
                                       width_of_text(sentence.get(i, "upos"), 7),
                                       width_of_text(sentence.get(i, "deprel"), 7) + 8});
      centres_.push_back(width_ + width / 2);
      width_ += width;
    }
  }

  PageData layout() const {
    PageData arcs = PageData::array(), words = PageData::array();
    for (size_t i = 0; i < heads_.size(); ++i) arcs.push_back(arc_to(i));
    for (size_t i = 0; i < sentence_.size(); ++i) words.push_back(word_at(i));
    return {{"width", width_},
            {"floor", floor_},
            {"arcs", std::move(arcs)},
            {"words", std::move(words)}};
  }

 private:
  PageData word_at(size_t word) const {
    const std::string_view tag = sentence_.get(word, "upos");
    const std::string_view gold_tag = gold_ != nullptr ? gold_->get(word, "upos") : kNoValue;
    return {{"x", centres_[word]},
            {"form", label_in(sentence_, word, "form")},
            {"tag", tag == kNoValue ? "" : shortened(tag, kLongestLabel)},
            {"gold_tag", shortened(gold_tag, kLongestLabel)},
            {"is_wrong", tag != kNoValue && gold_tag != kNoValue && tag != gold_tag}};
  }

  // How a word's arc differs from the gold one. Null if it is right, or there is no gold tree.
  PageData fault_of(size_t word) const {
    if (gold_heads_.empty()) return nullptr;
    const int32_t head = gold_heads_[word];
    const bool same_head = head == heads_[word];
    if (same_head && main_relation(*gold_, word) == main_relation(sentence_, word)) return nullptr;
    return {{"kind", same_head ? "label" : "head"},
            {"gold_relation", label_in(*gold_, word, "deprel")},
            {"gold_head", head == 0 ? "the sentence" : label_in(*gold_, head - 1, "form")}};
  }

  PageData arc_to(size_t word) const {
    const int to = centres_[word];
    PageData arc{{"to", to},
                 {"is_root", heads_[word] == 0},
                 {"relation", label_in(sentence_, word, "deprel")},
                 {"fault", fault_of(word)}};
    if (heads_[word] == 0) return arc;
    const int side = to > centres_[heads_[word] - 1] ? 1 : -1;
    // Higher arcs leave nearer to the middle of their head, so that they cross no lower ones.
    const int from = centres_[heads_[word] - 1] + side * std::max(3, 13 - 2 * levels_[word]);
    arc.update({{"from", from},
                {"side", side},
                {"middle", (from + to) / 2},
                {"top", floor_ - levels_[word] * kLevelHeight}});
    return arc;
  }

  const Sentence& sentence_;
  const Sentence* gold_;
  std::vector<int32_t> heads_;
  std::vector<int32_t> gold_heads_;
  std::vector<int> levels_;
  int floor_;  // Where the arcs end.
  std::vector<int> centres_;
  int width_ = 0;
};

}  // namespace

PageData lay_out_tree(const Sentence& sentence, const Sentence* gold) {
  return TreeDrawing(sentence, gold).layout();
}

}  // namespace xtrain
