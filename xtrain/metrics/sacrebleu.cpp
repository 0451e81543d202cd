#include "xtrain/metrics/sacrebleu.h"

#include <fmt/format.h>

#include "xtrain/metrics/bleu_counts.h"
#include "xtrain/metrics/corpus.h"
#include "xtrain/metrics/writing.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

BleuTokenizer tokenizer_for(Writing::Script script) {
  switch (script) {
    case Writing::Script::chinese:
      return BleuTokenizer::zh;
    case Writing::Script::japanese:
    case Writing::Script::other_unspaced:
      return BleuTokenizer::character;
    case Writing::Script::ethiopic:
      return BleuTokenizer::intl;
    case Writing::Script::spaced:
      break;
  }
  return BleuTokenizer::v13a;
}

}  // namespace

Measurement SacreBLEUEvaluator::measure_lines(
    std::span<const std::string> hypotheses,
    std::span<const std::vector<std::string>> references) const {
  const BleuTokenizer tokenizer =
      args_.tokenize ? *args_.tokenize : tokenizer_for(Writing::of(references).script);
  const auto tokenize = [&](const std::string& line) { return tokenize_for_bleu(line, tokenizer); };
  return SacreBleu{"sacrebleu", "BLEU", names_of(tokenizer).at(static_cast<size_t>(tokenizer)),
                   args_.lowercase, tokenize}
      .measure(hypotheses, references);
}

Measurement SacreBleu::measure(std::span<const std::string> hypotheses,
                               std::span<const std::vector<std::string>> references) const {
  const auto words_of = [&](const std::string& line) {
    return tokenize(lowercase ? to_lower(line) : line);
  };
  const BleuCounts zero(4, BleuCounts::Smoothing::exponential);
  std::vector counts(hypotheses.size(), zero);
  for (size_t i = 0; i < hypotheses.size(); ++i) {
    std::vector<std::string> tokenized = references[i];
    for (std::string& line : tokenized) line = words_of(line);
    counts[i].add(words_of(hypotheses[i]), tokenized);
  }

  const std::string settings = fmt::format("eff:no|tok:{}|smooth:exp", tokenizer);
  const std::string signature = score_signature(references, lowercase, settings);
  return measure_sum(
      std::move(counts), zero,
      [signature, metric = metric, title = title](const BleuCounts& sum) -> Score {
        const double value = 100 * sum.score();
        return {.metric = metric,
                .value = value,
                .text = fmt::format("{}: {:.2f} {} {}", title, value, sum.details(), signature)};
      });
}

}  // namespace xtrain
