#pragma once

#include "xtrain/annotators/boundary_features.h"
#include "xtrain/annotators/lexicon.h"
#include "xtrain/annotators/passage_reader.h"

namespace xtrain {

// Gives each character of a segmenter's text a vector.
class CharacterEmbedding {
 public:
  struct Options {
    int64_t dim;
    int64_t buckets;
    double dropout;
    std::u32string points;  // Marks that tokens have and their words lack.
    const Lexicon* lexicon;
  };

  CharacterEmbedding(Options options, const PassageReader& passages, ParameterGroup& group,
                     Context& context);

  // Whether it has no dictionary and hashes its features, as the first segmenters did.
  bool is_hashed() const { return !features_; }
  TokenDictionary::Counts counts_of(std::u32string_view token) const {
    return dictionary_.counts_of(bare_letters(token, options_.points));
  }
  TokenDictionary tokens_in(std::span<const Sentence> sentences,
                            const PassageReader& passages) const;

  // [characters, dim]
  Tensor operator()(std::span<const Passage> passages, const Packing& rows, Pass& pass) const;

 private:
  using TokenCounts = std::map<std::u32string, TokenDictionary::Counts>;

  void count_tokens(const Sentence& sentence, const PassageReader& passages,
                    TokenCounts& counts) const;
  std::string with_training_tokens(const std::string& stored, const PassageReader& passages) const;
  std::vector<std::string> learn_features(const PassageReader& passages) const;
  Tensor hashed(std::span<const Passage> passages, const Packing& rows, Pass& pass) const;

  Options options_;
  TokenDictionary dictionary_;
  std::optional<FeatureTable> features_;
  Tensor buckets_;
};

}  // namespace xtrain
