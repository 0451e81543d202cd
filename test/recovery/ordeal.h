#pragma once

#include "test/support/program.h"

namespace xtrain::test {

// A run with everything on that has state. The best dev loss is one that training passes on its way
// down, so that it decays and restarts; its accumulation windows straddle epochs.
inline Strings ordeal(const Strings& settings = {}) {
  return toy_command(
      Strings{R"(model.src_reader=!SubwordReader {sample_train: true, vocab_size: 20,
                   train_files: ["{EXP_DIR}/train.src", "{EXP_DIR}/train.trg"]})",
              "train.trainer=!AdamTrainer {alpha: 0.1, schedule: !InverseSqrtSchedule {warmup: 2}}",
              "train.update_every=4", "train.run_for_epochs=5", "train.dev_every=60",
              "train.lr_decay=0.5", "train.lr_decay_times=99", "train.restart_trainer=true",
              "train.dev_combinator=-abs(x[0] - 3.3)", "train.ema_decay=0.5",
              "train.keep_checkpoints=!KeepCheckpoints {count: 2}",
              "train.attachments=[!MeanReducer {name: mean_loss}]"} +
      settings);
}

inline Launch with_fault(const Strings& command, const std::string& fault, int step,
                         const std::string& path = "out/") {
  return {command,
          "",
          {"LD_PRELOAD=" XTRAIN_FAULTS, "FAULT=" + fault, "FAULT_STEP=" + std::to_string(step),
           "FAULT_PATH=" + path}};
}

// A folder in which the command has run to its end.
class Finished : public Toy {
 public:
  explicit Finished(const Strings& command) { EXPECT_THAT(xtrain(*this, command), exits(0)); }
};

inline void expect_same_end(const Toy& toy, const Toy& unbroken) {
  EXPECT_TRUE(toy.weights() == unbroken.weights()) << "the weights differ";
  EXPECT_EQ(toy.records(), unbroken.records());
  EXPECT_EQ(toy.results(), unbroken.results());
  EXPECT_EQ(toy.read("out/toy.hyp"), unbroken.read("out/toy.hyp"));
  const auto checkpoints = [](const Toy& run) {
    Strings contents;
    for (const Path& file : files_in(run / "out/toy.mod.checkpoints")) {
      contents.push_back(read_file(file));
    }
    return contents;
  };
  EXPECT_TRUE(checkpoints(toy) == checkpoints(unbroken)) << "the kept checkpoints differ";
}

}  // namespace xtrain::test
