#pragma once

#include <memory>
#include <span>
#include <vector>
#include "xtrain/formats/sentence.h"

namespace xtrain {

// Files with a word on each line and its labels beside it, as the CoNLL 2000 to 2003 tasks have.

// Splits a line at tabs, or at spaces if it has no tab, and drops blank fields.
std::vector<std::string_view> split_columns(std::string_view line);
// Whether the line is a "-DOCSTART-" mark, which is no word.
bool is_document_mark(std::string_view line);
// Whether a field has the shape of a label, as "O", "NNP", "B-person" and "_" have.
bool looks_like_label(std::string_view field);

// For each line of a sentence, whether it is a word's row, and not a comment or a document mark.
// A line that begins with # is a row if it is laid out like one: "#" and "#rain" are words.
std::vector<bool> find_rows(std::span<const std::string_view> lines);

enum class Labels : uint8_t { required, optional };

// Throws a RecordError unless each row has all the columns; or, if labels are optional, all up to
// `form`, the rest becoming "_". A word may be blank.
Sentence parse_columns(std::string_view record, std::shared_ptr<const Sentence::Columns> columns,
                       Labels labels = Labels::required);

}  // namespace xtrain
