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
//   bert, distilbert, electra   [PAD] 0, [UNK] 1, [CLS] 2, [SEP] 3, [MASK] 4; it keeps case
//   roberta, bart, xlm-roberta  <s> 0, <pad> 1, </s> 2, <unk> 3
//   t5, flan, mt5               <pad> 0, </s> 1, <unk> 2
//   modernbert                  as roberta, but [CLS] 0, [PAD] 1, [SEP] 2, [UNK] 3
//   camembert                   <pad> 1, <unk> 3, <s> 5, </s> 6
//   m2m_100, nllb, mbart        as roberta, and language codes; nllb has eng_Latn, fra_Latn,
//   wol_Latn byt5                        as t5, but with 384 ids marian                      </s>
//   0, <unk> 1, >>de<< 2, <pad> 299
void write_tiny_tokenizer(const Path& folder, std::string_view kind);

// A unigram model: the special pieces, of which one is <unk>, and then pieces with their scores.
std::string sentencepiece_bytes(const std::vector<std::string>& special,
                                const std::vector<std::pair<std::string, float>>& pieces,
                                std::string_view character_map = "");

// A character map.
std::string compiled_rules(const std::map<std::string, std::string>& rules);

}  // namespace xtrain::test
