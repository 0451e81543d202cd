#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "xtrain/base/files.h"

namespace xtrain::test {

// Writes the files of a tokenizer that has at most 300 ids and can spell any printable ASCII.
//
//   bert                        [PAD] 0, [UNK] 1, [CLS] 2, [SEP] 3, [MASK] 4; it keeps case
//   roberta, bart, xlm-roberta  <s> 0, <pad> 1, </s> 2, <unk> 3
//   t5                          <pad> 0, </s> 1, <unk> 2
//   marian                      </s> 0, <unk> 1, >>de<< 2, <pad> 299
void write_tiny_tokenizer(const Path& folder, std::string_view model_type);

// A unigram model: the special pieces, of which one is <unk>, and then pieces with their scores.
std::string sentencepiece_bytes(const std::vector<std::string>& special,
                                const std::vector<std::pair<std::string, float>>& pieces,
                                std::string_view character_map = "");

// A character map.
std::string compiled_rules(const std::map<std::string, std::string>& rules);

}  // namespace xtrain::test
