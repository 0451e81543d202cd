#pragma once

#include "xtrain/annotators/feature_table.h"
#include "xtrain/nn/lstm.h"
#include "xtrain/text/label_set.h"

namespace xtrain {

// A network that rewrites a word by choosing an edit for each character, given the edit before. It
// turns forms into lemmas, and multiword tokens into their words.
class CharacterEditor {
 public:
  struct Rewrite {
    std::u32string source;  // Not empty.
    std::u32string target;

    auto operator<=>(const Rewrite&) const = default;
  };
  struct Shape {
    int64_t dim;
    int64_t context_dim;  // Of a vector that comes with each word; 0 for none.
    double dropout;
  };
  struct Proposal {
    std::string text;
    double log_prob;
  };

  // Its edits and features are those of `examples`, which is called only if they must be learnt.
  CharacterEditor(ParameterGroup& group, Context& context, const Shape& shape,
                  const Initializers& init, const std::function<std::vector<Rewrite>()>& examples);

  // [rewrites]: the log-probability of each, or 0 for one that its edits cannot make. `keys` decide
  // their dropout, and `contexts` is [rewrites, context_dim] or undefined.
  Tensor log_probs(std::span<const Rewrite> rewrites, std::span<const uint64_t> keys,
                   const Tensor& contexts, Pass& pass) const;
  // The likeliest results for each source, best first.
  std::vector<std::vector<Proposal>> propose(std::span<const std::u32string> sources,
                                             const Tensor& contexts) const;

 private:
  // [characters, dim]
  Tensor encode(std::span<const std::u32string> sources, const Packing& rows,
                const Tensor& contexts, Pass& pass) const;
  std::vector<Proposal> search(std::u32string_view source, kernels::ConstRows scores,
                               kernels::ConstRows after_edit) const;

  double dropout_;
  LabelSet edits_;
  FeatureTable features_;
  nn::Lstm forward_;
  nn::Lstm backward_;
  nn::Linear hidden_;
  Tensor before_;  // A vector for the word's start, and one for each edit.
  Tensor weight_;
  Tensor bias_;
};

}  // namespace xtrain
