#include "xtrain/reports/compare_mt_reporter.h"

#include "xtrain/base/error.h"
#include "xtrain/base/outputs.h"
#include "xtrain/base/strings.h"
#include "xtrain/reports/error_analysis.h"
#include "xtrain/text/line_reader.h"
#include "xtrain/text/line_writer.h"

namespace xtrain {

void CompareMtReporter::Args::check(Problems& problems) const {
  if (train_file && train_counts) {
    problems.error("train_counts", "give train_file or train_counts, not both");
  }
}

void CompareMtReporter::prepare() {
  training_counts();
  if (args_.out2_file) read_lines(args_.out2_file->path);
  prepare_output(report_file());
}

void CompareMtReporter::report(std::span<const ReportedSentence> sentences) const {
  AnalysedText text{.references = references_in(sentences, spec.tag), .systems = {{"output"}}};
  for (const ReportedSentence& sentence : sentences) {
    text.sources.push_back(sentence.source);
    text.systems[0].lines.push_back(sentence.output);
  }
  std::string report = fmt::format("# Errors in {}\n", count_of(sentences.size(), "sentence"));
  if (args_.out2_file) {
    const Path& path = args_.out2_file->path;
    text.systems.push_back({"out2", read_lines(path)});
    if (const size_t size = text.systems[1].lines.size(); size != sentences.size()) {
      throw InputError("out2_file {} has {} but the output has {}; they must match line for line",
                       path.string(), count_of(size, "line"), sentences.size());
    }
    report += fmt::format("out2 is {}\n", path.string());
  }

  if (const std::optional<WordCounts>& counts = training_counts()) {
    const Path& path = (args_.train_file ? args_.train_file : args_.train_counts)->path;
    report += fmt::format("Word frequencies come from {}\n", path.string());
    report += analyse_words(text, *counts);
  } else {
    report += "Word frequencies come from the reference\n";
    report += analyse_words(text, WordCounts(join_lines(text.references)));
  }
  report += analyse_ngrams(text, {.max_order = static_cast<size_t>(args_.ngram),
                                  .alpha = args_.alpha,
                                  .size = static_cast<size_t>(args_.ngram_size)});
  report += analyse_lengths(text);
  report += analyse_sentences(text, args_.sent_size);
  save_output(report_file(), report);
}

const std::optional<WordCounts>& CompareMtReporter::training_counts() const {
  if (training_counts_) return training_counts_;
  if (args_.train_file) training_counts_ = WordCounts::of_corpus(args_.train_file->path);
  if (args_.train_counts) training_counts_ = WordCounts::from_table(args_.train_counts->path);
  return training_counts_;
}

}  // namespace xtrain
