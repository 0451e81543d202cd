#pragma once

#include <ATen/ops/stack.h>

#include "test/support/tensors.h"
#include "xtrain/search/decoding.h"

namespace xtrain::test {

constexpr Token kWords = 5;

// Each source and prefix has a random distribution of its own.
class RandomModel final : public Generator {
 public:
  explicit RandomModel(float end_bias = 0) : end_bias_(end_bias) {}

  // `history` is the source, then <s>, then the prefix.
  Tensor log_probs(TokenSpan history) const {
    Random random;
    for (const Token token : history) random = random.fork(token);
    const Tensor logits = random_tensor({kWords}, random).mul(2);
    logits[kEndToken].add_(end_bias_);
    return logits.log_softmax(0);
  }

  std::unique_ptr<Decoding> start(const PackedIds& sources) const override {
    auto rows = std::make_unique<Rows>(*this);
    for (size_t i = 0; i < sources.size(); ++i) {
      rows->histories.emplace_back(sources[i].begin(), sources[i].end());
    }
    return rows;
  }

 private:
  struct Rows final : Decoding {
    explicit Rows(const RandomModel& owner) : model(owner) {}

    Tensor step(TokenSpan tokens) override {
      std::vector<Tensor> rows;
      for (size_t i = 0; i < tokens.size(); ++i) {
        histories.at(i).push_back(tokens[i]);
        rows.push_back(model.log_probs(histories[i]));
      }
      return at::stack(rows);
    }

    void reorder(std::span<const int32_t> parents) override {
      const std::vector<Tokens> before = std::exchange(histories, {});
      for (const int32_t parent : parents) histories.push_back(before.at(parent));
    }

    const RandomModel& model;
    std::vector<Tokens> histories;
  };

  float end_bias_;
};

}  // namespace xtrain::test
