#pragma once

#include "xtrain/annotators/annotator.h"
#include "xtrain/annotators/multiword_lexicon.h"
#include "xtrain/annotators/passage_reader.h"
#include "xtrain/nn/layers.h"
#include "xtrain/parts/transducers.h"

namespace xtrain {

class Segmenter final : public Annotator, public Weighted {
 public:
  static constexpr std::string_view kind = "segmenter";
  using AlsoA = Segmenter;

  struct Args {
    AnnotatorArgs annotator{};
    int emb_dim = 48;
    int buckets = 16384;
    double dropout = 0.1;
    Child<SeqTransducer> transducer{
        "!BiLSTMSeqTransducer {layers: 2, hidden_dim: 128, var_dropout: 0.2}"};
    int passage_lines = 80;

    void check(Problems& problems) const;
  };
  static constexpr auto spec = component<Model>(
      "Segmenter",
      "Divides raw text into sentences, tokens and words. It says of each character whether a "
      "token "
      "ends there, whether that has several words, and whether a sentence ends too. It learns from "
      "CoNLL-U, and its batches count characters.",
      include(&Args::annotator, kAnnotatorRows),
      arg("emb_dim", &Args::emb_dim, "A character's width.").at_least(1),
      arg("buckets", &Args::buckets,
          "How many vectors there are for characters and for the runs of two and three around "
          "them, "
          "which are hashed.")
          .at_least(1),
      arg("dropout", &Args::dropout,
          "The chance that training leaves out one of a character's vectors.")
          .at_least(0)
          .below(1),
      arg("transducer", &Args::transducer, "Reads the characters."),
      arg("passage_lines", &Args::passage_lines,
          "A training example is a paragraph, or as many of its sentences as reach so many lines "
          "of the file.")
          .at_least(1),
      shared_width("emb_dim", "transducer.input_dim"));

  Segmenter(const Args& args, Context& context);

  // Divides each paragraph into sentences, which have no comments.
  std::vector<std::vector<Sentence>> segment(std::span<const std::string> paragraphs) const;

  const Reader& src_reader() const override { return passages_; }
  const Segmenter* segmenter() const override { return this; }
  Tensor log_probabilities(const Batch& batch, Pass& pass) const override;
  // Scores each sentence as a paragraph of its own.
  Tensor log_likelihoods(SentenceBatch& batch) const override;
  // Does nothing, since the sentences are already segmented.
  void annotate(SentenceBatch& /*batch*/) const override {}
  std::optional<ColumnNames> predicted_columns() const override { return ColumnNames(); }

 private:
  class Text;

  // [characters, dim]
  Tensor encode(std::span<const std::u32string> texts, const Packing& rows, Pass& pass) const;
  Tensor score_passages(std::span<const std::vector<Sentence>> passages,
                        std::span<const uint64_t> ids, Pass& pass) const;
  // For each text, what ends at each character.
  std::vector<Tokens> find_ends(std::span<const Text> texts) const;
  std::vector<Sentence> cut(const Text& text, TokenSpan ends) const;

  Args args_;
  PassageReader passages_;
  MultiwordLexicon lexicon_;
  bool tokens_hold_spaces_;
  std::shared_ptr<SeqTransducer> transducer_;
  Tensor table_;
  Tensor weight_;
  Tensor bias_;
};

}  // namespace xtrain
