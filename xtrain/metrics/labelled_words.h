#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>
#include "xtrain/metrics/evaluator.h"

namespace xtrain {

struct LabelledWord {
  std::string form;  // Empty if the label comes first.
  std::string label;
  int64_t line;
};
using LabelledSentence = std::vector<LabelledWord>;

// One column of span labels in two files, which have the same sentences and words. The reference
// has "_" only where it is not annotated.
struct LabelledFiles {
  std::vector<LabelledSentence> output;
  std::vector<LabelledSentence> reference;
};

// Reads each of `columns`, which count from 1, or else the last column that has span labels. These
// throw an InputError if the words differ, or the reference has other labels or none.
std::vector<LabelledFiles> read_label_columns(const Document& output, const Document& reference,
                                              std::span<const int> columns);
// Reads an attribute in the MISC of CoNLL-U.
LabelledFiles read_label_attribute(const Document& output, const Document& reference,
                                   std::string_view name);

// Which of `names` read_label_columns() reads. None for a reference with another layout.
std::vector<std::string> label_column_names(const Document& reference, std::span<const int> columns,
                                            std::span<const std::string> names);

}  // namespace xtrain
