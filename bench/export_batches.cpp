// Writes an experiment's first epoch as JSON, so that other trainers can be timed on the same
// batches.
//
// usage: xtrain-export-batches EXPERIMENT.yaml OUT.json [-D KEY=VALUE]...

#include <fmt/ranges.h>

#include <cstdio>

#include "xtrain/experiment/preprocessing.h"
#include "xtrain/experiment/training_files.h"
#include "xtrain/store/run_files.h"
#include "xtrain/train/regimen.h"

namespace xtrain {
namespace {

std::string as_json(const PackedIds& sentences) {
  std::vector<TokenSpan> rows;
  rows.reserve(sentences.size());
  for (size_t i = 0; i < sentences.size(); ++i) rows.push_back(sentences[i]);
  return fmt::format("{}", rows);
}

void export_batches(const std::vector<std::string>& arguments) {
  Request request{.overwrite = true};
  for (size_t i = 2; i + 1 < arguments.size() && arguments[i] == "-D"; i += 2) {
    request.defines.push_back(arguments[i + 1]);
  }
  if (arguments.size() != 2 + (2 * request.defines.size())) {
    throw InputError("usage: xtrain-export-batches EXPERIMENT.yaml OUT.json [-D KEY=VALUE]...");
  }
  const Registry registry = builtin_registry();
  const CheckedExperiment experiment = load_experiments(arguments[0], request, registry).front();
  const Experiment::Args& args = experiment.args;
  if (!args.train || !args.model) throw InputError("{} trains no model", arguments[0]);
  Context context{Random(args.globals().seed)};
  run_preprocessing(experiment, registry, /*trusts_unnoted=*/false);
  context.set_training_files(find_training_files(args));

  BatchFeed& feed = context.build(args.train)->tasks().front()->feed();
  feed.open(ModelFiles{args.globals().model_file.path}.state() / "files", [] {});
  std::vector<std::string> batches;
  for (feed.begin_epoch(); !feed.end_epoch_if_done();) {
    const Batch batch = feed.next();
    batches.push_back(
        fmt::format(R"({{"src": {}, "trg": {}}})", as_json(batch.src), as_json(batch.trg)));
  }
  save_file(
      arguments[1],
      fmt::format(R"({{"src_vocab_size": {}, "trg_vocab_size": {}, "batches": [{}]}})",
                  context.build(args.model)->src_reader().vocab_size(),
                  context.build(args.model)->trg_reader().vocab_size(), fmt::join(batches, ",\n")));
}

}  // namespace
}  // namespace xtrain

int main(int argc, char** argv) {
  try {
    xtrain::export_batches({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
