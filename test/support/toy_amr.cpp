#include "test/support/toy_amr.h"

#include "xtrain/base/random.h"

namespace xtrain::test {
namespace {

std::string draw_graphs(int count, Random random) {
  const auto word = [&](char first) {
    std::string text(1, first);
    for (int i = 0; i < 4; ++i) text += static_cast<char>('a' + random.below(26));
    return text + "k";
  };
  std::string text = "# A toy AMR bank\n\n";
  for (int i = 0; i < count; ++i) {
    const std::string verb = word('v');
    text += fmt::format("# ::id {}\n{}\n", i,
                        i % 2 == 0 ? ToyAmr::named(word('N'), verb) : ToyAmr::wanting(verb));
  }
  return text;
}

}  // namespace

std::string ToyAmr::named(const std::string& name, const std::string& verb) {
  return fmt::format(R"(# ::snt {0} {1}ed the dog.
(v / {1}-01
      :ARG0 (p / person
            :name (n / name
                  :op1 "{0}"))
      :ARG1 (d / dog))
)",
                     name, verb);
}

std::string ToyAmr::wanting(const std::string& verb) {
  return fmt::format(R"(# ::snt The cat wants to {0}.
(w / want-01
      :ARG0 (c / cat)
      :ARG1 (v / {0}-01
            :ARG0 c))
)",
                     verb);
}

ToyAmr::ToyAmr() {
  write("train.amr", draw_graphs(24, Random(1)));
  write("dev.amr", draw_graphs(4, Random(2)));
  write("toy.yaml", R"(!Experiment
name: toy
exp_global: !ExpGlobal
  model_file: "{EXP_DIR}/out/{EXP}.mod"
  log_file: "{EXP_DIR}/out/{EXP}.log"
  default_layer_dim: 32
  dropout: 0.05
  loss_comb_method: token
model: !AmrParser
  trg_reader: !AmrReader {shuffle_sibling_steps: 20}
  pointer_dim: 16
train: !SimpleTrainingRegimen
  src_file: "{EXP_DIR}/train.amr"
  batcher: !TokenBatcher {max_tokens: 80, sort_by_length: false}
  
  trainer: !AdamTrainer {alpha: 0.006, schedule: !LinearSchedule {steps: 400}}
  run_for_epochs: 55
  dev_every_epochs: 55
  dev_tasks:
    - !LossEvalTask {src_file: "{EXP_DIR}/dev.amr"}
evaluate:
  - !AccuracyEvalTask
    eval_metrics: smatch
    src_file: "{EXP_DIR}/dev.amr"
    hyp_file: "{EXP_DIR}/out/{EXP}.hyp"
)");
}

}  // namespace xtrain::test
