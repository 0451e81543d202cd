
#include "test/arguments/trials.h"

namespace xtrain::test {
namespace {

// Each batch is reported, and the weights stay as they began.
std::string watched(const std::string& arguments) {
  return tagged("SimpleTrainingRegimen", {kStillTrainer, kEachReport, arguments});
}

std::string watched_as_task(const std::string& arguments) {
  return tagged(
      "SerialMultiTaskTrainingRegimen",
      {kStillTrainer, "tasks: " + tagged("SimpleTrainingTask", {kEachReport, arguments})});
}

std::vector<double> sorted(std::vector<double> values) {
  std::ranges::sort(values);
  return values;
}

}  // namespace

TEST(TrainingData, IsLimitedSampledAndMixedAsAsked) {
  Trials trials;
  // With </s>, the sources have 3, 4, 2 and 5 tokens and the targets 16, 2, 8 and 4, so a sum
  // tells which pairs were in a batch.
  trials.write("trg", fmt::format("{}\nA\n{}\nA A A\n", repeat("A ", 15), repeat("A ", 7)));
  trials.write("one", "a\n");
  trials.write("three", "a a\na a\na a\n");
  const std::string mixed = R"(corpora: [!Corpus {src_file: one, trg_file: one, weight: 3},
                                         !Corpus {src_file: three, trg_file: three, weight: 1}])";
  for (const auto regimen : {watched, watched_as_task}) {
    for (const auto& [arguments, tokens] :
         std::map<std::string, int>{{kPairs, 16 + 2 + 8 + 4},
                                    {kPairs + ", max_src_len: 3", 16 + 8},
                                    {kPairs + ", max_trg_len: 4", 2 + 4},
                                    {kPairs + ", max_num_train_sents: 3", 16 + 2 + 8},
                                    {mixed, (3 * 2) + 3}}) {
      const Ran ran = trials.add({translator(), regimen("run_for_epochs: 1, " + arguments)});
      trials.then(arguments, [ran, count = tokens] {
        EXPECT_THAT(ran.logged("report", "trg_tokens"), ElementsAre(count));
      });
    }
    const Ran sampled =
        trials.add({translator(), regimen(kPairs + ", run_for_epochs: 6, sample_train_sents: 2")});
    trials.then("sample_train_sents", [=] {
      EXPECT_EQ(sampled.logged("report", "sentences"), std::vector<double>(6, 2));
      const std::vector<double> tokens = sampled.logged("report", "trg_tokens");
      EXPECT_THAT(tokens, testing::Each(testing::AnyOf(6, 10, 12, 18, 20, 24)));
      EXPECT_THAT(tokens, testing::Contains(Not(tokens.at(0))));
    });
  }
  trials.run();
}

TEST(SortingBatchers, KeepTheirBudgetAndBreakTiesAsAsked) {
  Trials trials;
  // Twelve different pairs of 3 + 3 tokens. A batch is known by its loss.
  std::string lines;
  for (const char first : {'a', 'b', 'c'}) {
    for (const char second : {'a', 'b', 'c', 'd'}) lines += {first, ' ', second, '\n'};
  }
  trials.write("src", lines);
  trials.write("trg", lines);
  const auto add = [&](const std::string& batcher) {
    return trials.add({translator(), watched(kPairs + ", run_for_epochs: 1, batcher: " + batcher)});
  };
  const Ran in_order = add("!InOrderBatcher {batch_size: 3}");
  for (const char* order : {"Src", "Trg", "SrcTrg", "TrgSrc"}) {
    for (const auto& [prefix, size] :
         {std::pair("", "batch_size: 3"), std::pair("Word", "words_per_batch: 23"),
          std::pair("Word", "avg_batch_size: 3")}) {
      const std::string tag = fmt::format("{}{}Batcher", prefix, order);
      const Ran fixed = add(tagged(tag, {size, "break_ties_randomly: false"}));
      const Ran mixed = add(tagged(tag, {size}));
      trials.then(tagged(tag, {size}), [=] {
        const auto as_in_the_file = testing::Pointwise(testing::DoubleNear(1e-5),
                                                       sorted(in_order.logged("report", "loss")));
        EXPECT_THAT(mixed.logged("report", "sentences"), ElementsAre(3, 3, 3, 3));
        EXPECT_THAT(sorted(fixed.logged("report", "loss")), as_in_the_file);
        EXPECT_THAT(sorted(mixed.logged("report", "loss")), Not(as_in_the_file));
      });
    }
  }
  trials.run();
}

TEST(TrainLossTracker, CanAverageSinceTheEpochBegan) {
  Trials trials;
  const auto add = [&](const std::string& argument) {
    return trials.add(
        {translator(), tagged("SimpleTrainingRegimen",
                              {kPairs, "run_for_epochs: 2, batcher: !InOrderBatcher {}",
                               "train_loss_tracker: " +
                                   tagged("TrainLossTracker", {"report_every: 1", argument})})});
  };
  const Ran each = add("");
  const Ran running = add("accumulative: true");
  trials.run();
  const std::vector<double> losses = each.logged("report", "loss");
  const std::vector<double> tokens = each.logged("report", "trg_tokens");
  ASSERT_EQ(losses.size(), 8);
  std::vector<double> expected;
  double total = 0;
  double words = 0;
  for (size_t i = 0; i < losses.size(); ++i) {
    if (i == 4) total = words = 0;
    total += losses[i] * (tokens[i] - 1);
    words += tokens[i] - 1;
    expected.push_back(total / words);
  }
  EXPECT_THAT(running.logged("report", "loss"),
              testing::Pointwise(testing::DoubleNear(1e-6), expected));
}

}  // namespace xtrain::test
