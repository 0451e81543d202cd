#pragma once

#include "xtrain/data/batcher.h"
#include "xtrain/formats/graph.h"
#include "xtrain/search/constraint.h"
#include "xtrain/search/inference.h"

namespace xtrain {

// An inference whose outputs are graphs, so that the target reader must spell those.
constexpr Trait kWritesGraphs{"writes graphs"};

class AmrInference final : public Inference {
 public:
  struct Args {
    Child<SearchStrategy> search_strategy{R"(!BeamSearch
      beam_size: 5
      max_len: 1024
      max_len_ratio: 6
      len_norm: !PolynomialNormalization {apply_during_search: true})"};
    Child<Constraint> constraint{"!AmrConstraint {}"};
    Child<Batcher> batcher{"!SrcBatcher {batch_size: 32}"};
    int crop_src_len = 512;
  };
  static constexpr auto spec = component<Inference>(
      "AmrInference",
      "Writes a graph in PENMAN for each sentence, after the input's comments. An empty line gives "
      "`(a / amr-empty)`. The model is an `!AmrParser`, or any translator with its two readers.",
      kWritesGraphs,
      arg("search_strategy", &Args::search_strategy,
          "How to search. Only its best output is written."),
      arg("constraint", &Args::constraint, "It must allow nothing but graphs."),
      arg("batcher", &Args::batcher, "Groups the sentences. It changes the speed, not the output."),
      arg("crop_src_len", &Args::crop_src_len,
          "A longer sentence is cut to this many tokens, with a warning.")
          .at_least(2));

  AmrInference(const Args& args, Context& context);

  OutputKind output_kind() const override { return OutputKind::annotation; }
  Abilities abilities(const InferenceModel& /*model*/) const override {
    return {.writes_graphs = true};
  }
  std::unique_ptr<Prediction> start(const InferenceModel& model,
                                    const PredictionOptions& options) const override;
  bool can_work_in_parts(const Inputs& /*inputs*/) const override { return true; }

 private:
  class Parsing;

  std::shared_ptr<SearchStrategy> strategy_;
  std::shared_ptr<Constraint> constraint_;
  std::shared_ptr<Batcher> batcher_;
  size_t crop_;
  Random random_;
};

}  // namespace xtrain
