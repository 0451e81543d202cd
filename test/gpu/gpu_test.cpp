#include <csignal>
#include <regex>

#include <torch/cuda.h>
#include "test/annotators/kinds.h"
#include "test/models/zoo.h"
#include "test/support/regimens.h"
#include "test/support/toy_amr.h"
#include "test/support/toy_pretrained.h"
#include "test/support/toy_runs.h"

namespace xtrain::test {
namespace {

const std::string kFloat32 = "exp_global.precision=float32";
const std::string kNoDropout = "exp_global.dropout=0";

Strings on_device(const std::string& device) {
  if (device == "sim") return {"--plugin", XTRAIN_SIMULATED_DEVICE, "--device", "sim"};
  return {"--device", device};
}

class OnDevice : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "cuda" && !torch::cuda::is_available()) GTEST_SKIP() << "there is no GPU";
  }

  static Strings command(const Strings& settings) {
    return toy_command(settings) + on_device(GetParam());
  }

  // In float32 it matches the CPU; in bfloat16 it comes close.
  template <class Task>
  static void expect_to_follow_the_cpu(const Strings& settings, const auto&... arguments) {
    const Task cpu(arguments...);
    const Task exact(arguments...);
    const Task mixed(arguments...);
    // A device draws other masks.
    const std::string config = std::regex_replace(
        xtrain(cpu, Strings{"check", "toy.yaml", "--print"} + set(settings)).out,
        std::regex(R"((\b|var_|vert_|attention_|embedder_)dropout: [0-9.]+)"), "$1dropout: 0");
    for (const Task* task : {&cpu, &exact, &mixed}) task->write("toy.yaml", config);
    ASSERT_THAT(xtrain(cpu, toy_command()), exits(0));
    ASSERT_THAT(xtrain(exact, command({kFloat32})), exits(0));
    expect_same_training(exact, cpu, 1);
    EXPECT_EQ(exact.read("out/toy.hyp"), cpu.read("out/toy.hyp"));
    ASSERT_THAT(xtrain(mixed, command({})), exits(0, "bfloat16"));
    expect_same_training(mixed, cpu, 1, 0.1);
    EXPECT_NE(mixed.records("report")[0]["loss"], exact.records("report")[0]["loss"]);
  }
};

// With the files that any specimen needs.
struct ZooToy : Toy {
  ZooToy() {
    write("dev.label", "3\n0\n5\n1\n1\n4\n2\n0\n");
    write("dev.factor", read("dev.trg"));
  }
};

struct Meter {
  int waits;
  size_t bytes;
  size_t sent;
  size_t fetched;
};

Meter meter_of(const Outcome& outcome) {
  std::smatch found;
  EXPECT_TRUE(
      std::regex_search(outcome.err, found,
                        std::regex(R"(sim: (\d+) waits, (\d+) bytes, (\d+) sent, (\d+) fetched)")));
  return {std::stoi(found[1]), std::stoul(found[2]), std::stoul(found[3]), std::stoul(found[4])};
}

}  // namespace

INSTANTIATE_TEST_SUITE_P(, OnDevice, testing::Values("sim", "cuda"),
                         [](const auto& test) { return test.param; });

TEST_P(OnDevice, EveryModelFollowsTheCpu) {
  for (const auto& [name, specimen] : kZoo) {
    SCOPED_TRACE(name);
    const std::string sources = specimen.has_factor ? "[dev.src, dev.factor]" : "dev.src";
    const std::string targets = "dev." + specimen.target;
    expect_to_follow_the_cpu<ZooToy>(
        {"model=" + specimen.yaml(), "train.src_file=" + sources, "train.trg_file=" + targets,
         "train.dev_tasks=[]",
         "evaluate=[!DecodingEvalTask {hyp_file: out/toy.hyp, src_file: " + sources + "}]"});
  }
}

TEST_P(OnDevice, EveryAnnotatorFollowsTheCpu) {
  for (const auto& [name, kind] : kKinds) {
    SCOPED_TRACE(name);
    expect_to_follow_the_cpu<TreebankWithVectors>(kind.settings + Strings{"train.run_for_epochs=1"},
                                                  kind.layer);
  }
}

TEST_P(OnDevice, PublishedModelsFollowTheCpu) {
  const std::string once = "train.run_for_epochs=1";
  expect_to_follow_the_cpu<WithPublished<ToyTreebank>>(
      {kToyBert, "model.encoder.dropout=0", "model.encoder.frozen_layers=1", once});
  // Random weights make T5's unscaled attention so sharp that large steps magnify any rounding.
  expect_to_follow_the_cpu<WithPublished<Toy>>(
      {kToyFlan, "model.dropout=0", "train.trainer.alpha=0.0003", once});
  expect_to_follow_the_cpu<WithPublished<Toy>>(
      {"model=!PretrainedSeq2Seq {source: bart, dropout: 0, lora_rank: 2}", once});
}

TEST_P(OnDevice, AShortlistFollowsTheCpu) { expect_to_follow_the_cpu<Toy>({"model.shortlist=2"}); }

TEST_P(OnDevice, AnAmrParserFollowsTheCpu) {
  expect_to_follow_the_cpu<ToyAmr>({"train.run_for_epochs=1"});
}

TEST_P(OnDevice, AWindowThatSpansEpochsFollowsTheCpu) {
  expect_to_follow_the_cpu<Toy>({"train.trainer=!MuonTrainer {rescale_grads: 0.5}",
                                 "train.update_every=4", "train.run_for_epochs=3",
                                 "train.ema_decay=0.9", kEveryUpdate});
}

TEST_P(OnDevice, AnotherTasksWeightsDoNotMove) {
  const std::string own_model =
      "model: !Transformer {layers: 1, heads: 2, src_reader: !Ref model.src_reader, trg_reader: "
      "!Ref model.src_reader}";
  expect_to_follow_the_cpu<Toy>({regimen(
      "AlternatingBatch", {toy_task("a", "run_for_epochs: 2"), toy_task("b", own_model)})});
}

TEST_P(OnDevice, ARunGoesOnAfterASignalAndOnTheCpu) {
  const Toy toy;
  Program program(toy.path(), {command({"train.run_for_epochs=1000", kEveryUpdate})});
  program.await_log("steps=9,");
  program.signal(SIGINT);
  ASSERT_THAT(program.wait(), exits(128 + SIGINT));
  const size_t updates = toy.records("report").size();
  const auto until = [](size_t steps) {
    return Strings{"train.run_for_epochs=1000", kEveryUpdate,
                   fmt::format("train.run_for_steps={}", steps)};
  };
  EXPECT_THAT(xtrain(toy, toy_command(until(updates + 2))),
              exits(0, fmt::format("after {} updates", updates)));
  EXPECT_THAT(xtrain(toy, command(until(updates + 4))), exits(0, "Resuming"));
  EXPECT_EQ(toy.records("report").size(), updates + 4);
  const Strings predict{"predict", "out/toy.mod", "-i", "dev.src"};
  EXPECT_EQ(xtrain(toy, predict + on_device(GetParam())).out, xtrain(toy, predict).out);
}

TEST_P(OnDevice, TwoRanksFollowOne) {
  const Strings settings{kNoDropout, kFloat32, kEveryUpdate};
  const Toy alone;
  const Toy together;
  ASSERT_THAT(xtrain(alone, command(settings)), exits(0));
  ASSERT_THAT(Program(together.path(), on_ranks(2, command(settings))).wait(), exits(0));
  expect_same_training(together, alone, 12);
}

TEST(SimulatedDevice, ResumesExactlyWithDropout) {
  const auto run = [](const Toy& toy, int steps) {
    const Strings settings{fmt::format("train.run_for_steps={}", steps)};
    EXPECT_THAT(xtrain(toy, toy_command(settings) + on_device("sim")), exits(0));
    return toy.weights();
  };
  const Toy resumed;
  run(resumed, 4);
  EXPECT_TRUE(run(resumed, 9) == run(Toy(), 9));
}

TEST(SimulatedDevice, KeepsAnLstmsMaskForTheWholeSentence) {
  const Strings settings{"model=" + kZoo.at("DefaultTranslator").yaml(), "exp_global.dropout=0.4",
                         kFloat32};
  const Toy cpu;
  const Toy device;
  ASSERT_THAT(xtrain(cpu, toy_command(settings)), exits(0));
  ASSERT_THAT(xtrain(device, toy_command(settings) + on_device("sim")), exits(0));
  expect_same_training(device, cpu, 2);
}

TEST(SimulatedDevice, SavesItsLastUpdateWhenARankIsAskedToStop) {
  const Toy toy;
  const Strings settings{"train.run_for_epochs=1000", "train.dev_every_epochs=1000", kEveryUpdate};
  Program job(toy.path(),
              noting_process_ids(on_ranks(2, toy_command(settings) + on_device("sim"))));
  job.await_log("steps=9,");
  signal_rank(toy, 1, SIGTERM);
  ASSERT_THAT(job.wait(), exits(128 + SIGTERM));
  const size_t updates = toy.records("report").size();
  const Strings limit{fmt::format("train.run_for_steps={}", updates)};
  EXPECT_THAT(xtrain(toy, toy_command(settings + limit)),
              exits(0, fmt::format("after {} updates", updates)));
}

TEST(SimulatedDevice, IsNotWaitedForInAnUpdate) {
  for (const char* model : {"Transformer", "DefaultTranslator"}) {
    const auto waits = [&](int steps) {
      const Strings settings{"model=" + kZoo.at(model).yaml(), "evaluate=[]",
                             "train.batcher.batch_size=2",
                             fmt::format("train.run_for_steps={}", steps), kEveryUpdate};
      return meter_of(xtrain(Toy(), toy_command(settings) + on_device("sim"))).waits;
    };
    EXPECT_EQ(waits(12), waits(2)) << model;
  }
}

TEST(SimulatedDevice, SkipsAnUpdateThatIsNotFinite) {
  const Strings settings{"train.trainer=!SimpleSGDTrainer {e0: 1e30, rescale_grads: 0}",
                         "train.max_non_finite_updates=3"};
  EXPECT_THAT(xtrain(Toy(), toy_command(settings) + on_device("sim")),
              testing::AllOf(exits(1, "update 2 is skipped"), exits(1, "3 updates in a row")));
}

TEST(SimulatedDevice, SplitsABatchThatDoesNotFit) {
  const Strings command =
      toy_command({kNoDropout, kFloat32, kEveryUpdate, "train.batcher.batch_size=24",
                   "train.update_every=2", "evaluate=[]", "train.dev_tasks=[]"}) +
      on_device("sim");
  const Toy roomy;
  const size_t bytes = meter_of(xtrain(roomy, command)).bytes;
  const Toy tight;
  const Launch launch{command, "", {fmt::format("SIM_MEMORY={}", bytes * 2 / 3)}};
  ASSERT_THAT(Program(tight.path(), launch).wait(), exits(0, "ran out of memory"));
  expect_same_training(tight, roomy, 2);
}

TEST(SimulatedDevice, NamesAPairThatDoesNotFit) {
  const Toy toy;
  toy.write("train.src", toy.read("train.src") + repeat("a ", 400) + "\n");
  toy.write("train.trg", toy.read("train.trg") + repeat("A ", 400) + "\n");
  const Launch launch{toy_command() + on_device("sim"), "", {"SIM_MEMORY=1000000"}};
  EXPECT_THAT(Program(toy.path(), launch).wait(), exits(2, "train.trg:49: a pair of 401 and 401"));
}

TEST(SimulatedDevice, SearchesAsTheCpuDoesAndKeepsItsScores) {
  const Toy toy;
  std::string words = toy.read("vocab");
  for (int i = 0; i < 3000; ++i) words += fmt::format("w{}\n", i);
  toy.write("vocab", words);
  ASSERT_THAT(xtrain(toy, toy_command()), exits(0));
  toy.write("nothing", "\n");
  const size_t for_loading =
      meter_of(xtrain(toy, Strings{"predict", "out/toy.mod", "-i", "nothing"} + on_device("sim")))
          .fetched;
  for (const std::string strategy :
       {"!BeamSearch {beam_size: 3, ", "!GreedySearch {", "!SamplingSearch {sample_size: 2, "}) {
    const Strings predict = Strings{"predict", "out/toy.mod", "-i", "dev.src"} +
                            set({"model.inference.search_strategy=" + strategy +
                                 "min_len: 4, max_len: 5, no_repeat_ngram_size: 1}"});
    const Outcome outcome = xtrain(toy, predict + on_device("sim"));
    EXPECT_EQ(outcome.out, xtrain(toy, predict).out) << strategy;
    // Less than one row of scores.
    EXPECT_LT(meter_of(outcome).fetched - for_loading, 3000 * sizeof(float)) << strategy;
  }
}

TEST(SimulatedDevice, CutsABatchThatItsSearchDoesNotFit) {
  const Toy toy;
  ASSERT_THAT(xtrain(toy, toy_command()), exits(0));
  const Strings predict = Strings{"predict", "out/toy.mod", "-i", "dev.src"} + on_device("sim") +
                          set({"model.inference.search_strategy.beam_size=50"});
  const Outcome roomy = xtrain(toy, predict);
  const auto within = [&](size_t bytes) {
    return Program(toy.path(), {predict, "", {fmt::format("SIM_MEMORY={}", bytes)}}).wait();
  };
  EXPECT_EQ(within(meter_of(roomy).bytes / 2).out, roomy.out);
  EXPECT_THAT(within(meter_of(roomy).bytes / 20),
              exits(2, "dev.src:1: the search for this source"));
}

TEST(SimulatedDevice, UpdatesInSlices) {
  constexpr size_t kWeights = size_t{2} * 2 * 16 * 70'000 * sizeof(float);
  const Strings settings{kNoDropout,
                         kFloat32,
                         kEveryUpdate,
                         "model.ff_dim=70000",
                         "train.batcher.batch_size=1",
                         "train.run_for_steps=2",
                         "evaluate=[]",
                         "train.dev_tasks=[]"};
  const Toy cpu;
  const Toy device;
  ASSERT_THAT(xtrain(cpu, toy_command(settings)), exits(0));
  // Whole, Adam's update would take 9 times the weights.
  EXPECT_LT(meter_of(xtrain(device, toy_command(settings) + on_device("sim"))).bytes, 7 * kWeights);
  expect_same_training(device, cpu, 2);
}

TEST(SimulatedDevice, CopiesNoWeightOrMaskForEachStepOfAnLstm) {
  const auto meter = [](size_t length) {
    const Toy toy;
    toy.write("train.src", repeat("a ", length) + "\n");
    toy.write("train.trg", repeat("A ", length) + "\n");
    const Strings settings{"model=" + kZoo.at("DefaultTranslator").yaml(),
                           "exp_global.default_layer_dim=256", "train.run_for_steps=1",
                           "evaluate=[]", "train.dev_tasks=[]"};
    return meter_of(xtrain(toy, toy_command(settings) + on_device("sim")));
  };
  constexpr size_t kRow = 256 * sizeof(float);
  const Meter few = meter(2);
  const Meter many = meter(42);
  EXPECT_LT(many.bytes, few.bytes + (40 * 256 * kRow));  // Less than the decoder's weights a step.
  EXPECT_LT(many.sent, few.sent + (40 * 4 * kRow));      // The masks on the three layers' inputs.
}

TEST(SimulatedDevice, WithoutBfloat16TrainsInFloat32) {
  const Toy toy;
  const Outcome outcome =
      Program(toy.path(), {toy_command() + on_device("sim"), "", {"SIM_OLD=1"}}).wait();
  EXPECT_THAT(outcome, exits(0));
  EXPECT_THAT(outcome.err, Not(HasSubstr("bfloat16")));
}

TEST(Devices, ThatAreNotThereAreRefused) {
  EXPECT_THAT(xtrain(Toy(), toy_command() + on_device("gpu")),
              exits(2, "takes cpu, cuda or cuda:N"));
  EXPECT_THAT(xtrain(Toy(), toy_command() + on_device("cuda:99")), exits(2, "--device cuda:99: "));
  if (torch::cuda::is_available()) return;
  EXPECT_THAT(xtrain(Toy(), toy_command() + Strings{"--gpu"}), exits(2, "--device cuda: "));
}

}  // namespace xtrain::test
