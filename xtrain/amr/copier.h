#pragma once

#include <ATen/core/Tensor.h>
#include "xtrain/amr/copy_rules.h"
#include "xtrain/nn/layers.h"
#include "xtrain/nn/packing.h"
#include "xtrain/text/vocab.h"

namespace xtrain {

// Mixes a decoder's distribution with copies of source words. A pointer chooses a word, or the
// source's </s> to leave the token to the decoder; a chosen word then becomes one of its
// candidates.
class Copier {
 public:
  // A batch's candidates. Those that the vocabulary lacks get the ids after its own, for each
  // sentence anew.
  struct Candidates {
    std::vector<std::vector<std::string>> extra_tokens;
    std::vector<std::vector<std::array<Token, 3>>> by_sentence;  // Word, way and id.
  };
  // The source side of copying. All but the keys are padded to [sentences, most of any sentence].
  struct Source {
    Tensor keys;  // [source tokens, dim]
    Tensor rows;
    Tensor is_padding;
    Tensor last_place;
    Tensor candidate_places;
    Tensor candidate_ids;
    Tensor candidate_chances;
    int64_t id_count;
  };

  Copier(const Scope& scope, CopyRules rules, const Vocab& vocab, int64_t source_dim,
         int64_t hidden_dim, int64_t dim);

  Candidates candidates_of(std::span<const std::vector<std::string>> sentences) const;
  Source prepare(const Tensor& encoded, const Packing& rows, const Candidates& candidates) const;
  // [rows, id_count]: probabilities. Row i belongs to the sentence `sentences[i]`.
  Tensor mix(const Source& source, std::span<const int32_t> sentences, const Tensor& hidden,
             const Tensor& log_probs) const;

 private:
  // Each way of copying counts twice: for results inside and outside the vocabulary.
  Token way_count() const { return 2 * rules_.way_count(); }

  CopyRules rules_;
  const Vocab& vocab_;
  nn::Linear keys_;
  nn::Linear queries_;
  Tensor way_weight_;
  Tensor way_bias_;
};

}  // namespace xtrain
