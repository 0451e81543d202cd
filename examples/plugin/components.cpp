// Four components of your own: a batcher, a loss calculator, a metric and an attachment.
#include <ATen/core/Tensor.h>
#include <xtrain/base/log.h>
#include <xtrain/data/batcher.h>
#include <xtrain/experiment/plugins.h>
#include <xtrain/metrics/evaluator.h>
#include <xtrain/models/loss_calculator.h>
#include <xtrain/text/unicode.h>
#include <xtrain/train/events.h>

#include <algorithm>

namespace {

using namespace xtrain;

class AreaBatcher final : public Batcher {
 public:
  // A plain struct with the defaults...
  struct Args {
    int max_area = 10'000;
  };
  // ...and one row for each member. Checking, saving, `describe` and `schema` follow from it.
  static constexpr auto spec = component<Batcher>(
      "AreaBatcher", "Fills a batch with random pairs, up to a total of source × target length.",
      arg("max_area", &Args::max_area, "The most that a batch may hold.").at_least(1));

  explicit AreaBatcher(const Args& args) : max_area_(args.max_area) {}

  // All chance comes from `random`, so that a resumed run finds the same batches.
  std::vector<std::span<Example>> cut(std::span<Example> examples, Random random) const override {
    random.shuffle(examples);
    std::vector<std::span<Example>> batches;
    while (!examples.empty()) {
      size_t count = 1;
      for (int64_t area = area_of(examples[0]);
           count < examples.size() && (area += area_of(examples[count])) <= max_area_;) {
        ++count;
      }
      batches.push_back(examples.first(count));
      examples = examples.subspan(count);
    }
    return batches;
  }

 private:
  static int64_t area_of(const Example& pair) { return int64_t{pair.src_len} * pair.trg_len; }

  int64_t max_area_;
};

class FocalLoss final : public LossCalculator {
 public:
  struct Args {
    double gamma = 1;
  };
  static constexpr auto spec = component<LossCalculator>(
      "FocalLoss", "Weights each sentence's loss by (1 − its probability)^gamma.",
      arg("gamma", &Args::gamma, "Higher cares less for what is learnt already.").at_least(0));

  explicit FocalLoss(const Args& args) : gamma_(args.gamma) {}

  Tensor loss(const Model& model, const Batch& batch, Pass& pass) const override {
    const Tensor log_probs = model.log_probabilities(batch, pass);  // [sentences]
    const Tensor weights = log_probs.detach().expm1().abs().pow(gamma_);
    return weights.dot(log_probs).neg();
  }

 private:
  double gamma_;
};

class LengthRatio final : public Evaluator {
 public:
  struct Args {};
  static constexpr auto spec =
      component<Evaluator>("LengthRatio", "The outputs' words over the first references'.");

  Score evaluate(std::span<const std::string> hypotheses,
                 std::span<const std::vector<std::string>> references) const override {
    size_t written = 0;
    size_t wanted = 0;
    for (size_t i = 0; i < hypotheses.size(); ++i) {
      written += split_words(hypotheses[i]).size();
      wanted += split_words(references[i][0]).size();
    }
    const double ratio = static_cast<double>(written) / static_cast<double>(wanted);
    return {.metric = "length_ratio",
            .value = ratio,
            .text = fmt::format("Length ratio: {:.3f}", ratio)};
  }
};

class SpikeCounter final : public Attachment {
 public:
  struct Args {
    double factor = 3;
  };
  static constexpr auto spec = component<Attachment>(
      "SpikeCounter", "Counts the updates whose gradient is much longer than the last one's.",
      arg("factor", &Args::factor, "How much longer.").above(1));

  explicit SpikeCounter(const Args& args) : factor_(args.factor) {}

  void updated(const Progress& /*progress*/, const UpdateStats& update) override {
    if (last_norm_ && update.gradient_norm > factor_ * *last_norm_) ++spikes_;
    last_norm_ = update.gradient_norm;
  }

  void finished(const Progress& progress) override {
    log::info("Gradient spikes: {} in {} updates", spikes_, progress.step);
  }

  // Saves and restores what changes.
  void exchange(const State& state) override {
    state.field("spikes", spikes_);
    state.field("last_norm", last_norm_);
  }

 private:
  double factor_;
  int64_t spikes_ = 0;
  std::optional<double> last_norm_;
};

}  // namespace

extern "C" void xtrain_plugin_v1(xtrain::Registry& registry) {
  registry.add<AreaBatcher>();
  registry.add<FocalLoss>();
  registry.add<LengthRatio>();
  registry.add<SpikeCounter>();
  registry.add_short_name("length_ratio", "!LengthRatio {}");
}
