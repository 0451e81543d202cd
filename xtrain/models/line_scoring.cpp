#include "xtrain/models/line_scoring.h"

#include <ATen/core/Tensor.h>

namespace xtrain {
namespace {

class RunsOfLines final : public Batcher {
 public:
  std::vector<std::span<Example>> cut(std::span<Example> lines, Random /*random*/) const override {
    constexpr size_t kBatchTokens = 1024;
    std::vector<std::span<Example>> batches;
    while (!lines.empty()) {
      size_t count = 0;
      for (size_t tokens = 0; count < lines.size() && tokens < kBatchTokens;)
        tokens += lines[count++].src_len;
      batches.push_back(lines.first(count));
      lines = lines.subspan(count);
    }
    return batches;
  }
};

class ScoredLines final : public Prediction {
 public:
  ScoredLines(const InferenceModel& model, const Batcher& batcher)
      : Prediction(batcher), model_(model) {}

 private:
  std::vector<Example> plan() override {
    sources_ = {};
    std::vector<Example> units;
    for (size_t i = 0; i < inputs().size(); ++i) {
      encode(i, model_.src_reader(), sources_, kLongestPairByDefault, kAnyLength);
      result(i).candidates.push_back({inputs().text(i)});
      if (sources_.length(i) > 1) units.emplace_back(i, sources_.length(i), sources_.length(i));
    }
    return units;
  }

  void predict(std::span<const Example> units) override {
    Pass pass = Pass::evaluation();
    const Tensor scores = model_.log_probabilities({.src = gather(sources_, units).first}, pass);
    for (int64_t i = 0; const Example& unit : units) {
      result(unit.index).candidates[0].score = scores[i++].item<double>();
    }
  }

  const InferenceModel& model_;
  PackedIds sources_;
};

}  // namespace

std::unique_ptr<Prediction> LineScoring::start(const InferenceModel& model,
                                               const PredictionOptions& /*options*/) const {
  static const RunsOfLines batcher;
  return std::make_unique<ScoredLines>(model, batcher);
}

void LineScoring::write(const Result& result, const LineSink& output) const {
  const std::optional<double> score = result.candidates.at(0).score;
  output(score ? fmt::format("{:.4f}", *score) : "");
}

}  // namespace xtrain
