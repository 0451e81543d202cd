#include "xtrain/metrics/ter.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "xtrain/base/strings.h"
#include "xtrain/metrics/corpus.h"
#include "xtrain/metrics/spacing.h"
#include "xtrain/metrics/ter_edits.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

struct TerCounts {
  size_t edits = 0;
  double length = 0;  // The mean of a line's references, in words.

  void operator+=(const TerCounts& other) {
    edits += other.edits;
    length += other.length;
  }
  double rate() const { return length > 0 ? edits / length : std::min<double>(edits, 1); }
};

bool is_western_mark(char32_t c) { return SymbolsView(U".,?:;!\"()").find(c) != Symbols::npos; }

bool is_asian_mark(char32_t c) {
  return (c >= 0x3008 && c <= 0x3011) || (c >= 0x3014 && c <= 0x301F) ||
         SymbolsView(U"、。・｡｢｣､･．，？：；！＂（）").find(c) != Symbols::npos;
}

// Kana are not among them: in effect, sacreBLEU never splits those.
bool is_ideograph(char32_t c) {
  return (c >= 0x2E80 && c <= 0x2EFF) || (c >= 0x31C0 && c <= 0x31EF) ||
         (c >= 0x3200 && c <= 0x4DBF) || (c >= 0x4E00 && c <= 0x9FFF) ||
         (c >= 0xF900 && c <= 0xFAFF) || (c >= 0xFE30 && c <= 0xFE4F);
}

std::string without_each(std::string_view text, CharacterTest unwanted) {
  std::string rest;
  for (const char32_t character : to_characters(text)) {
    if (!unwanted(character)) append_utf8(rest, character);
  }
  return rest;
}

std::string split_western_marks(std::string_view line) {
  std::string text = fmt::format(" {} ", line);
  for (const auto& [entity, mark] : {std::pair("&quot;", "\""), std::pair("&amp;", "&"),
                                     std::pair("&lt;", "<"), std::pair("&gt;", ">")}) {
    text = replace_all(text, entity, mark);
  }
  return isolate_number_marks(replace_all(isolate_each(text, always_stands_alone), "'s ", " 's "));
}

}  // namespace

void TEREvaluator::Args::check(Problems& problems) const {
  if (asian_support && !normalized && !no_punct) {
    problems.warn("asian_support", "asian_support has no effect without normalized or no_punct");
  }
}

std::string TEREvaluator::tokenize(std::string_view line) const {
  std::string text(strip_spaces(line));
  if (!args_.case_sensitive) text = to_lower(text);
  if (args_.normalized) {
    text = split_western_marks(text);
    if (args_.asian_support) text = isolate_each(isolate_each(text, is_ideograph), is_asian_mark);
  }
  if (args_.no_punct) {
    text = without_each(text, is_western_mark);
    if (args_.asian_support) text = without_each(text, is_asian_mark);
  }
  return fmt::to_string(fmt::join(split_words(text), " "));
}

Measurement TEREvaluator::measure_lines(
    std::span<const std::string> hypotheses,
    std::span<const std::vector<std::string>> references) const {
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

  const auto word = [](bool setting) { return setting ? "yes" : "no"; };
  const std::string settings =
      fmt::format("tok:tercom|norm:{}|punct:{}|asian:{}", word(args_.normalized),
                  word(!args_.no_punct), word(args_.asian_support));
  const std::string signature = score_signature(references, !args_.case_sensitive, settings);
  return measure_sum(std::move(counts), {}, [signature](const TerCounts& sum) -> Score {
    const double value = 100 * sum.rate();
    return {.metric = "ter",
            .value = value,
            .higher_is_better = false,
            .text = fmt::format("TER: {:.2f} {}", value, signature)};
  });
}

}  // namespace xtrain
