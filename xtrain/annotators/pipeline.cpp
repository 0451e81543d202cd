#include "xtrain/annotators/pipeline.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace xtrain {

void Pipeline::Args::check(Problems& problems) const {
  if (!loss_weight.empty() && loss_weight.size() != steps.size()) {
    problems.error("loss_weight", "give one loss_weight for each of the steps");
  }
}

Pipeline::Pipeline(const Args& args, Context& context)
    : Annotator(args.annotator, context),
      segmenter_(context.build(args.segmenter)),
      steps_(context.build(args.steps)),
      weights_(args.loss_weight) {
  weights_.resize(steps_.size(), 1);
  const size_t in_use = context.built<SentenceEncoder>().size();
  if (context.build(args.encoder) && context.built<SentenceEncoder>().size() > in_use) {
    throw InputError(
        "no step reads {0}.encoder; give them `encoder: !Ref {0}.encoder`, or leave it out",
        context.path());
  }
  ColumnNames given;
  for (size_t i = 0; i < steps_.size(); ++i) {
    Part reader_part{args.steps[i].blueprint()->path, steps_[i]->input_columns()};
    std::erase_if(reader_part.columns,
                  [&](const std::string& name) { return given.contains(name); });
    for (size_t later = i + 1; later < steps_.size(); ++later) {
      expect_no_peeking(reader_part, {args.steps[later].blueprint()->path,
                                      steps_[later]->predicted_columns().value_or(ColumnNames())});
    }
    given.merge(steps_[i]->predicted_columns().value_or(ColumnNames()));
  }
}

Tensor Pipeline::log_likelihoods(SentenceBatch& batch) const {
  Tensor total = steps_[0]->log_likelihoods(batch);
  for (const auto& step : std::span(steps_).subspan(1))
    total = total.add(step->log_likelihoods(batch));
  return total;
}

Tensor Pipeline::negative_log_likelihood(const Batch& batch, Pass& pass) const {
  std::vector<Sentence> sentences = gold_sentences(batch);
  SentenceBatch gold(sentences, batch.sentence_ids, pass);
  Tensor total;
  for (size_t i = 0; i < steps_.size(); ++i) {
    const Tensor loss = steps_[i]->log_likelihoods(gold).sum().mul(-weights_[i]);
    total = i == 0 ? loss : total.add(loss);
  }
  return total;
}

void Pipeline::annotate(SentenceBatch& batch) const {
  for (const auto& step : steps_) step->annotate(batch);
}

bool Pipeline::parses() const {
  return std::ranges::any_of(steps_, [](const auto& step) { return step->parses(); });
}

bool Pipeline::keeps_given() const {
  return std::ranges::all_of(steps_, [](const auto& step) { return step->keeps_given(); });
}

// That of the parser or, in a pipeline without one, of the first step that has any.
std::optional<Annotator::Rating> Pipeline::rating() const {
  for (const auto& step : steps_) {
    if (step->parses() || (!parses() && step->rating())) return step->rating();
  }
  return std::nullopt;
}

TreebankNames Pipeline::treebanks() const {
  TreebankNames names;
  for (const auto& step : steps_) names.merge(step->treebanks());
  return names;
}

std::optional<ColumnNames> Pipeline::predicted_columns() const {
  ColumnNames all;
  for (const auto& step : steps_) {
    std::optional<ColumnNames> own = step->predicted_columns();
    if (!own) return std::nullopt;
    all.merge(*own);
  }
  return all;
}

// A column that an earlier step predicts is not an input of the pipeline.
ColumnNames Pipeline::input_columns() const {
  ColumnNames inputs;
  for (const auto& step : steps_ | std::views::reverse) {
    for (const std::string& name : step->predicted_columns().value_or(ColumnNames()))
      inputs.erase(name);
    inputs.merge(step->input_columns());
  }
  return inputs;
}

bool Pipeline::knows_label(std::string_view column, std::string_view form,
                           std::string_view value) const {
  return std::ranges::any_of(
      steps_, [&](const auto& step) { return step->knows_label(column, form, value); });
}

std::vector<const Annotator*> Pipeline::parts() const {
  std::vector<const Annotator*> all;
  if (segmenter_) all.push_back(segmenter_.get());
  for (const auto& step : steps_) all.push_back(step.get());
  return all;
}

std::vector<const Annotator*> Pipeline::trained_steps() const {
  std::vector<const Annotator*> trained;
  for (size_t i = 0; i < steps_.size(); ++i) {
    if (weights_[i] > 0) trained.push_back(steps_[i].get());
  }
  return trained;
}

void Pipeline::expect_training(const Context& context,
                               std::span<const InferenceModel* const> models) const {
  std::set<const InferenceModel*> trained(models.begin(), models.end());
  const std::vector<Named<Pipeline>> pipelines = context.built<Pipeline>();
  for (const Named<Pipeline>& pipeline : pipelines | std::views::reverse) {
    if (!trained.contains(pipeline.object.get())) continue;
    for (const Annotator* step : pipeline.object->trained_steps()) trained.insert(step);
  }
  std::set<std::string> weighted;
  for (const Named<Weighted>& owner : context.built<Weighted>()) weighted.insert(owner.path);
  for (const auto& [path, part, tag, origin] : context.built<Annotator>()) {
    if (std::ranges::count(parts(), part.get()) == 0 || trained.contains(part.get()) || origin ||
        !weighted.contains(path))
      continue;
    throw InputError(
        "no task trains {0}, so its output would be random. Under a multi-task regimen, such as "
        "!SameBatchMultiTaskTrainingRegimen, add `!SimpleTrainingTask {{model: !Ref {0}, src_file: "
        "...}}`{1}; or leave it out",
        path,
        part->segmenter() == nullptr ? "; or train the pipeline with a loss_weight for it" : "");
  }
}

}  // namespace xtrain
