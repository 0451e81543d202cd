#pragma once

#include "xtrain/annotators/head.h"
#include "xtrain/text/label_set.h"

namespace xtrain {

struct SpanHeadArgs {
  HeadInputs inputs{};
  int span_dim = 200;
  int label_dim = 128;
};

constexpr std::tuple kSpanHeadRows{
    include(&SpanHeadArgs::inputs, kHeadInputRows),
    arg("span_dim", &SpanHeadArgs::span_dim,
        "The width of a word as the first or last of a span, for finding spans.")
        .at_least(1),
    arg("label_dim", &SpanHeadArgs::label_dim, "The width of a span, for labelling it.")
        .at_least(1)};

// Finds nested spans with a CRF over all sets that do not cross, and then labels them, in the two
// stages of Zhang, Zhou and Li (2020). Spans of the same words share one label, which is their
// chain of types.
class SpanHead : public Head {
 public:
  Tensor log_likelihoods(SentenceBatch& batch) const final;
  void annotate(SentenceBatch& batch) const final;
  std::optional<ColumnNames> predicted_columns() const final { return ColumnNames{layout_.column}; }

 protected:
  // How spans stand in a sentence.
  struct Layout {
    // A sentence's spans, outer first; nothing if it is not annotated.
    std::function<std::optional<std::vector<Span>>(const Sentence&)> read;
    std::function<void(Sentence&, std::span<const Span>)> write;
    bool is_tree;  // Whether there is always a span of the whole sentence.
    std::string column;
  };

  SpanHead(const SpanHeadArgs& args, Layout layout, Context& context);

  bool knows_type(std::string_view type) const;

 private:
  using Extent = std::pair<size_t, size_t>;

  std::map<Extent, std::string> chains_in(std::span<const Span> spans, size_t words) const;
  std::vector<std::string> learn_chains(const Context& context) const;
  // For each sentence, [first words, last words].
  std::vector<Tensor> span_scores(const Tensor& words, SentenceBatch& batch) const;
  // [spans, label_dim], given each sentence's spans.
  Tensor label_states(const Tensor& words, std::span<const std::vector<Extent>> spans,
                      SentenceBatch& batch) const;

  Layout layout_;
  LabelSet chains_;
  nn::Linear edges_;
  Tensor span_weight_;
  Tensor span_bias_;
  Tensor by_width_;
  nn::Linear label_edges_;
  Tensor label_by_width_;
  Tensor label_weight_;
  Tensor label_bias_;
};

}  // namespace xtrain
