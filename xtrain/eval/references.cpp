#include "xtrain/eval/references.h"

#include <algorithm>

#include "xtrain/base/log.h"
#include "xtrain/base/strings.h"
#include "xtrain/metrics/corpus.h"
#include "xtrain/text/line_reader.h"

namespace xtrain {

bool compare_lines(std::span<const std::shared_ptr<Evaluator>> evaluators) {
  const auto of_lines = [](const auto& evaluator) { return !evaluator->compares_documents(); };
  if (std::ranges::all_of(evaluators, of_lines)) return true;
  if (std::ranges::none_of(evaluators, of_lines)) return false;
  throw InputError(
      "some of these metrics compare lines and others annotated files; ask for them apart");
}

std::vector<std::string> References::only_file() const {
  if (files_.size() > 1)
    throw InputError("annotation is scored against one reference file, not {}", files_.size());
  std::vector<std::string> reference;
  for (const std::vector<std::string>& own : lines_) reference.push_back(own[0]);
  return reference;
}

std::vector<Score> References::score_documents(
    const Document& output, std::span<const std::shared_ptr<Evaluator>> evaluators) const {
  const std::vector<std::string> reference = only_file();
  std::vector<Score> scores;
  for (const auto& evaluator : evaluators) {
    scores.push_back(evaluator->evaluate_documents(output, {first_file(), reference}));
  }
  return scores;
}

std::vector<SystemComparison> References::compare_documents(
    const Document& output, const Document& baseline,
    std::span<const std::shared_ptr<Evaluator>> evaluators, const BootstrapOptions& options) const {
  const std::vector<std::string> reference = only_file();
  std::vector<SystemComparison> comparisons;
  for (const auto& evaluator : evaluators) {
    const Measurement ours = evaluator->measure_documents(output, {first_file(), reference});
    const Measurement theirs = evaluator->measure_documents(baseline, {first_file(), reference});
    comparisons.push_back(paired_bootstrap(ours, theirs, options));
  }
  return comparisons;
}

namespace {

std::vector<size_t> decoded_in_both(const BestOutputs& one, const BestOutputs& other) {
  std::vector<size_t> decoded;
  for (size_t i = 0; i < one.size(); ++i) {
    if (one[i] && other[i]) decoded.push_back(i);
  }
  return decoded;
}

std::vector<std::string> outputs_in(std::span<const size_t> kept, const BestOutputs& outputs) {
  std::vector<std::string> lines;
  for (const size_t i : kept) lines.push_back(outputs[i].value());
  return lines;
}

// `kept` holds the indices of the lines that `work` gives to a metric.
template <class Work>
auto naming_refused_lines(const Path& output, std::span<const Path> references,
                          std::span<const size_t> kept, const Work& work) {
  try {
    return work();
  } catch (const LineRefused& line) {
    throw InputError("{}:{}: {}", (line.reference ? references[*line.reference] : output).string(),
                     kept[line.index] + 1, line.cause);
  }
}

std::vector<std::string> read_references(const Path& file, const Reader& reader) {
  std::vector<std::string> references;
  LineSource source(file);
  for (Record record; reader.format().read(source, record);) {
    references.push_back(
        at_record(file, record.line, [&] { return reader.format().text_in(record.text); }));
  }
  return references;
}

}  // namespace

References::References(std::vector<Path> files, const Reader* reader) : files_(std::move(files)) {
  for (const Path& file : files_) {
    std::vector<std::string> lines =
        reader != nullptr ? read_references(file, *reader) : read_lines(file);
    if (lines.empty()) throw InputError("{} is empty", file.string());
    if (lines_.empty()) lines_.resize(lines.size());
    expect_parallel(first_file(), size(), file, lines.size());
    for (size_t i = 0; i < size(); ++i) lines_[i].push_back(std::move(lines[i]));
  }
}

void References::keep_first(size_t count) { lines_.resize(std::min(count, size())); }

void References::expect_one_for_each(const BestOutputs& outputs, const Path& name) const {
  expect_parallel(name, outputs.size(), first_file(), size());
  if (const size_t dropped = std::count(outputs.begin(), outputs.end(), std::nullopt);
      dropped > 0) {
    log::warn("{}: the scores leave out {} over max_src_len", name.string(),
              count_of(dropped, "line"));
  }
}

std::vector<Score> References::score(std::vector<std::string> outputs, const Path& name,
                                     std::span<const std::shared_ptr<Evaluator>> evaluators,
                                     std::span<const std::string> all_sources) const {
  if (!compare_lines(evaluators)) return score_documents({name, outputs}, evaluators);
  return score_best(best_of_each(std::move(outputs), name), name, evaluators, all_sources);
}

std::vector<Score> References::score_best(const BestOutputs& all_outputs, const Path& name,
                                          std::span<const std::shared_ptr<Evaluator>> evaluators,
                                          std::span<const std::string> all_sources) const {
  expect_one_for_each(all_outputs, name);
  const std::vector<size_t> kept = decoded_in_both(all_outputs, all_outputs);
  const auto outputs = outputs_in(kept, all_outputs);
  const auto sources = lines_in(kept, all_sources);
  const auto references = lines_in(kept, lines_);
  std::vector<Score> scores;
  for (const auto& evaluator : evaluators) {
    scores.push_back(naming_refused_lines(name, files_, kept, [&] {
      return all_sources.empty() ? evaluator->evaluate(outputs, references)
                                 : evaluator->evaluate_with_sources(sources, outputs, references);
    }));
  }
  return scores;
}

std::vector<SystemComparison> References::compare(
    const Document& output, const Document& baseline,
    std::span<const std::shared_ptr<Evaluator>> evaluators,
    std::span<const std::string> all_sources, const BootstrapOptions& options) const {
  if (!compare_lines(evaluators)) return compare_documents(output, baseline, evaluators, options);
  const auto best_in = [&](const Document& document) {
    BestOutputs best = best_of_each({document.lines.begin(), document.lines.end()}, document.file);
    expect_one_for_each(best, document.file);
    return best;
  };
  const BestOutputs all_ours = best_in(output);
  const BestOutputs all_theirs = best_in(baseline);
  const std::vector<size_t> kept = decoded_in_both(all_ours, all_theirs);
  const auto ours = outputs_in(kept, all_ours);
  const auto theirs = outputs_in(kept, all_theirs);
  const auto sources = lines_in(kept, all_sources);
  const auto references = lines_in(kept, lines_);
  std::vector<SystemComparison> comparisons;
  for (const auto& evaluator : evaluators) {
    // The baseline goes first, so that `write_sentence_scores` is left with those of the output.
    const Measurement before = naming_refused_lines(baseline.file, files_, kept, [&] {
      return evaluator->measure(sources, theirs, references);
    });
    const Measurement after = naming_refused_lines(
        output.file, files_, kept, [&] { return evaluator->measure(sources, ours, references); });
    comparisons.push_back(paired_bootstrap(after, before, options));
  }
  return comparisons;
}

}  // namespace xtrain
