#pragma once

#include "xtrain/annotators/embedders.h"
#include "xtrain/annotators/feature_table.h"
#include "xtrain/annotators/lexicon.h"

// Embedders that add up the vectors of a word's discrete features.

namespace xtrain {

class NgramEmbedder final : public SentenceEncoder, public Weighted {
 public:
  struct Args {
    std::vector<Child<SentenceReader>> reader{};
    int emb_dim = 64;
    int longest = 5;
    int max_ngrams = 40'000;
    double dropout = 0.2;
  };
  static constexpr auto spec = component<SentenceEncoder>(
      "NgramEmbedder",
      "The sum of vectors for a word's shape and its character n-grams, with and without "
      "diacritics, and for those of the multiword token that it is part of.",
      readers_arg(&Args::reader), arg("emb_dim", &Args::emb_dim, "The width.").at_least(1),
      arg("longest", &Args::longest, "The most characters in an n-gram.").at_least(1).at_most(16),
      arg("max_ngrams", &Args::max_ngrams,
          "Keep so many of the commonest. Each must occur in two different words.")
          .at_least(1)
          .for_new_model(),
      arg("dropout", &Args::dropout, "The chance that training leaves out an n-gram.")
          .at_least(0)
          .below(1));

  NgramEmbedder(const Args& args, Context& context);

  int64_t dim() const override { return table_.dim(); }

 private:
  Tensor encode(SentenceBatch& batch) const override;

  Args args_;
  FeatureTable table_;
};

class LexiconEmbedder final : public SentenceEncoder, public Weighted {
 public:
  struct Args {
    std::vector<Child<SentenceReader>> reader{};
    Child<Lexicon> lexicon{};
    int emb_dim = 64;
  };
  static constexpr auto spec = component<SentenceEncoder>(
      "LexiconEmbedder",
      "The sum of vectors for the tags and lemmas that a lexicon allows a word. The tags need not "
      "be those of the treebank.",
      readers_arg(&Args::reader), arg("lexicon", &Args::lexicon, "The words.").required(),
      arg("emb_dim", &Args::emb_dim, "The width.").at_least(1));

  LexiconEmbedder(const Args& args, Context& context);

  int64_t dim() const override { return table_.dim(); }

 private:
  Tensor encode(SentenceBatch& batch) const override;

  std::shared_ptr<Lexicon> lexicon_;
  FeatureTable table_;
};

class TreebankEmbedder final : public SentenceEncoder, public Weighted {
 public:
  struct Args {
    std::vector<Child<SentenceReader>> reader{};
    int emb_dim = 16;
  };
  static constexpr auto spec = component<SentenceEncoder>(
      "TreebankEmbedder",
      "A vector for the treebank that a sentence names in a comment `# treebank = NAME` (Stymne et "
      "al., 2018). A sentence that names none, or an unknown one, is of the main treebank.",
      readers_arg(&Args::reader), arg("emb_dim", &Args::emb_dim, "The width.").at_least(1));

  TreebankEmbedder(const Args& args, Context& context);

  int64_t dim() const override { return table_.size(1); }
  TreebankNames treebanks() const override;

 private:
  Tensor encode(SentenceBatch& batch) const override;

  LabelSet names_;
  Tensor table_;
};

}  // namespace xtrain
