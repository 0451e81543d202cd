#pragma once

#include "xtrain/annotators/annotator.h"
#include "xtrain/annotators/token_splitter.h"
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
    int buckets = 60'000;
    double dropout = 0.1;
    Child<SeqTransducer> transducer{
        "!BiLSTMSeqTransducer {layers: 2, hidden_dim: 128, var_dropout: 0.2}"};
    int passage_lines = 80;
    int splitter_dim = 128;
    Child<Lexicon> lexicon{};
    InitArgs init{};
  };
  static constexpr auto spec = component<Model>(
      "Segmenter",
      "Divides raw text into sentences, tokens and words. It says of each character whether a "
      "token "
      "ends there, whether that has several words, and whether a sentence ends too. Its batches "
      "count characters. From a file that does not say how its text was spaced, it learns on a "
      "guess.",
      include(&Args::annotator, kAnnotatorRows),
      arg("emb_dim", &Args::emb_dim, "A character's width.").at_least(1),
      arg("buckets", &Args::buckets,
          "The most vectors that it keeps for characters, the runs around them and known words.")
          .at_least(1),
      arg("dropout", &Args::dropout,
          "The chance that training leaves out one of a character's vectors, or a value in the "
          "splitter.")
          .at_least(0)
          .below(1),
      arg("transducer", &Args::transducer, "Reads the characters."),
      arg("passage_lines", &Args::passage_lines,
          "A training example is a paragraph, or as many of its sentences as reach so many lines "
          "of the file.")
          .at_least(1),
      arg("splitter_dim", &Args::splitter_dim,
          "The width of the network that splits new multiword tokens.")
          .at_least(2),
      arg("lexicon", &Args::lexicon, "Words to know besides those of the training files."),
      include(&Args::init, kInitRows), shared_width("emb_dim", "transducer.input_dim"));

  Segmenter(const Args& args, Context& context);

  // Divides each paragraph into sentences, which are CoNLL-U without comments.
  std::vector<std::vector<Sentence>> segment(std::span<const std::string> paragraphs,
                                             std::string_view treebank = "") const;

  const Reader& src_reader() const override { return passages_; }
  const Segmenter* segmenter() const override { return this; }
  Tensor log_probabilities(const Batch& batch, Pass& pass) const override;
  // Scores each sentence as a paragraph of its own.
  Tensor log_likelihoods(SentenceBatch& batch) const override;
  // Does nothing, since the sentences are already segmented.
  void annotate(SentenceBatch& /*batch*/) const override {}
  bool keeps_given() const override { return true; }
  std::optional<ColumnNames> predicted_columns() const override { return ColumnNames(); }

 private:
  class Text;
  struct FoundToken;

  // [characters, dim]
  Tensor encode(std::span<const Passage> passages, const Packing& rows, Pass& pass) const;
  Tensor score_passages(std::span<const std::vector<Sentence>> passages,
                        std::span<const uint64_t> ids, Pass& pass) const;
  // For each text, what ends at each character.
  std::vector<Tokens> find_ends(std::span<const Text> texts, std::string_view treebank) const;
  static std::vector<FoundToken> cut(const Text& text, TokenSpan ends);

  PassageReader passages_;
  MultiwordLexicon multiword_tokens_;
  std::shared_ptr<Lexicon> lexicon_;
  bool tokens_hold_spaces_;
  std::shared_ptr<SeqTransducer> transducer_;
  CharacterEmbedding embedding_;
  TokenSplitter splitter_;
  Tensor weight_;
  Tensor bias_;
};

}  // namespace xtrain
