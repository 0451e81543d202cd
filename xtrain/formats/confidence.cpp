#include "xtrain/formats/confidence.h"

#include <fmt/format.h>
#include <algorithm>
#include "xtrain/base/strings.h"

namespace xtrain {
namespace {

std::string_view confidence_column(const Sentence& sentence) {
  return sentence.has_column("misc") ? "Confidence" : "confidence";
}

}  // namespace

void note_confidences(Sentence& sentence, std::span<const double> confidences) {
  if (!sentence.has_column("misc") && !sentence.has_column("confidence")) {
    auto columns = std::make_shared<Sentence::Columns>(*sentence.columns);
    columns->emplace_back("confidence");
    sentence.columns = columns;
    for (Sentence::Word& word : sentence.words) word.fields.emplace_back();
  }
  double sum = 0;
  for (size_t word = 0; const double confidence : confidences) {
    sentence.set(word++, confidence_column(sentence), fmt::format("{:.3f}", confidence));
    sum += confidence;
  }
  sentence.set_comment("confidence",
                       fmt::format("{:.4f}", sum / static_cast<double>(confidences.size())));
}

std::optional<double> confidence_of(const Sentence& sentence) {
  return parse_number<double>(sentence.comment("confidence").value_or(""));
}

std::optional<double> confidence_of(const Sentence& sentence, size_t word) {
  if (!sentence.has_column("misc") && !sentence.has_column("confidence")) return std::nullopt;
  return parse_number<double>(sentence.get(word, confidence_column(sentence)));
}

void sort_least_certain_first(std::span<Sentence> sentences) {
  std::ranges::stable_sort(
      sentences, {}, [](const Sentence& sentence) { return confidence_of(sentence).value_or(2); });
}

}  // namespace xtrain
