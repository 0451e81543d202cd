#pragma once

#include <ATen/core/Tensor.h>

#include "xtrain/search/line_inference.h"

namespace xtrain {

class IndependentOutputInference final : public LineInference {
 public:
  struct Args {
    InferenceArgs common{};
  };
  static constexpr auto spec = component<Inference>(
      "IndependentOutputInference",
      "Takes the likeliest label at each place. An empty line gives an empty line.",
      include(&Args::common, kInferenceRows));

  IndependentOutputInference(const Args& args, Context& context)
      : LineInference(args.common, context), scores_wanted_(args.common.write_scores) {}

 private:
  Finder finder_for(const InferenceModel& model, const OutputControl* /*control*/) const override {
    if (model.as_labeler() == nullptr)
      throw InputError("!IndependentOutputInference needs a labeler or a classifier");
    return {.find = std::bind_front(&IndependentOutputInference::find, this, std::cref(model)),
            .gives_scores = scores_wanted_};
  }

  SearchResults find(const InferenceModel& model, const PackedIds& sources,
                     std::span<const uint64_t> indices,
                     std::span<const Requirements> /*none*/) const {
    SearchResults outputs;
    Batch labelled{.src = sources, .sentence_ids = {indices.begin(), indices.end()}};
    for (Tokens& labels : model.as_labeler()->label(sources)) {
      outputs.push_back({{.tokens = labels, .finished = true}});
      labels.push_back(kEndToken);
      labelled.trg.add(labels);
    }
    if (!scores_wanted_) return outputs;
    Pass pass = Pass::evaluation();
    const Tensor scores = model.log_probabilities(labelled, pass);
    for (int64_t i = 0; i < scores.size(0); ++i) {
      outputs[i][0].log_probability = scores[i].item<double>();
    }
    return outputs;
  }

  bool scores_wanted_;
};

}  // namespace xtrain
