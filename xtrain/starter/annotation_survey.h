#pragma once

#include <map>
#include "xtrain/starter/annotation_format.h"

namespace xtrain::starter {

// What a set of sentences has annotated, and how large it is.
struct AnnotationSurvey {
  AnnotationSurvey(std::span<const std::string> records, const AnnotationFormat& format);

  bool has(const std::string& column) const { return annotated_columns.contains(column); }

  int64_t sentences = 0;
  int64_t passages = 0;  // About as many as a segmenter reads.
  int64_t words = 0;
  int64_t words_with_spaces = 0;
  int64_t characters = 0;
  int64_t unspaced_characters = 0;  // Of scripts without spaces between words.
  int64_t multiword_tokens = 0;
  int64_t words_with_heads = 0;
  bool has_enhancements = false;  // DEPS says more than HEAD and DEPREL.
  bool has_stacked_labels = false;
  bool names_treebanks = false;
  std::set<std::string> annotated_columns;

 private:
  void add(const Sentence& sentence, const AnnotationFormat& format);

  size_t lines_left_in_passage_ = 0;
};

}  // namespace xtrain::starter
