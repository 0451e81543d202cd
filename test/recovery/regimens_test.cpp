#include "test/support/regimens.h"
#include "test/recovery/ordeal.h"

namespace xtrain::test {
namespace {

const std::string kEveryUpdate = "save_every_minutes: 0, dev_zero: true, ";
const std::string kOtherCorpus = "max_num_train_sents: 20, " + kToyDevLoss;

const std::map<std::string, std::string> kRegimens{
    {"SameBatch",
     regimen("SameBatch",
             {toy_task("a", "run_for_epochs: 3, " + kToyDevLoss), toy_task("b", kOtherCorpus)},
             kEveryUpdate + "n_task_steps: [1, 2], update_every: 2")},
    {"Alternating",
     regimen("AlternatingBatch",
             {toy_task("a", "run_for_epochs: 2, " + kToyDevLoss), toy_task("b", kOtherCorpus)},
             kEveryUpdate + "update_every_across: 2")},
    {"Serial", regimen("Serial",
                       {toy_task("a", "run_for_epochs: 3, " + kToyDevLoss),
                        toy_task("b", "run_for_steps: 4, " + kOtherCorpus)},
                       kEveryUpdate + "update_every: 4")},
    {"StepSchedule",
     regimen("StepSchedule", {toy_task("a"), toy_task("b", kOtherCorpus)},
             kEveryUpdate +
                 "pretrain_steps: [2, 1], train_steps: [3, 4], report_every: 4, update_every: 2")},
    {"Temperature",
     regimen("Temperature", {toy_task("a", kToyDevLoss), toy_task("b", kOtherCorpus)},
             kEveryUpdate + "run_for_epochs: 2, update_every: 2")}};

class EveryRegimen : public testing::TestWithParam<std::string> {};

}  // namespace

INSTANTIATE_TEST_SUITE_P(, EveryRegimen,
                         testing::Values("SameBatch", "Alternating", "Serial", "StepSchedule",
                                         "Temperature"),
                         [](const auto& test) { return test.param; });

// Each attempt gets a save or two further than the last.
TEST_P(EveryRegimen, EndsAsAnUnbrokenRunHoweverOftenItIsKilled) {
  const Strings command = toy_command({kRegimens.at(GetParam())});
  const Toy toy;
  int kills = 0;
  while (Program(toy.path(), with_fault(command, "kill", 17, "state-0")).wait().status < 0)
    ASSERT_LT(++kills, 40);
  EXPECT_GE(kills, 4);
  expect_same_end(toy, Finished(command));
}

}  // namespace xtrain::test
