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
  const auto tokenize = [&](const std::string& line) {
    return tokenize_for_bleu(args_.lowercase ? to_lower(line) : line, tokenizer);
  };
  const BleuCounts zero(4, BleuCounts::Smoothing::exponential);
  std::vector counts(hypotheses.size(), zero);
  for (size_t i = 0; i < hypotheses.size(); ++i) {
    std::vector<std::string> tokenized = references[i];
    for (std::string& line : tokenized) line = tokenize(line);
    counts[i].add(tokenize(hypotheses[i]), tokenized);
  }

  const std::string settings = fmt::format("eff:no|tok:{}|smooth:exp",
                                           names_of(tokenizer).at(static_cast<size_t>(tokenizer)));
  const std::string signature = score_signature(references, args_.lowercase, settings);
  return measure_sum(std::move(counts), zero, [signature](const BleuCounts& sum) -> Score {
    const double value = 100 * sum.score();
    return {.metric = "sacrebleu",
            .value = value,
            .text = fmt::format("BLEU: {:.2f} {} {}", value, sum.details(), signature)};
  });
}

}  // namespace xtrain
