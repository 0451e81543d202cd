#pragma once

#include <map>
#include "test/support/toy.h"

namespace xtrain::test {

// A task for toy.yaml with 8 pairs to a batch, and so 6 batches to an epoch.
inline std::string toy_task(const std::string& name, const std::string& arguments = "") {
  return fmt::format(
      R"(!SimpleTrainingTask {{name: {}, src_file: "{{EXP_DIR}}/train.src", trg_file: "{{EXP_DIR}}/train.trg",
                          batcher: !SentShuffleBatcher {{batch_size: 8}}, {}}})",
      name, arguments);
}

inline const std::string kToyDevLoss =
    R"(dev_tasks: [!LossEvalTask {src_file: "{EXP_DIR}/dev.src", ref_file: "{EXP_DIR}/dev.trg"}])";

// The setting that gives toy.yaml this regimen.
inline std::string regimen(const std::string& kind, const Strings& tasks,
                           const std::string& arguments = "") {
  std::string list;
  for (const std::string& task : tasks) list += task + ", ";
  return fmt::format(
      "train=!{}MultiTaskTrainingRegimen {{trainer: !AdamTrainer {{alpha: 0.01}}, tasks: [{}], "
      "{}}}",
      kind, list, arguments);
}

}  // namespace xtrain::test
