#pragma once

#include <map>

#include "xtrain/search/constraint.h"
#include "xtrain/search/line_inference.h"

namespace xtrain {

class AutoRegressiveInference final : public LineInference {
 public:
  struct Args {
    Child<SearchStrategy> search_strategy{"!BeamSearch {}"};
    InferenceArgs common{};
    Child<Constraint> constraint{};
  };
  static constexpr auto spec = component<Inference>(
      "AutoRegressiveInference",
      "Searches for each line's output. An empty line gives an empty line.",
      arg("search_strategy", &Args::search_strategy, "How to search."),
      arg("constraint", &Args::constraint, "Allows the search only outputs of some form."),
      include(&Args::common, kInferenceRows));

  AutoRegressiveInference(const Args& args, Context& context)
      : LineInference(args.common, context),
        strategy_(context.build(args.search_strategy)),
        constraint_(context.build(args.constraint)),
        random_(context.random()) {}

 private:
  void expect_suitable(const InferenceModel& model) const override;
  std::vector<std::vector<Hypothesis>> find(const InferenceModel& model, const PackedIds& sources,
                                            std::span<const uint64_t> indices) const override;
  bool can_find_side_by_side(const InferenceModel& model) const override;
  bool gives_n_best() const override { return strategy_->gives_n_best(); }
  const Tokens& blank_tokens(const Reader& reader) const;

  std::shared_ptr<SearchStrategy> strategy_;
  std::shared_ptr<Constraint> constraint_;
  Random random_;
  mutable std::map<const Reader*, Tokens> blank_tokens_;
};

}  // namespace xtrain
