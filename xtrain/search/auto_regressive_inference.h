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

  Abilities abilities(const InferenceModel& model) const override {
    const Reader& reader = model.src_reader();
    const bool reads_text = reader.format().reads_running_text() && reader.factor_readers().empty();
    return {.translates = reads_text && searches(), .takes_control = searches() && !constraint_};
  }

 private:
  Finder finder_for(const InferenceModel& model, const OutputControl* control) const override;
  bool gives_n_best() const override { return strategy_->gives_n_best(); }
  const Tokens& blank_tokens(const Reader& reader) const;
  const Tokens& word_continuations(const Reader& reader) const;

  std::shared_ptr<SearchStrategy> strategy_;
  std::shared_ptr<Constraint> constraint_;
  Random random_;
  mutable std::mutex tables_mutex_;
  mutable std::map<const Reader*, Tokens> blank_tokens_;
  mutable std::map<const Reader*, Tokens> word_continuations_;
};

}  // namespace xtrain
