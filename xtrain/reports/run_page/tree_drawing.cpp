#include "xtrain/reports/run_page/tree_drawing.h"

#include <algorithm>
#include <numeric>

#include "xtrain/formats/conllu.h"
#include "xtrain/reports/run_page/markup.h"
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

  std::string svg() const {
    std::string parts;
    for (size_t i = 0; i < heads_.size(); ++i) parts += arc_to(i);
    for (size_t i = 0; i < sentence_.size(); ++i) parts += word_at(i);
    return fmt::format("<svg class=\"tree\" width=\"{}\" height=\"{}\">\n{}</svg>\n", width_,
                       floor_ + 42, parts);
  }

 private:
  std::string word_at(size_t word) const {
    const std::string_view tag = sentence_.get(word, "upos");
    const std::string_view gold_tag = gold_ != nullptr ? gold_->get(word, "upos") : kNoValue;
    const bool wrong = tag != kNoValue && gold_tag != kNoValue && tag != gold_tag;
    return fmt::format(
        "<text class=\"word\" x=\"{0}\" y=\"{1}\">{2}</text>"
        "<text class=\"tag{3}\" x=\"{0}\" y=\"{4}\">{5}{6}</text>\n",
        centres_[word], floor_ + 18, escape_briefly(sentence_.get(word, "form"), kLongestLabel),
        wrong ? " wrong-tag" : "", floor_ + 35,
        tag == kNoValue ? "" : escape_briefly(tag, kLongestLabel),
        wrong ? fmt::format("<title>gold: {}</title>", escape_briefly(gold_tag, kLongestLabel))
              : "");
  }

  std::string_view fault_of(size_t word) const {
    if (gold_heads_.empty()) return "";
    if (gold_heads_[word] != heads_[word]) return " wrong-head";
    return main_relation(*gold_, word) != main_relation(sentence_, word) ? " wrong-label" : "";
  }

  std::string gold_tooltip(size_t word) const {
    const int32_t head = gold_heads_[word];
    return fmt::format(
        "<title>gold: {} of {}</title>", escape_briefly(gold_->get(word, "deprel"), kLongestLabel),
        head == 0 ? "the sentence" : escape_briefly(gold_->get(head - 1, "form"), kLongestLabel));
  }

  std::string arc_to(size_t word) const {
    const int to = centres_[word];
    int middle = to, top = 10;
    std::string path = fmt::format("M{} {}V{}", to, top + 6, floor_ - 5);
    if (heads_[word] != 0) {
      const int side = to > centres_[heads_[word] - 1] ? 1 : -1;
      // Higher arcs leave nearer to the middle of their head, so that they cross no lower ones.
      const int from = centres_[heads_[word] - 1] + side * std::max(3, 13 - 2 * levels_[word]);
      middle = (from + to) / 2;
      top = floor_ - levels_[word] * kLevelHeight;
      path = fmt::format("M{} {}V{}q0-8 {} -8H{}q{} 0 {} 8V{}", from, floor_, top + 8, 8 * side,
                         to - 8 * side, 8 * side, 8 * side, floor_ - 5);
    }
    const std::string_view fault = fault_of(word);
    return fmt::format(
        "<g class=\"arc{}\">{}<path d=\"{}\"/><path class=\"tip\" d=\"M{} {}l-3-6h6z\"/>"
        "<text x=\"{}\" y=\"{}\">{}</text></g>\n",
        fault, fault.empty() ? "" : gold_tooltip(word), path, to, floor_, middle,
        heads_[word] == 0 ? top + 2 : top - 4,
        escape_briefly(sentence_.get(word, "deprel"), kLongestLabel));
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

std::string draw_tree(const Sentence& sentence, const Sentence* gold) {
  return TreeDrawing(sentence, gold).svg();
}

}  // namespace xtrain
