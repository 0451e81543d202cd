#include "test/models/model_bench.h"
#include "test/support/tensors.h"
#include "xtrain/metrics/evaluator.h"
#include "xtrain/models/distillation_loss.h"
#include "xtrain/models/encoder_decoder.h"
#include "xtrain/search/search_strategy.h"

namespace xtrain::test {
namespace {

Batch two_pairs() {
  Batch batch;
  batch.add(Tokens{2, 3, 4, 1}, Tokens{6, 7, 1}, 0);
  batch.add(Tokens{9, 1}, Tokens{2, 2, 8, 1}, 1);
  return batch;
}

double loss_of(const std::string& calculator, const Model& model,
               const Batch& batch = two_pairs()) {
  Pass pass = Pass::evaluation();
  return build_any<LossCalculator>(calculator)->loss(model, batch, pass).item<double>();
}

}  // namespace

TEST(RDrop, AddsAQuarterOfAlphaTimesTheDivergencesOfTwoPasses) {
  const auto training_loss = [](const std::string& arguments, const Batch& batch) {
    Context context;
    const auto model = small_model("!Transformer", "layers: 1, heads: 2, " + arguments, context);
    Pass pass = Pass::training(Random(1));
    Pass same = pass;
    return std::pair(model->negative_log_likelihood(batch, pass).item<double>(),
                     dynamic_cast<const EncoderDecoder&>(*model).trace(batch, same).log_probs);
  };
  Batch other_masks = two_pairs();
  for (uint64_t& id : other_masks.sentence_ids) id = ~id;
  const auto [first, p] = training_loss("", two_pairs());
  const auto [second, q] = training_loss("", other_masks);
  const auto divergences = p.exp().sub(q.exp()).mul(p.sub(q)).sum().item<double>();
  EXPECT_GT(divergences, 0.1);
  EXPECT_NEAR(training_loss("r_drop: 6", two_pairs()).first,
              ((first + second) / 2) + (1.5 * divergences), 1e-4);
}

TEST(RDrop, AppliesToLossesThatAreBuiltOnATrace) {
  Context context;
  const auto model = small_model("!Transformer", "layers: 1, heads: 2, r_drop: 6", context);
  const auto& traced = dynamic_cast<const EncoderDecoder&>(*model);
  const auto corner = [](const EncoderDecoder::Trace& trace) { return trace.log_probs[0][0]; };
  Batch other_masks = two_pairs();
  for (uint64_t& id : other_masks.sentence_ids) id = ~id;
  Pass pass = Pass::training(Random(1));
  Pass same = pass;
  const Tensor p = traced.trace(two_pairs(), same).log_probs;
  const Tensor q = traced.trace(other_masks, same).log_probs;
  const auto divergences =
      (p.exp().mul(p.sub(q)).sum().add(q.exp().mul(q.sub(p)).sum())).item<double>();
  EXPECT_GT(divergences, 0.1);
  EXPECT_NEAR(traced.traced_loss(two_pairs(), pass, corner).item<double>(),
              (p.add(q)[0][0].item<double>() / 2) + (1.5 * divergences), 1e-4);
}

TEST(MinRiskLoss, IsTheExpectedMetricOverTheOutputsFound) {
  Context context;
  const auto model = small_model("!DefaultTranslator", "", context);
  const std::string beam = "!BeamSearch {beam_size: 6, max_len: 4, one_best: false}";
  const Batch batch = two_pairs();
  const auto found =
      build_any<SearchStrategy>(beam)->search({dynamic_cast<const Generator&>(*model), batch.src});
  double expected = 0;
  for (size_t i = 0; i < batch.size(); ++i) {
    const std::vector reference{
        model->trg_reader().decode(batch.trg[i].first(batch.trg[i].size() - 1))};
    double risk = 0;
    double total = 0;
    for (const Hypothesis& output : found[i]) {
      const std::vector text{model->trg_reader().decode(output.tokens)};
      const double weight = std::exp(3 * output.log_probability);
      risk +=
          weight * build_any<Evaluator>("!WEREvaluator {}")->evaluate(text, {&reference, 1}).value;
      total += weight;
    }
    expected += risk / total;
  }
  const std::string arguments =
      "alpha: 3, evaluation_metric: !WEREvaluator {}, search_strategy: " + beam;
  EXPECT_NEAR(loss_of("!MinRiskLoss {inv_eval: false, " + arguments + "}", *model), expected, 1e-5);
  EXPECT_NEAR(loss_of("!MinRiskLoss {" + arguments + "}", *model), -expected, 1e-5);
}

TEST(MinRiskLoss, SamplesASentenceAlikeInAnyBatch) {
  Context context;
  const auto model = small_model("!Transformer", "layers: 1", context);
  const std::string risk =
      "!MinRiskLoss {alpha: 0.5, search_strategy: !SamplingSearch {sample_size: 20, max_len: 5}}";
  const Batch batch = two_pairs();
  double apart = 0;
  for (size_t i = 0; i < batch.size(); ++i) {
    Batch alone;
    alone.add(batch.src, i, batch.trg[i], i);
    apart += loss_of(risk, *model, alone);
  }
  EXPECT_LT(apart, 0);
  EXPECT_NEAR(loss_of(risk, *model), apart, 1e-5);
}

TEST(DistillationLoss, MixesTheCrossEntropyWithTheTeacherAndTheUsualLoss) {
  Context context;
  const auto student = small_model("!Transformer", "layers: 1, heads: 2", context);
  const Registry registry = builtin_registry();
  const auto experiment = load_component<Experiment>(parse_yaml(R"(!Experiment
name: e
exp_global: !ExpGlobal {default_layer_dim: 8, model_file: m, log_file: l}
model: !DefaultTranslator {src_reader: !PlainTextReader {vocab_size: 11}, trg_reader: !Ref model.src_reader})"),
                                                     registry);
  const Child<Model>& child = experiment.args_if<Experiment>()->model;
  Context teachers;
  const auto teacher = teachers.build(child);
  const auto log_probs_of = [](const Model& model) {
    Pass pass = Pass::evaluation();
    return dynamic_cast<const EncoderDecoder&>(model).trace(two_pairs(), pass).log_probs;
  };
  const auto cross_entropy =
      -log_probs_of(*teacher).exp().mul(log_probs_of(*student)).sum().item<double>();
  Pass pass = Pass::evaluation();
  const DistillationLoss loss({.teacher = child, .teacher_weight = 0.75}, teachers);
  EXPECT_NEAR(loss.loss(*student, two_pairs(), pass).item<double>(),
              (0.75 * cross_entropy) + (0.25 * loss_of("!MLELoss {}", *student)), 1e-4);
}

TEST(CompositeLoss, IsAWeightedSum) {
  Context context;
  const auto model = small_model("!DefaultTranslator", "", context);
  EXPECT_NEAR(
      loss_of("!CompositeLoss {pt_losses: [!MLELoss {}, !MLELoss {}], loss_weight: [2, 0.5]}",
              *model),
      2.5 * loss_of("!MLELoss {}", *model), 1e-4);
}

}  // namespace xtrain::test
