#include "xtrain/experiment/run_outputs.h"

#include "xtrain/base/output_note.h"
#include "xtrain/config/arguments.h"

namespace xtrain {
namespace {

OutputScope::Writer writer_of_run(const CheckedExperiment& experiment, const EarlierRun& earlier,
                                  bool overwrite) {
  std::set<Path> inputs{experiment.file};
  for (const NamedFile& input : experiment.inputs) {
    if (!input.is_folder) inputs.insert(file_behind(input.path));
    if (!input.argument.ends_with(kOriginKey)) continue;
    const ModelFiles parent{input.path};
    inputs.insert({parent.data(), parent.state(), parent.checkpoints()});
  }
  return {
      {inputs.begin(), inputs.end()}, overwrite,         experiment.args.globals().model_file.path,
      earlier.is_continued(),         earlier.outputs(), earlier.left_no_notes()};
}

}  // namespace

RunOutputs::RunOutputs(const CheckedExperiment& experiment, const EarlierRun& earlier,
                       bool overwrite)
    : scope_(writer_of_run(experiment, earlier, overwrite)) {
  const ModelFiles files{experiment.args.globals().model_file.path};
  const Path& log_file = experiment.args.globals().log_file.path;
  model_and_logs_ = {files.config, log_file, with_suffix(log_file, ".jsonl"),
                     with_suffix(log_file, ".tb")};
  for (const Path& path : {files.config, files.weights(), log_file}) expect_writable(path);
  for (const Path& path : model_and_logs_) expect_replaceable(path);
  for (const NamedFile& output : experiment.outputs) {
    if (is_under(output.argument, "preproc") || is_under(output.argument, "exp_global") ||
        is_directory(output.path)) {
      continue;
    }
    others_.push_back(output.path);
    // Skip this check for a continued run: a stop leaves a plugin's output without a note, and
    // built-in components check again when they write.
    if (!earlier.is_continued()) expect_replaceable(output.path);
  }
}

void RunOutputs::claim_model_and_logs() const {
  for (const Path& path : model_and_logs_) claim_output(path);
}

void RunOutputs::note_the_rest() const {
  for (const Path& path : others_) {
    if (!is_regular_file(path) || is_stream(path)) continue;
    if (const auto note = OutputNote::read(path); !note || !note->describes(path))
      adopt_output(path);
  }
}

}  // namespace xtrain
