#pragma once

#include "xtrain/models/exportable.h"
#include "xtrain/nn/transformer_stack.h"

namespace xtrain {

// Gathers a Transformer's weights and settings under CTranslate2's names.
class Ctranslate2Variables {
 public:
  // In `own`, a layer's weights have names such as "encoder.0.feed_forward.in.weight".
  explicit Ctranslate2Variables(NamedWeights own) : own_(std::move(own)) {}

  const NamedWeights& own() const { return own_; }
  const NamedWeights& all() const { return all_; }

  void set(const std::string& name, Tensor x) { all_[name] = std::move(x); }
  void set(const std::string& name, double value, at::ScalarType type);
  // `from` is without ".weight" and ".bias".
  void add_norm(const std::string& to, const std::string& from);
  // The layers of the encoder or the decoder, and any `final_norm` after them.
  void add_stack(const nn::StackOptions& options, bool scales_embeddings,
                 const std::string& final_norm);

 private:
  void add_linear(const std::string& to, const std::string& from);
  void add_sublayer(const std::string& to, const std::string& from,
                    std::initializer_list<const char*> linears);
  void add_layer(const nn::StackOptions& options, const std::string& stack, int64_t layer);
  void split_gate(const std::string& to);

  NamedWeights own_;
  NamedWeights all_;
};

}  // namespace xtrain
