#include "xtrain/annotators/calibration_task.h"

#include <algorithm>
#include <cmath>
#include "xtrain/annotators/hidden_annotation.h"
#include "xtrain/base/signals.h"
#include "xtrain/nn/thread_settings.h"

namespace xtrain {
namespace {

Annotator::Rating rating_to_calibrate(const Annotator& model, const Context& context) {
  if (!context.path().starts_with("train")) {
    throw InputError("{} changes the model, so it belongs among the dev_tasks of its training",
                     context.path());
  }
  const std::optional<Annotator::Rating> rating = model.rating();
  if (rating && rating->calibration->can_be_fitted()) return *rating;
  throw InputError("{}: only a !BiaffineParser or a !Tagger that is being trained has confidences",
                   context.path());
}

// The mean distance between confidence and accuracy, over ten bins of confidence.
double calibration_error(std::span<const Calibration::Outcome> outcomes,
                         const Calibration& calibration) {
  std::vector<double> log_probs;
  for (const Calibration::Outcome& outcome : outcomes) log_probs.push_back(outcome.log_prob);
  std::array<double, 10> excess{};
  for (size_t i = 0; const double confidence : calibration.confidences(log_probs)) {
    const auto bin = static_cast<size_t>(confidence * excess.size());
    excess.at(std::min(bin, excess.size() - 1)) += confidence - (outcomes[i++].is_right ? 1 : 0);
  }
  double sum = 0;
  for (const double own : excess) sum += std::abs(own);
  return sum / static_cast<double>(outcomes.size());
}

// Whether the gold sentence says what each word should have in all these columns.
std::vector<bool> annotated_words(const Sentence& gold, const ColumnNames& columns) {
  std::vector<bool> annotated(gold.size(), true);
  bool has_any = false;
  for (const std::string& column : columns) {
    const Layer<std::string_view> labels = gold.labels(column);
    // A column that is empty throughout, such as XPOS in many treebanks, is not asked for.
    if (std::ranges::count(labels, std::optional<std::string_view>()) == std::ssize(labels))
      continue;
    has_any = true;
    for (size_t word = 0; word < gold.size(); ++word)
      annotated[word] = annotated[word] && labels[word].has_value();
  }
  return has_any ? annotated : std::vector<bool>(gold.size());
}

}  // namespace

CalibrationTask::CalibrationTask(const Args& args, Context& context)
    : file_(args.src_file.path),
      model_(context.build(args.model)),
      rating_(rating_to_calibrate(*model_, context)) {}

void CalibrationTask::prepare(Checksum& data) {
  constexpr size_t kLongestSentence = 500;
  gold_.clear();
  LineSource source(file_);
  for (Record record; model_->reader().format().read(source, record);) {
    data.add(record.text);
    Sentence sentence =
        at_record(file_, record.line, [&] { return model_->reader().parse_gold(record.text); });
    const std::vector<bool> annotated =
        annotated_words(sentence, rating_.step->predicted_columns().value());
    if (std::ranges::count(annotated, true) > 0 && sentence.size() <= kLongestSentence)
      gold_.push_back(std::move(sentence));
  }
  if (gold_.empty()) throw InputError("{} has no annotation to calibrate on", file_.string());
}

void CalibrationTask::add_outcomes(std::span<const Sentence> gold,
                                   std::vector<Calibration::Outcome>& outcomes) const {
  const ColumnNames columns = rating_.step->predicted_columns().value();
  Sentences predicted(gold.begin(), gold.end());
  for (Sentence& sentence : predicted)
    hide_annotation(model_->predicted_columns().value_or(columns), sentence);
  Pass pass = Pass::evaluation();
  SentenceBatch batch(predicted, {}, pass, {.confidence = true});
  model_->annotate(batch);
  for (size_t row = 0, i = 0; i < gold.size(); ++i) {
    std::vector<bool> is_right(gold[i].size(), true);
    for (const std::string& column : columns) {
      const Layer<std::string_view> labels = gold[i].labels(column);
      for (size_t word = 0; word < labels.size(); ++word) {
        const std::string_view wanted = gold[i].get(word, column);
        if (wanted != predicted[i].get(word, column) && (wanted != kNoValue || labels[word]))
          is_right[word] = false;
      }
    }
    for (size_t word = 0; const bool is_annotated : annotated_words(gold[i], columns)) {
      if (is_annotated) outcomes.push_back({batch.log_probs_of(rating_.step)[row], is_right[word]});
      ++word;
      ++row;
    }
  }
}

std::vector<Score> CalibrationTask::run() {
  constexpr size_t kSentencesPerBatch = 64;
  std::vector<Calibration::Outcome> outcomes;
  for (size_t first = 0; first < gold_.size(); first += kSentencesPerBatch) {
    stop_if_requested();
    const InferenceScope scope;
    add_outcomes(
        std::span(gold_).subspan(first, std::min(kSentencesPerBatch, gold_.size() - first)),
        outcomes);
  }
  rating_.calibration->fit(outcomes);
  const double error = 100 * calibration_error(outcomes, *rating_.calibration);
  return {{.metric = "calibration_error",
           .value = error,
           .higher_is_better = false,
           .text = fmt::format("Calibration error: {:.2f}% ({} words)", error, outcomes.size())}};
}

}  // namespace xtrain
