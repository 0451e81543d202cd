#include "xtrain/eval/references.h"

#include <algorithm>

#include "xtrain/base/log.h"
#include "xtrain/base/strings.h"
#include "xtrain/data/pair_filter.h"
#include "xtrain/metrics/corpus.h"
#include "xtrain/search/given_targets.h"
#include "xtrain/search/inference.h"
#include "xtrain/text/line_reader.h"

namespace xtrain {

std::vector<std::string> best_of_each(std::vector<std::string> lines, const Path& file) {
  std::map<size_t, std::string> best;
  for (const std::string& line : lines) {
    if (trim(line).empty()) continue;
    const std::optional<NBestEntry> entry = parse_n_best(line);
    if (!entry) return lines;
    best.try_emplace(entry->index, entry->text);
  }
  if (best.empty()) return lines;
  lines.clear();
  for (auto& [index, text] : best) {
    if (index != lines.size()) {
      throw InputError("the n-best list {} has no entry for index {}", file.string(), lines.size());
    }
    lines.push_back(std::move(text));
  }
  return lines;
}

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

std::vector<size_t> decoded_in_all(std::initializer_list<std::span<const std::string>> systems) {
  std::vector<size_t> decoded;
  for (size_t i = 0; i < systems.begin()->size(); ++i) {
    const auto skipped = [i](const auto& lines) { return lines[i] == kNoDecodingAttempted; };
    if (std::ranges::none_of(systems, skipped)) decoded.push_back(i);
  }
  return decoded;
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

std::vector<std::string> References::line_for_each(std::vector<std::string> outputs,
                                                   const Path& name) const {
  outputs = best_of_each(std::move(outputs), name);
  expect_parallel(name, outputs.size(), first_file(), size());
  if (const size_t dropped = std::ranges::count(outputs, kNoDecodingAttempted); dropped > 0) {
    log::warn("{}: the scores leave out {} over max_src_len", name.string(),
              count_of(dropped, "line"));
  }
  return outputs;
}

std::vector<Score> References::score(std::vector<std::string> outputs, const Path& name,
                                     std::span<const std::shared_ptr<Evaluator>> evaluators,
                                     std::span<const std::string> all_sources) const {
  if (!compare_lines(evaluators)) return score_documents({name, outputs}, evaluators);
  outputs = line_for_each(std::move(outputs), name);
  const std::vector<size_t> kept = decoded_in_all({outputs});
  outputs = lines_in(kept, outputs);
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
  auto ours = line_for_each({output.lines.begin(), output.lines.end()}, output.file);
  auto theirs = line_for_each({baseline.lines.begin(), baseline.lines.end()}, baseline.file);
  const std::vector<size_t> kept = decoded_in_all({ours, theirs});
  ours = lines_in(kept, ours);
  theirs = lines_in(kept, theirs);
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
