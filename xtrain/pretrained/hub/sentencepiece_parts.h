#pragma once

#include <string>
#include <vector>

#include "xtrain/pretrained/hub/character_map.h"
#include "xtrain/pretrained/hub/tokenizer_scheme.h"

// What the tokenizers that were converted from sentencepiece models share.
namespace xtrain::hub {

struct ScoredPieces {
  void add(std::string piece, double score) {
    pieces.push_back(std::move(piece));
    scores.push_back(score);
  }

  std::vector<std::string> pieces;
  std::vector<double> scores;
  Token unknown = 0;
};

// A sentencepiece model's file, with its pieces in the order of the scheme's ids.
struct NumberedModel {
  ScoredPieces vocabulary;
  CharacterMap map;
  bool is_unigram;
};
NumberedModel read_numbered_model(const TokenizerFiles& files, const TokenizerScheme& scheme);

// These two are for tokenizer.json. Steps that only strip or join spaces are left to the splitter.
CharacterMap sentencepiece_normalizer(const Json& tokenizer);
void expect_metaspace(const Json& tokenizer);

}  // namespace xtrain::hub
