// Builds and trains an experiment without YAML, then uses the saved model. Like any run, it is
// checked first, and goes on where it stopped.
//
// usage: train_numbers examples/data
#include <xtrain/base/threads.h>
#include <xtrain/data/vocab_readers.h>
#include <xtrain/eval/loss_eval_task.h>
#include <xtrain/experiment/run_experiment.h>
#include <xtrain/experiment/saved_model.h>
#include <xtrain/models/transformer.h>
#include <xtrain/nn/runtime.h>
#include <xtrain/optim/muon.h>
#include <xtrain/train/simple_training_regimen.h>

namespace {

using namespace xtrain;

Draft numbers_experiment(const Path& data) {
  const Draft reader =
      draft<PlainTextReader>({.vocab = draft<Vocab>({.vocab_file = InputFile{data / "vocab"}})});
  // One draft in two places is one object, so the embeddings are tied.
  const Draft model = draft<Transformer>({.src_reader = reader,
                                          .trg_reader = reader,
                                          .dim = 32,
                                          .layers = 1,
                                          .heads = 2,
                                          .dropout = 0});
  const Draft dev_loss = draft<LossEvalTask>(
      {.src_file = {{data / "dev.digits"}}, .ref_file = InputFile{data / "dev.words"}});

  SimpleTrainingRegimen::Args training;
  training.task.feed.src_file = {{data / "train.digits"}};
  training.task.feed.trg_file = InputFile{data / "train.words"};
  training.task.limits.run_for_epochs = 20;
  training.task.dev.dev_tasks = {dev_loss};
  training.common.trainer = draft<MuonTrainer>({.alpha = 0.01});

  return draft<Experiment>({.name = "numbers",
                            .model = model,
                            .train = draft<SimpleTrainingRegimen>(training),
                            .evaluate = {dev_loss}});
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw InputError("usage: train_numbers DATA_FOLDER");
  start_runtime(thread_count());
  const Registry registry = builtin_registry();
  const CheckedExperiment experiment = check_experiment(numbers_experiment(argv[1]), registry);
  const Results results = run_experiment(experiment, registry, /*overwrite=*/false);
  fmt::print("{}\n", results.scores.at(0).text);

  const auto model = load_model(experiment.args.globals().model_file.path, {}, registry);
  const InputLines input{{{"<example>", {"8 5 3"}}}};
  fmt::print("853 is {}\n", model->inference().predict(*model, input).at(0));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
