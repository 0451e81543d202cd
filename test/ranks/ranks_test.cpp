#include <csignal>

#include "test/support/program.h"
#include "test/support/regimens.h"
#include "test/support/toy_amr.h"
#include "test/support/toy_pretrained.h"
#include "test/support/toy_runs.h"
#include "test/support/toy_treebank.h"
#include "xtrain/base/strings.h"

namespace xtrain::test {
namespace {

using testing::Not;

Outcome run_on(int ranks, const Toy& toy, const Strings& command) {
  return Program(toy.path(), on_ranks(ranks, command)).wait();
}

template <class Task>
void expect_ranks_to_follow_one_process(int ranks, const Strings& settings, size_t least_reports) {
  const Task alone;
  const Task together;
  const Outcome expected = xtrain(alone, toy_command(settings));
  const Outcome found = run_on(ranks, together, toy_command(settings));
  ASSERT_THAT(found, exits(0, fmt::format("{} ranks of 1 thread", ranks)));
  expect_same_training(together, alone, least_reports);
  EXPECT_NEAR(together.results()["dev_score"].template get<double>(),
              alone.results()["dev_score"].template get<double>(), 1e-3);
  EXPECT_EQ(found.out, expected.out);
  EXPECT_EQ(together.read("out/toy.hyp"), alone.read("out/toy.hyp"));
}

Launch long_run() {
  return noting_process_ids(
      on_ranks(2, toy_command({"train.run_for_epochs=100000", kEveryUpdate})));
}

void expect_to_go_on(const Toy& toy) {
  const int epochs = toy.records().back()["epoch"].get<int>() + 2;
  const Strings command =
      toy_command({fmt::format("train.run_for_epochs={}", epochs), kEveryUpdate});
  EXPECT_THAT(xtrain(toy, command), exits(0, "Resuming"));
  EXPECT_EQ(toy.records("report").size(), epochs * Toy::kTrainPairs / Toy::kBatchSize);
}

}  // namespace

TEST(Ranks, TwoFollowOneProcessForAHundredUpdates) {
  expect_ranks_to_follow_one_process<Toy>(2, {"train.run_for_epochs=17", kEveryUpdate}, 100);
}

TEST(Ranks, MayOutnumberTheSentencesOfABatch) {
  expect_ranks_to_follow_one_process<Toy>(
      3,
      {"train.batcher.batch_size=2", "train.update_every=5", "exp_global.loss_comb_method=avg",
       "train.ema_decay=0.9", "train.lr_decay=0.5", "train.restart_trainer=true", kEveryUpdate},
      9);
}

TEST(Ranks, ShareSeveralTasks) {
  expect_ranks_to_follow_one_process<Toy>(
      2,
      {regimen("SameBatch", {toy_task("a", "run_for_epochs: 2, " + kToyDevLoss), toy_task("b")})},
      2);
}

TEST(Ranks, FineTunePartsOfAPublishedModel) {
  expect_ranks_to_follow_one_process<WithPublished<ToyTreebank>>(
      2,
      {kToyBert, "train.trainer.rate_factors={model.encoder.encoder.0: 0}",
       "train.run_for_epochs=3"},
      3);
  expect_ranks_to_follow_one_process<WithPublished<Toy>>(2, {kToyFlan}, 2);
}

TEST(Ranks, TrainAndRunAnnotators) {
  expect_ranks_to_follow_one_process<ToyTreebank>(2, {"train.run_for_epochs=3"}, 3);
}

TEST(Ranks, TrainAndRunAnAmrParser) {
  expect_ranks_to_follow_one_process<ToyAmr>(2, {"train.run_for_epochs=3"}, 3);
}

TEST(Ranks, ResumeExactlyOnAsManyAndCloselyOnAnyNumber) {
  const auto epochs = [](int count) {
    return toy_command({fmt::format("train.run_for_epochs={}", count), kEveryUpdate});
  };
  const Toy unbroken;
  ASSERT_THAT(run_on(2, unbroken, epochs(3)), exits(0));
  const Toy same;
  ASSERT_THAT(run_on(2, same, epochs(1)), exits(0));
  ASSERT_THAT(run_on(2, same, epochs(3)), exits(0, "Resuming"));
  EXPECT_TRUE(same.weights() == unbroken.weights());

  const Toy changing;
  ASSERT_THAT(run_on(2, changing, epochs(1)), exits(0));
  ASSERT_THAT(xtrain(changing, epochs(2)), exits(0, "began with 2 ranks"));
  ASSERT_THAT(run_on(3, changing, epochs(3)), exits(0, "goes on with 3 ranks"));
  expect_same_training(changing, unbroken, 18);
}

TEST(Ranks, OnlyTheFirstTouchesFilesOrRunsCommands) {
  const Toy toy;
  make_folder(toy / "elsewhere");
  Launch launch =
      on_ranks(2, toy_command({"train.reload_command=echo >> calls", "train.reload_wait=true",
                               "sweep=!Sweep {seeds: [1, 2]}"}));
  launch.launcher = launch.launcher +
                    Strings{"sh", "-c", R"([ $PMIX_RANK = 0 ] || cd elsewhere; exec "$0" "$@")"};
  ASSERT_THAT(Program(toy.path(), launch).wait(), exits(0));
  EXPECT_THAT(files_in(toy / "elsewhere"), testing::IsEmpty());
  EXPECT_EQ(toy.read("calls"), "--epoch 0\n--epoch 1\n--epoch 0\n--epoch 1\n");
}

TEST(Ranks, ReportAMistakeOnce) {
  const Toy toy;
  const Outcome outcome = run_on(2, toy, toy_command({"train.run_for_epoch=1"}));
  EXPECT_THAT(outcome, exits(2, "did you mean"));
  EXPECT_EQ(outcome.err.find("did you mean"), outcome.err.rfind("did you mean"));
  EXPECT_THAT(run_on(2, toy, toy_command() + Strings{"--jobs", "2"}), exits(2, "--jobs cannot"));
}

TEST(Ranks, ShowWhyAnotherCannotStart) {
  Launch launch = on_ranks(2, toy_command());
  launch.launcher =
      launch.launcher +
      Strings{"sh", "-c", R"([ $PMIX_RANK = 0 ] || export XTRAIN_KERNELS=x; exec "$0" "$@")"};
  EXPECT_THAT(Program(Toy().path(), launch).wait(), exits(2, "XTRAIN_KERNELS must be"));
}

TEST(Ranks, EndWhenOneIsKilledOrAskedToStop) {
  for (const auto& [rank, signal] :
       {std::pair(1, SIGKILL), std::pair(0, SIGKILL), std::pair(1, SIGTERM)}) {
    const Toy toy;
    Program job(toy.path(), long_run());
    job.await_log("Starting epoch 3");
    signal_rank(toy, rank, signal);
    EXPECT_THAT(job.wait(), Not(exits(0)));
    expect_to_go_on(toy);
  }
}

TEST(Ranks, EndWhenOneFallsSilent) {
  for (const int rank : {0, 1}) {
    const Toy toy;
    Launch launch = long_run();
    launch.environment.emplace_back("XTRAIN_RANK_TIMEOUT=2");
    Program job(toy.path(), launch);
    job.await_log("Starting epoch 3");
    signal_rank(toy, rank, SIGSTOP);
    EXPECT_THAT(job.wait(), exits(1, fmt::format("rank {} has been silent for 2 seconds", rank)));
    expect_to_go_on(toy);
  }
}

TEST(Ranks, FineTuneAModelWhoseVocabularyGrows) {
  const Toy toy;
  ASSERT_THAT(xtrain(toy, toy_command()), exits(0));
  toy.write("train.trg", replace_all(toy.read("train.trg"), "A", "Ж"));
  toy.write("tune.yaml", "tuned: !LoadSerialized {filename: out/toy.mod}");
  EXPECT_THAT(run_on(2, toy, {"tune.yaml", "--threads", "1"}),
              AllOf(exits(0, "2 ranks"), exits(0, "gains 1 token")));
}

}  // namespace xtrain::test
