#pragma once

#include "xtrain/annotators/sentence_encoder.h"
#include "xtrain/data/sentence_reader.h"
#include "xtrain/nn/lstm.h"
#include "xtrain/text/folding.h"
#include "xtrain/text/label_set.h"

namespace xtrain {

template <class Args>
constexpr auto readers_arg(std::vector<Child<SentenceReader>> Args::* member) {
  return arg("reader", member,
             "It knows what the `train_files` of this reader, or of several, hold.")
      .or_ref("model.reader")
      .required();
}

class ColumnEmbedder final : public SentenceEncoder, public Weighted {
 public:
  struct Args {
    std::vector<Child<SentenceReader>> reader{};
    std::string column = "form";
    int emb_dim = 100;
    bool lowercase = true;
    int min_count = 2;
    double word_dropout = 0.1;
  };
  static constexpr auto spec = component<SentenceEncoder>(
      "ColumnEmbedder", "A learned vector for each word, or for each value of another column.",
      readers_arg(&Args::reader),
      arg("column", &Args::column, "What to embed. The input, or an earlier step, must give it."),
      arg("emb_dim", &Args::emb_dim, "The width.").at_least(1),
      arg("lowercase", &Args::lowercase, "Ignore letter case."),
      arg("min_count", &Args::min_count, "Rarer values are unknown.").at_least(1).for_new_model(),
      arg("word_dropout", &Args::word_dropout,
          "In training, the share of words that are made unknown.")
          .at_least(0)
          .below(1));

  ColumnEmbedder(const Args& args, Context& context);

  int64_t dim() const override { return args_.emb_dim; }
  ColumnNames input_columns() const override { return {args_.column}; }

 private:
  Tensor encode(SentenceBatch& batch) const override;
  std::string value_of(const Sentence& sentence, size_t word) const;

  Args args_;
  Folding folding_;
  LabelSet values_;
  // In the order of `values_`, from which they may differ in a model of revision 1.
  LabelSet folded_values_;
  Tensor table_;
};

class CharacterEmbedder final : public SentenceEncoder, public Weighted {
 public:
  struct Args {
    std::vector<Child<SentenceReader>> reader{};
    int char_dim = 32;
    int emb_dim = 100;
    double dropout = 0.1;
    InitArgs init{};

    void check(Problems& problems) const {
      if (emb_dim % 2 == 0) return;
      problems.error("emb_dim", "emb_dim is the total of two directions, so it must be even");
    }
  };
  static constexpr auto spec = component<SentenceEncoder>(
      "CharacterEmbedder",
      "The last states of a BiLSTM over a word's characters: the first and last 16 of a long one.",
      readers_arg(&Args::reader),
      arg("char_dim", &Args::char_dim, "A character's width.").at_least(1),
      arg("emb_dim", &Args::emb_dim, "A word's width.").at_least(2),
      arg("dropout", &Args::dropout, "On the LSTM's input and recurrent h.").at_least(0).below(1),
      include(&Args::init, kInitRows));

  CharacterEmbedder(const Args& args, Context& context);

  int64_t dim() const override { return 2 * forward_.options().hidden_dim; }

 private:
  Tensor encode(SentenceBatch& batch) const override;

  Folding folding_;
  LabelSet characters_;
  Tensor table_;
  nn::Lstm forward_;
  nn::Lstm backward_;
};

class VectorEmbedder final : public SentenceEncoder, public Weighted {
 public:
  struct Args {
    InputFile filename{};
    int emb_dim = 300;
    int max_words = 100'000;
  };
  static constexpr auto spec = component<SentenceEncoder>(
      "VectorEmbedder",
      "Pretrained vectors, also of words that training lacks. They are scaled to a mean square of "
      "0.1, stay fixed, and are kept with the model. A word that has none is tried in lower case.",
      arg("filename", &Args::filename,
          "Vectors from GloVe, word2vec (text or binary) or fastText (.vec), gzipped or not.")
          .required()
          .for_new_model(),
      arg("emb_dim", &Args::emb_dim, "Their width.").at_least(1),
      arg("max_words", &Args::max_words, "Take only the first so many.")
          .at_least(1)
          .for_new_model());

  VectorEmbedder(const Args& args, Context& context);

  int64_t dim() const override { return table_.size(1); }

 private:
  Tensor encode(SentenceBatch& batch) const override;

  LabelSet words_;
  Tensor table_;
  Folding folding_;
  LabelSet folded_words_;  // In the order of `words_`.
};

}  // namespace xtrain
