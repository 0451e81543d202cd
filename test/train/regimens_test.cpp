#include "test/support/regimens.h"
#include "test/train/scripted.h"
#include "xtrain/train/temperature_regimen.h"

namespace xtrain::test {
namespace {

// Notes whose loss is asked for.
class SignedLoss final : public LossCalculator {
 public:
  struct Args {
    std::string mark{};
  };
  static constexpr auto spec =
      component<LossCalculator>("SignedLoss", "Signs.", arg("mark", &Args::mark, "With this."));
  explicit SignedLoss(Args args) : args_(std::move(args)) {}

  Tensor loss(const Model& model, const Batch& batch, Pass& pass) const override {
    marks += args_.mark;
    EXPECT_EQ(std::set(batch.sentence_ids.begin(), batch.sentence_ids.end()).size(), batch.size());
    return MLELoss().loss(model, batch, pass);
  }
  static inline std::string marks;

 private:
  Args args_;
};

struct UpdateMarker final : Attachment {
  struct Args {};
  static constexpr auto spec =
      component<Attachment>("UpdateMarker", "Ends each update with a dot.");
  void updated(const Progress& /*progress*/, const UpdateStats& /*update*/) override {
    SignedLoss::marks += '.';
  }
};

std::string signed_task(const std::string& name, const std::string& arguments = "") {
  return toy_task(name, "loss_calculator: !SignedLoss {mark: " + name + "}, " + arguments);
}

std::string scores_of(const std::string& list) {
  return "dev_tasks: [!ScriptedScores {scores: [" + list + "]}]";
}

struct Schedule {
  explicit Schedule(const std::string& setting) {
    Registry registry = builtin_registry();
    registry.add<SignedLoss>();
    registry.add<UpdateMarker>();
    registry.add<ScriptedScores>();
    start_runtime(1);
    const Request request{
        .settings = {setting, "train.attachments=[!UpdateMarker {}]", "evaluate=[]"}};
    log = log_of([&] {
      run_experiment(load_experiments(toy / "toy.yaml", request, registry).at(0), registry, false);
    });
    order = std::exchange(SignedLoss::marks, {});
  }

  // "step:verdict" for each checkpoint that decides.
  Strings verdicts() const {
    Strings found;
    for (const nlohmann::json& record : toy.records("checkpoint")) {
      if (record["deciding_score"].is_null()) continue;
      found.push_back(
          fmt::format("{}:{}", record["step"].get<int>(), record["verdict"].get<std::string>()));
    }
    return found;
  }

  Toy toy;
  std::string log;
  std::string order;
};

std::string config_error(const std::string& setting) {
  const Toy toy;
  return error_of(
      [&] { load_experiments(toy / "toy.yaml", {.settings = {setting}}, builtin_registry()); });
}

}  // namespace

TEST(SameBatch, TakesEveryTaskEachStepAndTheFirstAloneDecides) {
  const Schedule run(regimen("SameBatch",
                             {signed_task("a", "run_for_epochs: 2, " + scores_of("2, 1")),
                              signed_task("b", scores_of("1, 2, 3, 4")), signed_task("c")},
                             "n_task_steps: [1, 2, 1]"));
  EXPECT_EQ(run.order, repeat("abbc.", 12));
  EXPECT_THAT(run.verdicts(), ElementsAre("6:best", "12:keep"));
  EXPECT_EQ(run.toy.records("checkpoint").size(), 6);
  EXPECT_THAT(run.log,
              AllOf(HasSubstr("from update 6 of 12"), HasSubstr(" [b]"), HasSubstr("b loss=")));
}

TEST(SameBatch, AppliesAPartialLastWindow) {
  const Schedule run(regimen("SameBatch", {signed_task("a", "run_for_epochs: 1"), signed_task("b")},
                             "update_every: 4"));
  EXPECT_EQ(run.order, "abababab.abab.");
}

TEST(Alternating, DrawsByWeightUntilTheFirstTaskEnds) {
  const Schedule run(
      regimen("AlternatingBatch",
              {signed_task("a", "run_for_epochs: 20"), signed_task("b"), signed_task("c")},
              "task_weights: [0.25, 0.75, 0], update_every_within: 2"));
  EXPECT_THAT(run.order, testing::MatchesRegex("((aa|bb)[.])*aa[.]"));
  EXPECT_EQ(std::ranges::count(run.order, 'a'), 120);
  EXPECT_NEAR(std::ranges::count(run.order, 'b'), 360, 130);
  const Schedule across(regimen("AlternatingBatch",
                                {signed_task("a", "run_for_steps: 20"), signed_task("b")},
                                "update_every_across: 3"));
  EXPECT_THAT(across.order, AllOf(testing::MatchesRegex("([ab]{3}[.]){20}"), HasSubstr("ab")));
}

TEST(Serial, TrainsEachTaskToItsOwnEndByItsOwnScores) {
  const Schedule run(
      regimen("Serial", {signed_task("a", "stop_patience: 1, " + scores_of("9, 8")),
                         signed_task("b", "run_for_steps: 8, " + scores_of("1, 2"))}));
  EXPECT_EQ(run.order, repeat("a.", 12) + repeat("b.", 8));
  EXPECT_THAT(run.verdicts(), ElementsAre("6:best", "12:stop", "18:best", "20:best"));
}

TEST(StepSchedule, GivesEachTaskExactlyItsStepsAfterPretrainingInOrder) {
  const Schedule run(
      regimen("StepSchedule", {signed_task("a"), signed_task("b"), signed_task("c")},
              "pretrain_steps: [3, 2, 0], train_steps: [7, 0, 20], report_every: 10, " +
                  scores_of("1, 3, 3, 2")));
  EXPECT_THAT(run.order, AllOf(testing::StartsWith("a.a.a.b.b."), HasSubstr("c.a.c.")));
  EXPECT_EQ(std::ranges::count(run.order, 'a'), 10);
  EXPECT_EQ(std::ranges::count(run.order, 'b'), 2);
  EXPECT_EQ(std::ranges::count(run.order, 'c'), 20);
  EXPECT_THAT(run.verdicts(), ElementsAre("10:best", "20:best", "30:keep", "32:keep"));
  EXPECT_EQ(run.toy.records("checkpoint").back()["steps_made"],
            nlohmann::json({{"a", 10}, {"b", 2}, {"c", 20}}));
}

TEST(Temperature, PrintsTheWorkedExample) {
  EXPECT_THAT(temperature_table(Strings{"big", "small"}, std::vector<int64_t>{100, 10}, 0.8),
              ElementsAre("Task   Batches   Share  Scaled  Weight  Epochs",
                          "big        100  0.9091      94  0.8632    1.05 *",
                          "small       10  0.0909      15  0.1368    0.66"));
}

TEST(Temperature, DrawsAllTasksBatchesInAnEpochAndGoesByTheMeanScore) {
  const Schedule run(regimen("Temperature",
                             {signed_task("a", scores_of("1, 4, 3")),
                              signed_task("b", "max_num_train_sents: 8, " + scores_of("5, 1, 4"))},
                             "tau: 0, run_for_epochs: 25, dev_every_epochs: 10"));
  EXPECT_THAT(run.log, HasSubstr("a           6  0.8571       3  0.5000    1.71 *"));
  EXPECT_EQ(run.order.size(), 2 * 25 * 7);
  EXPECT_NEAR(std::ranges::count(run.order, 'b'), 87, 20);
  EXPECT_THAT(run.verdicts(), ElementsAre("70:best", "140:keep", "175:best"));
  EXPECT_EQ(run.toy.records("checkpoint").back()["deciding_score"], 3.5);
}

TEST(Regimens, RefuseOrFlagSettingsThatCannotWork) {
  const Strings two{toy_task("a", "run_for_epochs: 1"), toy_task("b")};
  EXPECT_THAT(config_error(regimen("SameBatch", two, "n_task_steps: [1]")),
              HasSubstr("one number for each of the 2 tasks"));
  EXPECT_THAT(config_error(regimen("AlternatingBatch", two, "task_weights: [1, 1]")),
              HasSubstr("must sum to 1"));
  EXPECT_THAT(config_error(regimen("AlternatingBatch", two,
                                   "update_every_within: 2, update_every_across: 2")),
              HasSubstr("cannot both"));
  EXPECT_THAT(log_of([&] { config_error(regimen("Serial", two)); }), HasSubstr("nothing will end"));
  EXPECT_THAT(log_of([&] { config_error(regimen("Temperature", two, "run_for_epochs: 1")); }),
              HasSubstr("of task 0 have no effect"));
}

}  // namespace xtrain::test
