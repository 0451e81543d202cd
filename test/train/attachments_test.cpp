#include "test/train/scripted.h"
#include "xtrain/text/line_reader.h"
#include "xtrain/text/unicode.h"

namespace xtrain::test {
namespace {

const Strings kReducers{
    "train.attachments.append=!SumReducer {name: tokens, value: trg_tokens}",
    "train.attachments.append=!MeanReducer {name: length, value: trg_tokens, size: sentences}",
    "train.attachments.append=!MeanReducer {name: size, value: sentences}",
    "train.attachments.append=!LambdaReducer {name: least, value: sentences, function: min(x)}",
    "train.batcher.batch_size=20"};

}  // namespace

TEST(Reducers, FoldEachEpochAfresh) {
  const Toy toy;
  train(toy, kReducers);
  const auto tokens =
      static_cast<double>(split_words(toy.read("train.trg")).size() + Toy::kTrainPairs);
  const nlohmann::json expected{
      {"tokens", tokens}, {"length", tokens / 48}, {"size", 16}, {"least", 8}};
  const auto epochs = toy.records("epoch");
  ASSERT_EQ(epochs.size(), 2);
  for (const nlohmann::json& epoch : epochs) EXPECT_EQ(epoch["results"], expected);
}

TEST(Reducers, GoOnWhereAResumedEpochStood) {
  const Toy unbroken;
  train(unbroken, kReducers);
  const Toy resumed;
  train(resumed, kReducers + Strings{"train.run_for_steps=4"});
  EXPECT_THAT(train(resumed, kReducers).log, HasSubstr("Resuming epoch 2 of 2"));
  EXPECT_EQ(resumed.records("epoch"), unbroken.records("epoch"));
}

TEST(Reducers, MustDifferInName) {
  EXPECT_THAT(error_of([] {
                train({"train.attachments=[!SumReducer {name: a}, !MeanReducer {name: a}]"});
              }),
              HasSubstr("two reducers are named 'a'"));
}

TEST(EpochTimer, SpeaksOnlyOfSeveralEpochs) {
  EXPECT_THAT(train({}).log,
              AllOf(HasSubstr("Starting epoch 2 of 2"), HasSubstr("Epoch 2 of 2 took 0:00:")));
  EXPECT_THAT(train({"train.run_for_epochs=1"}).log, Not(HasSubstr("Starting epoch")));
}

TEST(ProgressBar, WritesPlainLinesOffATerminal) {
  EXPECT_THAT(train({"train.attachments=[!ProgressBar {stats: [step, lr]}]"}).log,
              AllOf(HasSubstr("Epoch 1, 50%: step 3, lr 0.01, "), HasSubstr("24/48 sentences"),
                    Not(HasSubstr("\r"))));
}

TEST(TrainingLog, ReportsEveryFewSentencesAndAtAnEpochsEnd) {
  const Toy toy;
  train(toy, {"train.train_loss_tracker.report_every=30"});
  std::vector<int> steps;
  for (const nlohmann::json& record : toy.records("report")) steps.push_back(record["step"]);
  EXPECT_THAT(steps, ElementsAre(4, 6, 10, 12));
  const auto first = nlohmann::json::parse(read_lines(toy / "out/toy.log.jsonl").at(0));
  EXPECT_EQ(first["epoch"], 32.0 / 48);
  EXPECT_EQ(first["lr"], 0.01);
  EXPECT_GT(first["trg_tokens_per_s"], 0);
  EXPECT_THAT(toy.read("out/toy.log"), HasSubstr(fmt::format("Epoch 0.6667: train_loss/word={:.4f}",
                                                             first["loss"].get<double>())));
}

}  // namespace xtrain::test
