#include "xtrain/eval/decoding_eval_tasks.h"

#include <algorithm>

#include "xtrain/base/log.h"
#include "xtrain/base/strings.h"
#include "xtrain/data/pair_filter.h"
#include "xtrain/text/line_reader.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

void expect_distinct(const Path& hyp_file, const Path& input) {
  if (std::error_code missing; std::filesystem::equivalent(hyp_file, input, missing)) {
    throw InputError("hyp_file would overwrite {}, which the task reads", input.string());
  }
}

}  // namespace

void DecodingEvalTask::prepare(Checksum& data) {
  expect_known_tag(args_.src_tag, model_->src_reader());
  sources_ = read_lines(args_.src_file.path);
  for (std::string& line : sources_) line = with_tag(args_.src_tag, std::move(line));
  data.add(join_lines(sources_));
  if (!args_.hyp_file) return;
  expect_distinct(args_.hyp_file->path, args_.src_file.path);
  expect_writable(args_.hyp_file->path);
}

std::vector<std::string> DecodingEvalTask::decode() const {
  std::vector<std::string> outputs = inference().predict(*model_, {sources_, args_.src_file.path});
  if (args_.hyp_file) save_file(args_.hyp_file->path, join_lines(outputs));
  if (args_.show_samples > 0) log_samples(best_of_each(outputs, args_.src_file.path));
  return outputs;
}

void DecodingEvalTask::log_samples(const std::vector<std::string>& outputs) const {
  constexpr size_t kWidestColumn = 24;
  const size_t count = std::min<size_t>(args_.show_samples, outputs.size());
  size_t width = 0;
  for (size_t i = 0; i < count; ++i) width = std::max(width, to_characters(sources_[i]).size());
  log::info("Samples from {}:", args_.src_file.path.string());
  for (size_t i = 0; i < count; ++i) {
    log::info("  {:{}}  ->  {}", sources_[i], std::min(width, kWidestColumn), outputs[i]);
  }
}

std::vector<Score> DecodingEvalTask::run() {
  const std::vector<std::string> outputs = decode();
  if (!args_.hyp_file) standard_output().write(join_lines(outputs));
  return {};
}

void AccuracyEvalTask::Args::check(Problems& problems) const {
  if (eval_metrics.empty()) problems.error("eval_metrics", "eval_metrics names no metric");
  if (!perform_inference && !decoding.hyp_file) {
    problems.error("perform_inference", "without inference, there must be a hyp_file to score");
  }
}

void AccuracyEvalTask::prepare(Checksum& data) {
  std::vector<Path> files;
  files.reserve(args_.ref_file.size());
  for (const InputFile& file : args_.ref_file) files.push_back(file.path);
  references_.emplace(files);
  for (const std::vector<std::string>& own : references_->lines()) data.add(join_lines(own));
  if (!args_.perform_inference) return;
  decoding_.prepare(data);
  expect_parallel(args_.decoding.src_file.path, decoding_.source_count(), files[0],
                  references_->size());
  if (const auto limit = decoding_.inference().sentence_limit()) references_->keep_first(*limit);
  for (const Path& file : files) {
    if (args_.decoding.hyp_file) expect_distinct(args_.decoding.hyp_file->path, file);
  }
}

std::vector<Score> AccuracyEvalTask::run() {
  const std::optional<OutputFile>& hyp_file = args_.decoding.hyp_file;
  std::vector<Score> scores = references_.value().score(
      args_.perform_inference ? decoding_.decode() : read_lines(hyp_file->path),
      hyp_file ? hyp_file->path : args_.decoding.src_file.path, evaluators_);
  for (Score& score : scores) score.desc = args_.desc.value_or("");
  return scores;
}

}  // namespace xtrain
