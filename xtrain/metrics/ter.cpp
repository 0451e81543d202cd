#include "xtrain/metrics/ter.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "xtrain/base/strings.h"
#include "xtrain/metrics/corpus.h"
#include "xtrain/metrics/spacing.h"
#include "xtrain/metrics/ter_edits.h"
#include "xtrain/metrics/writing.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

// The search for moves may compute a thousand edit distances, each over the whole line.
constexpr size_t kMaxTerWords = 20'000;

struct TerCounts {
  size_t edits = 0;
  double length = 0;  // The mean of a line's references, in words.

  void operator+=(const TerCounts& other) {
    edits += other.edits;
    length += other.length;
  }
  double rate() const { return length > 0 ? edits / length : std::min<double>(edits, 1); }
};

struct TerPatterns {
  Regex western_mark{R"([.,?:;!"()])"};
  Regex asian_mark{R"([\x{3008}-\x{3011}\x{3014}-\x{301F}、。・｡｢｣､･．，？：；！＂（）])"};
  // Kana are not included: in effect, sacreBLEU never splits them.
  Regex ideograph{R"([\x{2E80}-\x{2EFF}\x{31C0}-\x{31EF}\x{3200}-\x{4DBF}\x{4E00}-\x{9FFF})"
                  R"(\x{F900}-\x{FAFF}\x{FE30}-\x{FE4F}])"};
};

std::string split_western_marks(std::string_view line) {
  std::string text = fmt::format(" {} ", line);
  for (const auto& [entity, mark] : {std::pair("&quot;", "\""), std::pair("&amp;", "&"),
                                     std::pair("&lt;", "<"), std::pair("&gt;", ">")}) {
    text = replace_all(text, entity, mark);
  }
  return isolate_number_marks(replace_all(isolate_ascii_symbols(text), "'s ", " 's "));
}

// TER's tokenizer. Options that the arguments leave open are decided by the references' script.
class TerTokenizer {
 public:
  TerTokenizer(const TEREvaluator::Args& args, Writing writing)
      : lowercase_(!args.case_sensitive), no_punct_(args.no_punct) {
    const bool has_han =
        writing.script == Writing::Script::chinese || writing.script == Writing::Script::japanese;
    const bool divides = writing.is_unsegmented && args.normalized.value_or(true) &&
                         args.asian_support.value_or(true);
    normalized_ =
        args.normalized.value_or(divides || (args.asian_support.value_or(false) && !no_punct_));
    asian_support_ = args.asian_support.value_or(divides);
    // sacreBLEU has no setting for the other scripts.
    spaces_out_ = divides && !has_han && !args.asian_support;
  }

  std::string operator()(std::string_view line) const {
    static const TerPatterns patterns;
    std::string text = spaces_out_ ? space_out(line) : std::string(strip_spaces(line));
    if (lowercase_) text = to_lower(text);
    if (normalized_) {
      text = split_western_marks(text);
      if (asian_support_) {
        text = isolate_each(isolate_each(text, patterns.ideograph), patterns.asian_mark);
      }
    }
    if (no_punct_) {
      text = patterns.western_mark.replace_all(text, "");
      if (asian_support_) text = patterns.asian_mark.replace_all(text, "");
    }
    return fmt::to_string(fmt::join(split_words(text), " "));
  }

  std::string settings() const {
    const auto word = [](bool setting) { return setting ? "yes" : "no"; };
    return fmt::format("tok:{}|norm:{}|punct:{}|asian:{}", spaces_out_ ? "letters" : "tercom",
                       word(normalized_), word(!no_punct_), word(asian_support_));
  }

 private:
  bool lowercase_;
  bool no_punct_;
  bool normalized_;
  bool asian_support_;
  bool spaces_out_;
};

}  // namespace

void TEREvaluator::Args::check(Problems& problems) const {
  if (asian_support.value_or(false) && !normalized.value_or(true) && !no_punct) {
    problems.warn("asian_support", "asian_support has no effect without normalized or no_punct");
  }
}

Measurement TEREvaluator::measure_lines(
    std::span<const std::string> hypotheses,
    std::span<const std::vector<std::string>> references) const {
  const TerTokenizer tokenize(args_, Writing::of(references));
  const auto length_of = [&](std::string_view line) { return split_words(tokenize(line)).size(); };
  LengthLimit{"ter", kMaxTerWords, "word", length_of}.check(hypotheses, references);

  std::vector<TerCounts> counts;
  for (size_t i = 0; i < hypotheses.size(); ++i) {
    WordNumbers numbers;
    const Symbols found = numbers.number(tokenize(hypotheses[i]));
    size_t fewest = std::numeric_limits<size_t>::max();
    double words = 0;
    for (const std::string& reference : references[i]) {
      // sacreBLEU tokenizes references twice, which shows in "it's." under `normalized`.
      const Symbols wanted = numbers.number(tokenize(tokenize(reference)));
      fewest = std::min(fewest, count_ter_edits(found, wanted));
      words += wanted.size();
    }
    counts.push_back({.edits = fewest, .length = words / references[i].size()});
  }

  const std::string signature =
      score_signature(references, !args_.case_sensitive, tokenize.settings());
  return measure_sum(std::move(counts), {}, [signature](const TerCounts& sum) -> Score {
    const double value = 100 * sum.rate();
    return {.metric = "ter",
            .value = value,
            .higher_is_better = false,
            .text = fmt::format("TER: {:.2f} {}", value, signature)};
  });
}

}  // namespace xtrain
