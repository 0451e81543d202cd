#pragma once

#include <span>

#include "xtrain/formats/sentence.h"
#include "xtrain/reports/page.h"

namespace xtrain {

struct DrawnWord {
  static constexpr int32_t kNoArc = -1;

  std::string_view form;
  std::string_view tag;
  std::string_view relation;
  int32_t head = kNoArc;  // Or 0 for the root, or another word's number from 1.

  // What is wrong, to be shown on pointing. Each is empty for a part that is right.
  std::string form_fault{};
  std::string tag_fault{};
  std::string arc_fault{};
  bool has_right_head = true;
};

// The words at the foot of a tree, in the direction of their script. Each has room for its
// relation.
struct WordRow {
  explicit WordRow(std::span<const DrawnWord> words);
  // For tree_words.svg. `floor` is the height of what is drawn above them.
  PageData layout(std::span<const DrawnWord> words, int floor) const;

  std::vector<int> centres;  // In pixels.
  int width = 0;
  std::string_view direction;
};

// For tree.svg: the words and their tags, and an arc to each word from its head.
PageData lay_out_tree(std::span<const DrawnWord> words);

// "nsubj of sleeps", for the text of a fault. A root has no head.
std::string describe_arc(std::string_view relation, std::optional<std::string_view> head);

// The same for a sentence of CoNLL-U. What differs from `gold`, which is null or has the same
// words, is marked. Heads that are no tree throw a RecordError.
PageData lay_out_tree(const Sentence& sentence, const Sentence* gold);

}  // namespace xtrain
