#include "test/arguments/trials.h"
#include "xtrain/base/strings.h"

// With one task whose corpus is one batch, every regimen trains as !SimpleTrainingRegimen does,
// whose arguments test/train has.
namespace xtrain::test {
namespace {

class OneTaskRegimens : public testing::TestWithParam<std::string> {
 protected:
  static bool is_simple(const std::string& kind) { return kind == "Simple"; }
  static bool leads_itself(const std::string& kind) {
    return kind == "StepSchedule" || kind == "Temperature";
  }

  // `course` has the limits, dev tasks and rules, which some regimens take from their first task.
  static std::string regimen_of(const std::string& kind, const std::string& own,
                                const std::string& course) {
    if (is_simple(kind)) return tagged("SimpleTrainingRegimen", {kPairs, own, course});
    const std::string task =
        tagged("SimpleTrainingTask", {kPairs, leads_itself(kind) ? "" : course});
    return tagged(kind + "MultiTaskTrainingRegimen",
                  {"tasks: " + task, own, leads_itself(kind) ? course : "",
                   kind == "StepSchedule" ? "train_steps: 20, report_every: 1" : ""});
  }

  Ran add(const std::string& own, const std::string& course = "run_for_steps: 3") {
    return trials.add({translator(), regimen_of(GetParam(), own, course)});
  }

  // The dev loss falls, so by this combinator the first checkpoint stays the best.
  Ran add_on_a_plateau(const std::string& rules) {
    return add(
        "trainer: !AdamTrainer {alpha: 0.01}",
        "run_for_steps: 7, dev_combinator: 'x[0]', dev_tasks: " + kLossOfPairs + ", " + rules);
  }

  Trials trials;
};

Strings verdicts_of(const Ran& ran) { return ran.logged<std::string>("checkpoint", "verdict"); }

}  // namespace

INSTANTIATE_TEST_SUITE_P(, OneTaskRegimens,
                         testing::Values("Simple", "SameBatch", "AlternatingBatch", "Serial",
                                         "StepSchedule", "Temperature"),
                         [](const auto& test) { return test.param; });

TEST_P(OneTaskRegimens, UpdateKeepAndReportAsAsked) {
  const std::string sgd = "trainer: !SimpleSGDTrainer {e0: 0.02, rescale_grads: 0}";
  const std::string once = "run_for_steps: 1";
  const std::string with_dev = "run_for_steps: 3, dev_tasks: " + kLossOfPairs;
  const Ran start = trials.add({translator()});
  const Ran usual = trials.add({translator(), one_update()});
  const Ran slower = add(sgd, once);
  const Ran averaged = add(sgd + ", loss_comb_method: avg", once);
  const Ran doubled = add(
      sgd + (GetParam() == "AlternatingBatch" ? ", update_every_within: 2" : ", update_every: 2"),
      once);
  const Ran smoothed = add(sgd + ", ema_decay: 0.125", once);
  const Ran from_zero = add("dev_zero: true", with_dev);
  const Ran last_two = add("keep_checkpoints: !KeepCheckpoints {count: 2}");
  const Ran best_two = add("save_num_checkpoints: 2", with_dev);
  const Ran counted = add("attachments: !SumReducer {name: pairs, value: sentences}",
                          "name: own name, run_for_steps: 20");
  const Ran timed_out = add("", "run_for_steps: 3, run_for_minutes: 1e-9");
  trials.run();

  const auto change = [&](const Ran& ran) {
    return change_of("model.decoder.scorer.bias", start, ran);
  };
  expect_multiple(change(slower), 0.02 / 0.1, change(usual));
  expect_multiple(change(averaged), 1.0 / 4, change(slower));
  expect_multiple(change(doubled), 2, change(slower));
  expect_multiple(change(smoothed), 1 - 0.125, change(slower));
  EXPECT_THAT(from_zero.logged("checkpoint", "step"), ElementsAre(0, 1, 2, 3));
  EXPECT_EQ(files_in(last_two.file(".mod.checkpoints")).size(), 2);
  EXPECT_EQ(files_in(best_two.file(".mod.checkpoints")).size(), 2);
  // A step schedule has one epoch.
  EXPECT_EQ(counted.logged<nlohmann::json>("epoch", "results").at(0).at("pairs"),
            GetParam() == "StepSchedule" ? 4 * 20 : 4);
  EXPECT_THAT(counted.read(".log"), HasSubstr("Training own name: "));
  EXPECT_THAT(timed_out.logged("report", "step"), ElementsAre());
}

TEST_P(OneTaskRegimens, MeetAPlateauAsAsked) {
  const Ran decaying = add_on_a_plateau("lr_decay: 0.5, lr_decay_times: 2");
  const Ran patient = add_on_a_plateau("lr_decay: 0.5, patience: 2, initial_patience: 3");
  const Ran stopping = add_on_a_plateau("stop_patience: 2");
  const Ran restarting =
      add_on_a_plateau("lr_decay: 0.5, lr_decay_times: 1, restart_trainer: true");
  trials.run();
  EXPECT_THAT(verdicts_of(decaying), ElementsAre("best", "decay", "decay", "stop"));
  EXPECT_EQ(decaying.logged("checkpoint", "lr").back(), 0.01 / 4);
  EXPECT_THAT(verdicts_of(patient),
              ElementsAre("best", "keep", "keep", "decay", "keep", "decay", "keep"));
  EXPECT_THAT(verdicts_of(stopping), ElementsAre("best", "keep", "stop"));
  EXPECT_THAT(verdicts_of(restarting), ElementsAre("best", "restart", "stop"));
}

TEST_P(OneTaskRegimens, SaveAsOftenAsAskedAndGiveUpOnInfinities) {
  // The weights are small enough to be saved, but the product of three of them overflows. The run
  // fails long before its first checkpoint.
  const std::string overflowing = on_letters("SeqLabeler", R"(transform: !MLP {
      hidden_layers: 3, activation: relu,
      param_init: !ConstInitializer {c: 1e15}, bias_init: !ConstInitializer {c: 1e15}})");
  const auto add_failing = [&](const std::string& own) {
    const std::string regimen =
        regimen_of(GetParam(), own,
                   GetParam() == "StepSchedule" ? "" : "run_for_steps: 20, dev_every_epochs: 20");
    return trials.add({overflowing, replace_all(regimen, "report_every: 1", "report_every: 20")});
  };
  const Ran seldom = add_failing("max_non_finite_updates: 5");
  const Ran often = add_failing("max_non_finite_updates: 4, save_every_minutes: 0");
  trials.run(1);
  EXPECT_THAT(seldom.read(".log"), HasSubstr("5 updates in a row"));
  EXPECT_THAT(often.read(".log"), HasSubstr("4 updates in a row"));
  const auto last_state = [](const Ran& ran) {
    Path last;
    for (const Path& file : files_in(ran.file(".mod.state"))) {
      if (file.extension() == ".safetensors") last = file.filename();
    }
    return last;
  };
  // One run never has cause to save. The other does so before its first update and after each of
  // the three that it survives, and states are numbered from 1.
  EXPECT_EQ(last_state(seldom), "");
  EXPECT_EQ(last_state(often), "state-000004.safetensors");
}

TEST(SimpleTrainingTask, CheckpointsAndReloadsAsAsked) {
  Trials trials;
  const auto add = [&](const std::string& arguments) {
    return trials.add(
        {translator(),
         tagged("SerialMultiTaskTrainingRegimen",
                {"tasks: " +
                 tagged("SimpleTrainingTask",
                        {kPairs, "run_for_epochs: 2, batcher: !InOrderBatcher {}", arguments})})});
  };
  const Ran by_sentences = add("dev_every: 3");
  const Ran by_tracker = add("dev_loss_tracker: !DevLossTracker {eval_every: 5}");
  add("reload_wait: true, reload_command: 'echo >> calls'");
  trials.run();
  EXPECT_THAT(by_sentences.logged("checkpoint", "step"), ElementsAre(3, 6, 8));
  EXPECT_THAT(by_tracker.logged("checkpoint", "step"), ElementsAre(5, 8));
  EXPECT_EQ(trials.read("calls"), "--epoch 0\n--epoch 1\n");
}

}  // namespace xtrain::test
