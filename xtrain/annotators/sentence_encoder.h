#pragma once

#include "xtrain/annotators/sentence_batch.h"
#include "xtrain/config/component.h"
#include "xtrain/nn/layers.h"
#include "xtrain/parts/transducers.h"

namespace xtrain {

// Gives each row of a SentenceBatch a vector: an embedding of its word, or a whole encoder's
// output.
class SentenceEncoder : public Component {
 public:
  static constexpr std::string_view kind = "sentence encoder";

  virtual int64_t dim() const = 0;
  // The columns that it reads, so that a model which would read its own answers is refused.
  virtual ColumnNames input_columns() const { return {}; }
  // The treebanks that it has a vector for.
  virtual TreebankNames treebanks() const { return {}; }
  // [rows, dim]
  Tensor operator()(SentenceBatch& batch) const {
    return batch.once(this, [&] { return encode(batch); });
  }

 private:
  virtual Tensor encode(SentenceBatch& batch) const = 0;
};

// A transducer's output width. Throws an InputError if it changes the number of rows.
int64_t output_width(const SeqTransducer& transducer, int64_t input_width, const Context& context);
// Each row as a whole is dropped or kept.
Tensor drop_rows(const Tensor& x, const Dropout& dropout);

class WordEncoder final : public SentenceEncoder, public Weighted {
 public:
  struct Args {
    std::vector<Child<SentenceEncoder>> embedders{Child<SentenceEncoder>{"!ColumnEmbedder {}"},
                                                  Child<SentenceEncoder>{"!CharacterEmbedder {}"}};
    double embedder_dropout = 0.1;
    int dim = 200;
    Child<SeqTransducer> transducer{"!BiLSTMSeqTransducer {layers: 2, hidden_dim: 400}"};

    void check(Problems& problems) const {
      if (embedders.empty()) problems.error("embedders", "there must be at least one embedder");
    }
  };
  static constexpr auto spec = component<SentenceEncoder>(
      "WordEncoder", "Embeddings side by side, read by a BiLSTM or a Transformer.",
      arg("embedders", &Args::embedders, "What is known of each word."),
      arg("embedder_dropout", &Args::embedder_dropout,
          "The chance that one embedder's whole vector for a word becomes zero.")
          .at_least(0)
          .below(1),
      arg("dim", &Args::dim,
          "The transducer's input width. Embeddings of another total width are mapped to it.")
          .at_least(1),
      arg("transducer", &Args::transducer, "It must keep the sentence's length."),
      shared_width("dim", "transducer.input_dim"));

  WordEncoder(const Args& args, Context& context);

  int64_t dim() const override { return dim_; }
  ColumnNames input_columns() const override;
  TreebankNames treebanks() const override;

 private:
  Tensor encode(SentenceBatch& batch) const override;

  std::vector<std::shared_ptr<SentenceEncoder>> embedders_;
  double embedder_dropout_;
  std::shared_ptr<SeqTransducer> transducer_;
  std::optional<nn::Linear> projection_;
  int64_t dim_;
};

}  // namespace xtrain
