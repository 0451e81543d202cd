#include "xtrain/eval/decoding_eval_tasks.h"

#include <algorithm>

#include "xtrain/base/log.h"
#include "xtrain/base/strings.h"
#include "xtrain/data/pair_filter.h"

#include "xtrain/base/outputs.h"
#include "xtrain/data/input_shares.h"
#include "xtrain/ranks/messages.h"
#include "xtrain/text/line_reader.h"
#include "xtrain/text/line_writer.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

std::string first_blocks(std::span<const std::string> outputs, int count) {
  LineSource lines({}, outputs);
  std::string text;
  for (Record block; count-- > 0 && read_block(lines, block);)
    text.append(block.text).append("\n\n");
  return text;
}

}  // namespace

void DecodingEvalTask::read_sources(Checksum& data) {
  if (streaming() == nullptr) {
    sources_ = InputLines::read(args_.src_file, args_.src_tag, model_->src_reader());
    model_->source_tags().expect_fit(args_.src_tag, sources_, "src_tag");
  } else {
    expect_file_count(model_->src_reader(), args_.src_file.size(), "src_file");
    if (args_.src_tag) throw InputError("src_tag is for translators");
    sources_ = {{{args_.src_file[0].path, read_lines(args_.src_file[0].path)}}};
  }
  for (const InputLines::Column& column : sources_.columns) data.add(join_lines(column.lines));
}

void DecodingEvalTask::prepare_decoding(bool has_references) const {
  if (streaming() != nullptr) {
    LineSource lines(sources_.file(), sources_.lines());
    streaming()->check_input(*model_, lines);
  } else {
    PackedIds encoded;
    for (size_t i = 0; i < sources_.size(); ++i) sources_.encode(i, model_->src_reader(), encoded);
  }
  inference().prepare(*model_, has_references);
  inference().expect_source_count(sources_.file(), sources_.size());
  if (args_.hyp_file) prepare_output(args_.hyp_file->path);
}

void DecodingEvalTask::check_metric(const Evaluator& metric, const Document& reference) const {
  LineSource lines(sources_.file(), sources_.lines());
  if (streaming() != nullptr) streaming()->check_metric(*model_, lines, metric, reference);
}

void DecodingEvalTask::prepare(Checksum& data) {
  read_sources(data);
  prepare_decoding(false);
}

Message DecodingEvalTask::do_share(const Message& share) const {
  const auto input = share.get<InputLines>();
  if (is_scored_ && streaming() != nullptr) return streaming()->predict_blindly(*model_, input);
  return inference().predict(*model_, input);
}

std::vector<std::string> DecodingEvalTask::predict(std::span<const std::string> references) const {
  if (share_count() == 1 || !inference().can_work_in_parts(*model_, sources_)) {
    if (is_scored_ && streaming() != nullptr)
      return streaming()->predict_blindly(*model_, sources_);
    return inference().predict_and_report(*model_, sources_, references);
  }
  const std::vector<InputLines> parts = cut_input(
      sources_, share_count(), streaming() != nullptr ? InputCuts::blocks : InputCuts::anywhere);
  std::vector<std::string> outputs;
  for (const Message& lines : share_out({parts.begin(), parts.end()})) {
    outputs.insert(outputs.end(), lines.begin(), lines.end());
  }
  return outputs;
}

std::vector<std::string> DecodingEvalTask::decode(std::span<const std::string> references) const {
  std::vector<std::string> outputs = predict(references);
  if (args_.hyp_file) save_output(args_.hyp_file->path, join_lines(outputs));
  if (!inference().writes_outputs()) return outputs;
  constexpr int kUsualSamples = 3;
  const int count = args_.show_samples > 0 ? args_.show_samples : kUsualSamples;
  samples_ = fmt::format("Samples from {}:\n{}", sources_.file().string(),
                         streaming() != nullptr
                             ? first_blocks(outputs, count)
                             : first_lines(best_of_each(outputs, sources_.file()), count));
  if (args_.show_samples > 0) log::info("{}", trim(samples_));
  return outputs;
}

std::string DecodingEvalTask::first_lines(const std::vector<std::string>& outputs,
                                          int count) const {
  constexpr size_t kWidestColumn = 24;
  const std::vector<std::string>& sources = sources_.lines();
  std::vector<size_t> shown;
  size_t width = 0;
  for (size_t i = 0; i < std::min(outputs.size(), sources.size()) && std::ssize(shown) < count;
       ++i) {
    if (i > 0 && sources[i] == sources[i - 1]) continue;
    shown.push_back(i);
    width = std::max(width, to_characters(sources[i]).size());
  }
  std::string text;
  for (const size_t i : shown)
    text +=
        fmt::format("  {:{}}  ->  {}\n", sources[i], std::min(width, kWidestColumn), outputs[i]);
  return text;
}

std::vector<Score> DecodingEvalTask::run() {
  const std::vector<std::string> outputs = decode();
  if (!args_.hyp_file) standard_output().write(join_lines(outputs));
  return {};
}

void AccuracyEvalTask::Args::check(Problems& problems) const {
  if (ref_file.empty() && !decoding.model.has_within(kReadsAnnotatedFiles)) {
    problems.error("ref_file", "!AccuracyEvalTask needs the argument 'ref_file'");
  }
  if (decoding.model.has_within(kReadsAnnotatedFiles) && problems.defaulted("eval_metrics")) {
    problems.error("eval_metrics",
                   "name the metrics for this model, such as las, span_f1 or smatch");
  }
  if (eval_metrics.empty()) problems.error("eval_metrics", "eval_metrics names no metric");
  if (!perform_inference && !decoding.hyp_file) {
    problems.error("perform_inference", "without inference, there must be a hyp_file to score");
  }
}

void AccuracyEvalTask::prepare(Checksum& data) {
  std::vector<Path> files;
  files.reserve(args_.ref_file.size());
  for (const InputFile& file : args_.ref_file) files.push_back(file.path);
  if (files.empty()) files.push_back(args_.decoding.src_file[0].path);
  if (!compares()) return decoding_.prepare(data);
  const bool by_line = compare_lines(evaluators_);
  if (by_line && dynamic_cast<const StreamInference*>(&decoding_.inference()) != nullptr) {
    throw InputError(
        "these metrics compare lines, but the model writes annotation; try las, span_f1 or smatch");
  }
  references_.emplace(files, by_line ? &decoding_.model().trg_reader() : nullptr);
  for (const std::vector<std::string>& own : references_->lines()) data.add(join_lines(own));
  decoding_.read_sources(data);
  if (by_line) {
    expect_parallel(decoding_.sources().file(), decoding_.sources().size(), files[0],
                    references_->size());
  } else {
    // A fault in the reference shows when it is scored against itself.
    references_->score(read_lines(files[0]), files[0], evaluators_);
  }
  if (!args_.perform_inference) return;
  decoding_.prepare_decoding(true);
  for (const auto& evaluator : evaluators_) {
    if (!by_line) decoding_.check_metric(*evaluator, {files[0], read_lines(files[0])});
  }
  if (const auto limit = decoding_.inference().sentence_limit()) references_->keep_first(*limit);
}

std::vector<Score> AccuracyEvalTask::run() {
  if (!compares()) return decoding_.run();
  std::vector<std::string> first_references;
  for (const std::vector<std::string>& own : references_.value().lines()) {
    first_references.push_back(own[0]);
  }
  const std::optional<OutputFile>& hyp_file = args_.decoding.hyp_file;
  std::vector<Score> scores = references_->score(
      args_.perform_inference ? decoding_.decode(first_references) : read_lines(hyp_file->path),
      hyp_file ? hyp_file->path : Path("the output for " + decoding_.sources().file().string()),
      evaluators_, decoding_.sources().lines());
  for (Score& score : scores) score.desc = args_.desc.value_or("");
  return scores;
}

}  // namespace xtrain
