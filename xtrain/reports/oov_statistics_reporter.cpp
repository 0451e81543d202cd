#include "xtrain/reports/oov_statistics_reporter.h"

#include <algorithm>

#include "xtrain/base/outputs.h"
#include "xtrain/text/line_writer.h"

namespace xtrain {
namespace {

std::string list_by_count(std::string_view title, const WordCounts& counts) {
  std::vector<std::pair<int64_t, std::string_view>> ranked;
  for (const auto& [word, count] : counts) ranked.emplace_back(-count, word);
  std::ranges::sort(ranked);
  std::string text = fmt::format("\n# {}\n", title);
  for (const auto& [minus_count, word] : ranked) {
    text += fmt::format("{:>7}  {}\n", -minus_count, word);
  }
  return ranked.empty() ? text + "(none)\n" : text;
}

std::string share_line(std::string_view label, int64_t count, int64_t total) {
  return fmt::format("{:<32}{:>7} ({}/{})\n", label, format_share(count, total), count, total);
}

}  // namespace

void OOVStatisticsReporter::prepare() {
  seen_words();
  prepare_output(report_file());
}

void OOVStatisticsReporter::report(std::span<const ReportedSentence> sentences) const {
  const std::vector<std::string> references = references_in(sentences, spec.tag);
  const WordCounts& seen = seen_words();
  WordCounts recovered;
  WordCounts missed;
  WordCounts invented;
  int64_t reference_words = 0;
  int64_t output_words = 0;
  int64_t unknowns = 0;
  for (size_t i = 0; i < sentences.size(); ++i) {
    const WordCounts output(sentences[i].output);
    const WordCounts reference(references[i]);
    // The model's <unk> admits that it has no word, so it neither recovers nor invents one.
    const auto is_unseen = [&](const std::string& word) {
      return seen[word] == 0 && word != "<unk>";
    };
    for (const auto& [word, count] : reference) {
      if (!is_unseen(word)) continue;
      recovered.add(word, std::min(count, output[word]));
      missed.add(word, count - output[word]);
    }
    for (const auto& [word, count] : output) {
      if (is_unseen(word)) invented.add(word, count - reference[word]);
    }
    reference_words += reference.total();
    output_words += output.total();
    unknowns += output["<unk>"];
  }

  const int64_t in_reference = recovered.total() + missed.total();
  const int64_t in_output = recovered.total() + invented.total();
  std::string text = fmt::format("# Words not seen in {}\n", args_.train_trg_file.path.string());
  text += share_line("Unseen words in the reference", in_reference, reference_words);
  text += share_line("Unseen words in the output", in_output, output_words);
  text += share_line("<unk> in the output", unknowns, output_words);
  text += share_line("Recall of unseen words", recovered.total(), in_reference);
  text += share_line("Precision of unseen words", recovered.total(), in_output);
  text += list_by_count("Recovered: in both the output and its reference", recovered);
  text += list_by_count("Missed: only in the reference", missed);
  text += list_by_count("Invented: only in the output", invented);
  save_output(report_file(), text);
}

const WordCounts& OOVStatisticsReporter::seen_words() const {
  if (!seen_words_) seen_words_ = WordCounts::of_corpus(args_.train_trg_file.path);
  return *seen_words_;
}

}  // namespace xtrain
