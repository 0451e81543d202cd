#include <cmath>
#include <numeric>

#include "test/arguments/trials.h"

namespace xtrain::test {

// The word of the first batch has a gradient g in the first update and none in the second.
// Corrected for bias, the moments are first g and g^2, and then g * beta_1 / (1 + beta_1) and
// g^2 * beta_2 / (1 + beta_2).
TEST(AdamMoments, CarryAGradientIntoTheNextUpdateByTheirDecays) {
  Trials trials;
  trials.write("two", "a\nb\n");
  const Ran start = trials.add({translator()});
  // With each goes its second rate as a share of its first.
  for (const auto& [trainer, rate] : std::map<std::string, double>{
           {"!AdamTrainer {alpha: 0.1", 1},
           {"!MuonTrainer {alpha: 0.1", 1},
           {"!NoamTrainer {dim: 100, warmup_steps: 0", 1 / std::sqrt(2)}}) {
    for (const double beta_1 : {0.25, 0.75}) {
      const std::string whole =
          fmt::format("{}, beta_1: {}, beta_2: 0.5, eps: 1e-20}}", trainer, beta_1);
      const auto after = [&](int updates) {
        return trials.add(
            {translator(),
             tagged("SimpleTrainingRegimen",
                    {"src_file: two, trg_file: two, batcher: !InOrderBatcher {batch_size: 1}",
                     "trainer: " + whole, fmt::format("run_for_steps: {}", updates)})});
      };
      const Ran first = after(1);
      const Ran second = after(2);
      const double share = rate * (beta_1 / (1 + beta_1)) / std::sqrt(0.5 / 1.5);
      trials.then(whole, [=] {
        const std::vector<float> early = change_of("model.src_embedder.weight", start, first);
        const std::vector<float> late = change_of("model.src_embedder.weight", first, second);
        // Batches are shuffled, so the word is a or b, whose rows follow those of <s> and </s>.
        const int begin = 8 * (early.at(16) != 0 ? 2 : 3);
        expect_multiple({late.begin() + begin, late.begin() + begin + 8}, share,
                        {early.begin() + begin, early.begin() + begin + 8});
      });
    }
  }
  trials.run();
}

// A classifier's transform reads one vector of one sentence, so its gradient has one singular
// value. That is scaled to 1, and each step puts it through the polynomial of Jordan et al. (2024).
TEST(MuonTrainer, TakesSoManyNewtonSchulzSteps) {
  Trials trials;
  trials.write("one", "a b\n");
  trials.write("class", "0\n");
  const std::string model =
      tagged("SequenceClassifier", {"src_reader: " + kLetters, "trg_reader: !IDReader {}",
                                    "transform: !NonLinear {}, scorer: !Softmax {vocab_size: 3}"});
  const Ran start = trials.add({model});
  double singular = 1;
  for (int steps = 1; steps <= 4; ++steps) {
    singular =
        (3.4445 * singular) - (4.775 * std::pow(singular, 3)) + (2.0315 * std::pow(singular, 5));
    const Ran ran = trials.add(
        {model, tagged("SimpleTrainingRegimen",
                       {"src_file: one, trg_file: class, run_for_steps: 1",
                        fmt::format("trainer: !MuonTrainer {{alpha: 1, newton_schulz_steps: {}}}",
                                    steps)})});
    trials.then(std::to_string(steps), [=] {
      const std::vector<float> change = change_of("model.transform.0.weight", start, ran);
      const double squares = std::inner_product(change.begin(), change.end(), change.begin(), 0.0);
      // The size of an Adam update is taken to be 0.2 times the root of the width.
      EXPECT_NEAR(std::sqrt(squares), 0.2 * std::sqrt(8) * singular, 1e-4);
    });
  }
  trials.run();
}

}  // namespace xtrain::test
