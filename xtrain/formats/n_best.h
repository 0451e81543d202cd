#pragma once

#include <optional>
#include <string>
#include <vector>

#include "xtrain/base/files.h"

// Files of text outputs: a line for each source, or n-best lists of lines `index ||| text`.
namespace xtrain {

// Written for a source over max_src_len. Evaluation leaves out such a line and its reference.
constexpr std::string_view kNoDecodingAttempted = "@@NO_DECODING_ATTEMPTED@@";

struct NBestEntry {
  size_t index;
  std::string text;
};
// Parses a line of an n-best list. Further fields, such as a score, are left out.
std::optional<NBestEntry> parse_n_best(std::string_view line);

// The best output for each source; nothing for one that was not decoded.
using BestOutputs = std::vector<std::optional<std::string>>;

// The first entry for each index if the lines are an n-best list, and else the lines themselves.
BestOutputs best_of_each(std::vector<std::string> lines, const Path& file);

}  // namespace xtrain
