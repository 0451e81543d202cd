#include "xtrain/eval/decoding_eval_tasks.h"

#include <algorithm>

#include "xtrain/base/log.h"
#include "xtrain/base/strings.h"

#include "xtrain/base/outputs.h"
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

std::string first_lines(std::span<const std::string> sources, const BestOutputs& outputs,
                        int count) {
  constexpr size_t kWidestColumn = 24;
  std::vector<size_t> shown;
  size_t width = 0;
  for (size_t i = 0; i < outputs.size() && std::ssize(shown) < count; ++i) {
    if (i > 0 && sources[i] == sources[i - 1]) continue;
    shown.push_back(i);
    width = std::max(width, to_characters(sources[i]).size());
  }
  std::string text;
  for (const size_t i : shown) {
    text += fmt::format("  {:{}}  ->  {}\n", sources[i], std::min(width, kWidestColumn),
                        outputs[i].value_or(std::string(kNoDecodingAttempted)));
  }
  return text;
}

// A forced n-best list may leave out sources. The outputs end there, so that scoring finds too few.
BestOutputs best_texts(std::span<const Result> results) {
  BestOutputs best;
  for (const Result& result : results) {
    if (result.status == Result::Status::skipped) {
      best.emplace_back();
    } else if (result.candidates.empty()) {
      break;
    } else {
      best.emplace_back(std::get<Text>(result.candidates[0].value).text);
    }
  }
  return best;
}

}  // namespace

Inputs DecodingEvalTask::inputs_in(const InputLines& lines) const {
  std::vector<LineSource> files = lines.sources();
  return inference().read(*model_, files, args_.src_tag)->read_all();
}

void DecodingEvalTask::read_sources(Checksum& data) {
  expect_file_count(model_->src_reader(), args_.src_file.size(), "src_file");
  lines_ = InputLines::read(args_.src_file);
  sources_ = inputs_in(lines_);
  model_->expect_tag(args_.src_tag, sources_, "src_tag", inference().output_kind());
  if (inference().output_kind() == OutputKind::annotation) {
    data.add(join_lines(lines_.columns[0].lines));
  } else {
    for (const std::string& records : joined_records(sources_)) data.add(records);
  }
}

std::vector<std::string> DecodingEvalTask::source_texts() const {
  std::vector<std::string> texts;
  if (inference().output_kind() == OutputKind::annotation) return texts;
  for (size_t i = 0; i < sources_.size(); ++i) texts.push_back(sources_.text(i).text);
  return texts;
}

void DecodingEvalTask::prepare_decoding(bool has_references) const {
  inference().prepare(*model_, sources_, has_references);
  inference().expect_source_count(sources_.file(), sources_.size());
  if (args_.hyp_file) prepare_output(args_.hyp_file->path);
}

void DecodingEvalTask::prepare(Checksum& data) {
  read_sources(data);
  prepare_decoding(false);
}

DecodingEvalTask::Outputs DecodingEvalTask::predict(Inputs inputs,
                                                    const PredictionOptions& options) const {
  const std::vector<Result> results = inference().start(*model_, options)->run(std::move(inputs));
  Outputs outputs{inference().lines_of(results)};
  if (inference().output_kind() == OutputKind::text) outputs.best = best_texts(results);
  return outputs;
}

Message DecodingEvalTask::do_share(const Message& share) const {
  const Inputs all = inputs_in(share.at("input").get<InputLines>());
  const Outputs outputs =
      predict(all.share(share.at("number").get<size_t>(), share.at("count").get<size_t>()),
              {.hides_gold = is_scored_});
  Message best = Message::array();
  for (const auto& text : outputs.best) best.push_back(text ? Message(*text) : Message());
  return {{"lines", outputs.lines}, {"best", best}};
}

DecodingEvalTask::Outputs DecodingEvalTask::predict_on_all_ranks() const {
  std::vector<Message> shares;
  while (shares.size() < share_count()) {
    shares.push_back({{"input", lines_}, {"number", shares.size()}, {"count", share_count()}});
  }
  Outputs outputs;
  for (const Message& share : share_out(shares)) {
    outputs.lines.insert(outputs.lines.end(), share.at("lines").begin(), share.at("lines").end());
    for (const Message& text : share.at("best")) {
      outputs.best.push_back(text.is_null() ? std::nullopt
                                            : std::optional(text.get<std::string>()));
    }
  }
  return outputs;
}

DecodingEvalTask::Outputs DecodingEvalTask::decode(std::span<const std::string> references) const {
  Outputs outputs =
      share_count() > 1 && inference().can_work_in_parts(sources_)
          ? predict_on_all_ranks()
          : predict(sources_,
                    {.hides_gold = is_scored_, .writes_reports = true, .references = references});
  if (args_.hyp_file) save_output(args_.hyp_file->path, join_lines(outputs.lines));
  if (inference().output_kind() == OutputKind::scores) return outputs;
  constexpr int kUsualSamples = 3;
  const int count = args_.show_samples > 0 ? args_.show_samples : kUsualSamples;
  samples_ = fmt::format("Samples from {}:\n{}", sources_.file().string(),
                         inference().output_kind() == OutputKind::annotation
                             ? first_blocks(outputs.lines, count)
                             : first_lines(source_texts(), outputs.best, count));
  if (args_.show_samples > 0) log::info("{}", trim(samples_));
  return outputs;
}

std::vector<Score> DecodingEvalTask::run() {
  const Outputs outputs = decode();
  if (!args_.hyp_file) log::print(join_lines(outputs.lines));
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
  if (by_line && decoding_.inference().output_kind() == OutputKind::annotation) {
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
    if (by_line) break;
    decoding_.inference().check_metric(decoding_.model(), decoding_.sources(), *evaluator,
                                       {files[0], read_lines(files[0])});
  }
  if (const auto limit = decoding_.inference().sentence_limit()) references_->keep_first(*limit);
}

std::vector<Score> AccuracyEvalTask::score_outputs() const {
  const References& references = references_.value();
  const std::optional<OutputFile>& hyp_file = args_.decoding.hyp_file;
  const Path name =
      hyp_file ? hyp_file->path : Path("the output for " + decoding_.sources().file().string());
  const std::vector<std::string> sources = decoding_.source_texts();
  if (!args_.perform_inference)
    return references.score(read_lines(name), name, evaluators_, sources);
  std::vector<std::string> first_references;
  for (const std::vector<std::string>& own : references.lines()) first_references.push_back(own[0]);
  DecodingEvalTask::Outputs outputs = decoding_.decode(first_references);
  return compare_lines(evaluators_)
             ? references.score_best(outputs.best, name, evaluators_, sources)
             : references.score(std::move(outputs.lines), name, evaluators_);
}

std::vector<Score> AccuracyEvalTask::run() {
  if (!compares()) return decoding_.run();
  std::vector<Score> scores = score_outputs();
  for (Score& score : scores) score.desc = args_.desc.value_or("");
  return scores;
}

}  // namespace xtrain
