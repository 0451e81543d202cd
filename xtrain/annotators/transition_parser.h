#pragma once

#include "xtrain/annotators/arc_standard.h"
#include "xtrain/annotators/head.h"
#include "xtrain/annotators/relations.h"

namespace xtrain {

class TransitionParser final : public Head {
 public:
  struct Args {
    HeadInputs inputs{};
    int hidden_dim = 200;
    int beam_size = 1;
  };
  static constexpr auto spec = component<Model>(
      "TransitionParser",
      "Builds a tree by arc-standard moves with swap, so arcs may cross. Each move is scored from "
      "eight words around the top of the stack, and learned from a static oracle.",
      include(&Args::inputs, kHeadInputRows),
      arg("hidden_dim", &Args::hidden_dim, "The width of the layer that scores a move.")
          .at_least(1),
      arg("beam_size", &Args::beam_size, "Sequences of moves kept at each step; 1 is greedy.")
          .at_least(1)
          .at_most(1000));

  TransitionParser(const Args& args, Context& context);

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
  // A move with its label.
  struct Action {
    Move move;
    Token relation = kUnknownLabel;

    bool operator==(const Action&) const = default;
  };
  class Beam;

  // The hidden layer's input, precomputed for each row in each slot of a state's focus, and last
  // for an empty slot: [(rows + 1) * places, hidden_dim].
  Tensor contributions(SentenceBatch& batch) const;
  static void add_focus(const ParserState& state, int64_t sentence, const Packing& rows,
                        std::vector<int32_t>& focus);
  Tensor hidden(const Tensor& contributions, std::span<const int32_t> focus, const Packing& states,
                Pass& pass) const;

  // [states]: for each that has a move, the log-probability of that move with any label; else 0.
  Tensor log_probs_of_moves(const Tensor& hidden, TokenSpan moves) const;

  size_t beam_size_;
  Relations relations_;
  std::vector<Action> actions_;
  Tensor places_;
  Tensor empty_places_;
  Tensor hidden_bias_;
  Tensor weight_;
  Tensor bias_;
};

}  // namespace xtrain
