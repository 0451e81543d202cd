#pragma once

#include "xtrain/annotators/head.h"
#include "xtrain/annotators/relations.h"

namespace xtrain {

enum class TreeDecoder : uint8_t { mst, eisner };
constexpr auto names_of(TreeDecoder /*unused*/) { return std::array{"mst", "eisner"}; }

class BiaffineParser final : public Head {
 public:
  struct Args {
    HeadInputs inputs{};
    int arc_dim = 256;
    int label_dim = 64;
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
      arg("decoder", &Args::decoder, "Any tree, or only one whose arcs do not cross."));

  BiaffineParser(const Args& args, Context& context);

  Tensor log_likelihoods(SentenceBatch& batch) const override;
  void annotate(SentenceBatch& batch) const override;
  bool parses() const override { return true; }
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
  // [words, labels], given the row of each word's head.
  Tensor label_scores(const Scores& scores, std::span<const int32_t> head_rows,
                      const SentenceBatch& batch) const;

  TreeDecoder decoder_;
  Relations relations_;
  nn::Linear arc_roles_;
  nn::Linear label_roles_;
  Tensor arc_weight_;
  Tensor arc_bias_;
  Tensor label_weight_;
  Tensor label_bias_;
};

}  // namespace xtrain
