#pragma once

#include "xtrain/annotators/head.h"
#include "xtrain/annotators/relations.h"
#include "xtrain/annotators/trees.h"

namespace xtrain {

class BiaffineParser final : public Head {
 public:
  struct Args {
    HeadInputs inputs{};
    int arc_dim = 256;
    int label_dim = 64;
    bool distances = false;
    TreeDecoder decoder = TreeDecoder::mst;
  };
  static constexpr auto spec = component<Model>(
      "BiaffineParser",
      "Scores every arc, finds the best tree with one root, and labels it (Dozat and Manning, "
      "2017).",
      include(&Args::inputs, kHeadInputRows),
      arg("arc_dim", &Args::arc_dim, "The width of a word as a head or a dependent, for arcs.")
          .at_least(1),
      arg("label_dim", &Args::label_dim, "The same for labels.").at_least(1),
      arg("distances", &Args::distances,
          "Each word also scores how far away, and on which side, its head and its dependents are. "
          "This helps most on a small treebank."),
      arg("decoder", &Args::decoder, "Any tree, or only one whose arcs do not cross."));

  BiaffineParser(const Args& args, Context& context);

  Tensor log_likelihoods(SentenceBatch& batch) const override;
  void annotate(SentenceBatch& batch) const override;
  bool parses() const override { return true; }
  bool keeps_given() const override { return true; }
  std::optional<Rating> rating() const override { return Rating{this, &calibration_}; }
  std::optional<ColumnNames> predicted_columns() const override { return arc_columns(); }
  bool knows_label(std::string_view column, std::string_view /*form*/,
                   std::string_view value) const override {
    return relations_.knows(column, value);
  }
  bool grow(const Growth& growth) const override;

 private:
  struct Scores {
    std::vector<Tensor> arcs;  // For each sentence, [dependents, heads], the root among both.
    Tensor as_dependent;       // [rows, label_dim], like the next
    Tensor as_head;
  };

  Scores score(SentenceBatch& batch) const;
  void add_distance_scores(const Tensor& x, std::span<const int64_t> lengths,
                           std::span<Tensor> arcs) const;
  // [words, labels], given the row of each word's head.
  Tensor label_scores(const Scores& scores, std::span<const int32_t> head_rows,
                      const SentenceBatch& batch) const;
  // The heads that a sentence is given, for best_tree_with(). A relation that is given without its
  // head adds its log-probability under each head to the word's arcs.
  std::vector<int32_t> heed_given(const Scores& scores, int64_t sentence,
                                  const SentenceBatch& batch) const;
  void write_arcs(const Scores& scores, std::span<const int32_t> heads, const Tensor& labels,
                  SentenceBatch& batch) const;

  TreeDecoder decoder_;
  Relations relations_;
  nn::Linear arc_roles_;
  nn::Linear label_roles_;
  Tensor arc_weight_;
  Tensor arc_bias_;
  std::optional<nn::Linear> by_distance_;
  Tensor label_weight_;
  Tensor label_bias_;
  Calibration calibration_;
};

}  // namespace xtrain
