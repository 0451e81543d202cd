#pragma once

#include <memory>
#include <vector>
#include "xtrain/formats/sentence.h"

namespace xtrain {

// Files with a word on each line and its labels beside it, as the CoNLL 2000 to 2003 tasks have.

// At tabs, or at spaces if there is no tab.
std::vector<std::string_view> split_columns(std::string_view line);
// "-DOCSTART-", which is no word.
bool is_document_mark(std::string_view line);

enum class Labels : uint8_t { required, optional };

// Throws a RecordError unless each line has all the columns; or, if labels are optional, all up to
// `form`, the rest becoming "_".
Sentence parse_columns(std::string_view record, std::shared_ptr<const Sentence::Columns> columns,
                       Labels labels = Labels::required);

}  // namespace xtrain
