#include "xtrain/eval/guidance_tuning_task.h"

#include "xtrain/base/checksum.h"
#include "xtrain/metrics/chrf.h"
#include "xtrain/metrics/sacrebleu.h"
#include "xtrain/text/line_reader.h"

namespace xtrain {

void GuidanceTuningTask::Args::check(Problems& problems) const {
  if (model && model.args_if<LexicalTranslator>() == nullptr)
    problems.error("model", "!GuidanceTuningTask is for a !LexicalTranslator");
}

GuidanceTuningTask::GuidanceTuningTask(const Args& args, Context& context)
    : args_(args), model_(std::static_pointer_cast<LexicalTranslator>(context.build(args.model))) {
  if (!context.path().starts_with("train")) {
    throw InputError("{} changes the model, so it belongs among the dev_tasks of its training",
                     context.path());
  }
}

void GuidanceTuningTask::prepare(Checksum& data) {
  const Inputs all = read_records({&args_.src_file, 1}, model_->src_reader());
  const std::vector<std::string> references = read_lines(args_.ref_file.path);
  expect_parallel(all.file(), all.size(), args_.ref_file.path, references.size());
  if (all.size() == 0) throw InputError("{} is empty", all.file().string());
  sources_ = {all.files};
  references_.clear();
  const size_t count = std::min<size_t>(all.size(), args_.max_num_sents);
  for (size_t i = 0; i < count; ++i) {
    const size_t line = i * all.size() / count;
    sources_.items.push_back(all.items[line]);
    references_.push_back({references[line]});
    data.add(all.text(line).text).add(references[line]);
  }
  model_->expect_tag({}, sources_, "a tag at the start of each line");
}

double GuidanceTuningTask::score_at(double guidance) const {
  model_->set_guidance(guidance);
  std::vector<std::string> outputs;
  for (const Result& result : model_->inference().start(*model_, {})->run(sources_)) {
    outputs.push_back(result.candidates.empty() ? ""
                                                : std::get<Text>(result.candidates[0].value).text);
  }
  const std::span references = std::span(references_).first(outputs.size());
  return (ChrFEvaluator({}).evaluate(outputs, references).value +
          SacreBLEUEvaluator({}).evaluate(outputs, references).value) /
         2;
}

std::vector<Score> GuidanceTuningTask::run() {
  double best_guidance = 1;
  double best = score_at(best_guidance);
  std::string scores = fmt::format("{:.2f} at 1", best);
  // The score has one peak, so the first fall ends the search.
  for (const double guidance : {0.5, 0.15}) {
    const double score = score_at(guidance);
    scores += fmt::format(", {:.2f} at {}", score, guidance);
    if (score < best) break;
    if (score == best) continue;
    best = score;
    best_guidance = guidance;
  }
  model_->set_guidance(best_guidance);
  return {
      {.metric = "guided", .value = best, .text = "Mean of chrF and BLEU by guidance: " + scores}};
}

}  // namespace xtrain
