#include "xtrain/starter/annotation_survey.h"

#include <algorithm>
#include "xtrain/formats/conllu.h"
#include "xtrain/formats/enhancements.h"
#include "xtrain/text/boundaries.h"
#include "xtrain/text/unicode.h"

namespace xtrain::starter {

AnnotationSurvey::AnnotationSurvey(std::span<const std::string> records,
                                   const AnnotationFormat& format) {
  for (const std::string& record : records) add(format.parse(record), format);
}

void AnnotationSurvey::add(const Sentence& sentence, const AnnotationFormat& format) {
  if (sentence.size() == 0) return;
  ++sentences;
  constexpr size_t kPassageLines = 80;
  if (lines_left_in_passage_ == 0 || starts_paragraph(sentence)) {
    ++passages;
    lines_left_in_passage_ = kPassageLines;
  }
  lines_left_in_passage_ -=
      std::min(lines_left_in_passage_, sentence.size() + sentence.asides.size() + 1);
  words += std::ssize(sentence);
  names_treebanks |= sentence.comment("treebank").has_value();
  for (const SurfaceToken& token : spaced_tokens(sentence)) {
    const std::u32string text = to_characters(token.form);
    characters += std::ssize(text) + (token.space_after ? 1 : 0);
    unspaced_characters += std::ranges::count_if(text, is_of_unspaced_script);
    if (text.find(' ') != std::u32string::npos) ++words_with_spaces;
    if (token.word_count > 1) ++multiword_tokens;
  }
  std::vector<std::string> columns = format.entities;
  for (const char* column : {"lemma", "upos", "xpos", "feats", "deprel", "parse"}) {
    if (sentence.has_column(column)) columns.emplace_back(column);
  }
  const bool has_graph = sentence.has_column("deps") && BasicTree::of(sentence);
  for (size_t word = 0; const std::optional<Arc>& arc : sentence.arcs()) {
    for (const std::string& column : columns) {
      if (sentence.get(word, column) != kNoValue) annotated_columns.insert(column);
    }
    if (arc) ++words_with_heads;
    const std::string_view deps = has_graph ? sentence.get(word, "deps") : kNoValue;
    has_enhancements |= arc && deps != kNoValue &&
                        deps != fmt::format("{}:{}", arc->head, arc->relation.value_or(""));
    for (const std::string& column : format.entities) {
      const std::string_view label = sentence.get(word, column);
      has_stacked_labels |= label.find("|B-") != std::string_view::npos;
    }
    ++word;
  }
}

}  // namespace xtrain::starter
