#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "xtrain/metrics/bleu_counts.h"
#include "xtrain/reports/common.h"
#include "xtrain/reports/error_analysis.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

int64_t word_length(std::string_view line) { return std::ssize(split_words(line)); }

// Sentence BLEU, from 0 to 100. Orders longer than the output are left out, or no short sentence
// could score.
double sentence_bleu(const std::string& output, const std::string& reference) {
  BleuCounts counts(std::clamp<int64_t>(word_length(output), 1, 4),
                    BleuCounts::Smoothing::exponential);
  counts.add(output, {&reference, 1});
  return 100 * counts.score();
}

std::string show_sentence(const AnalysedText& text, size_t i) {
  std::string shown = fmt::format("Sentence {}\n  {:<13}{}\n  {:<13}{}\n", i + 1, "source",
                                  text.sources[i], "reference", text.references[i]);
  for (const SystemOutput& system : text.systems) {
    shown += fmt::format("  {:<6}{:>6.1f} {}\n", system.name,
                         sentence_bleu(system.lines[i], text.references[i]), system.lines[i]);
  }
  return shown;
}

}  // namespace

std::string analyse_lengths(const AnalysedText& text) {
  std::string section = "\n# Lengths in words\n";
  std::string header = "difference";
  std::map<int64_t, std::vector<size_t>> sentences;  // By difference, then by system.
  for (size_t system = 0; system < text.systems.size(); ++system) {
    const auto& [name, lines] = text.systems[system];
    int64_t produced = 0;
    int64_t expected = 0;
    for (size_t i = 0; i < lines.size(); ++i) {
      const int64_t length = word_length(lines[i]);
      const int64_t reference_length = word_length(text.references[i]);
      produced += length;
      expected += reference_length;
      ++sentences.try_emplace(length - reference_length, text.systems.size()).first->second[system];
    }
    section += fmt::format("{}: {} of the reference ({}/{})\n", name,
                           format_share(produced, expected), produced, expected);
    header += fmt::format(" {:>9}", name);
  }
  section += "\n# Sentences by length minus the reference's length\n" + header + "\n";
  for (const auto& [difference, counts] : sentences) {
    section += fmt::format("{:>+10}", difference);
    for (const size_t count : counts) section += fmt::format(" {:>9}", count);
    section += '\n';
  }
  return section;
}

std::string analyse_sentences(const AnalysedText& text, size_t count) {
  const bool compares = text.systems.size() > 1;
  std::vector<double> sentence_scores;  // The score, or the lead over the other system.
  for (size_t i = 0; i < text.references.size(); ++i) {
    const auto score = [&](size_t system) {
      return sentence_bleu(text.systems[system].lines[i], text.references[i]);
    };
    sentence_scores.push_back(score(0) - (compares ? score(1) : 0));
  }
  const auto list = [&](const std::string& title, int sign) {
    std::vector<size_t> order(sentence_scores.size());
    std::iota(order.begin(), order.end(), 0);
    if (compares) std::erase_if(order, [&](size_t i) { return sign * sentence_scores[i] <= 0; });
    std::ranges::stable_sort(order, std::greater(),
                             [&](size_t i) { return sign * sentence_scores[i]; });
    order.resize(std::min(order.size(), count));
    std::string section = fmt::format("\n# {}, by sentence BLEU\n", title);
    for (const size_t i : order) section += show_sentence(text, i);
    return order.empty() ? section + "(none)\n" : section;
  };
  if (!compares) return list("The best sentences", 1) + list("The worst sentences", -1);
  return list(fmt::format("Where {} is furthest ahead", text.systems[0].name), 1) +
         list(fmt::format("Where {} is furthest ahead", text.systems[1].name), -1);
}

}  // namespace xtrain
