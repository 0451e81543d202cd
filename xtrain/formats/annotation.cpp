#include "xtrain/formats/annotation.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <array>
#include "xtrain/base/strings.h"
#include "xtrain/formats/conllu.h"

namespace xtrain {
namespace {

bool has_column(const Sentence::Columns& columns, std::string_view name) {
  return std::ranges::find(columns, name) != columns.end();
}

// In a sentence that has features but no tags at all, the features are all that was annotated.
std::vector<bool> words_with_features(const Sentence& sentence) {
  std::vector<bool> annotated(sentence.size());
  bool has_tags = false;
  bool has_features = false;
  for (size_t word = 0; word < sentence.size(); ++word) {
    const auto has = [&](std::string_view name) {
      return has_column(*sentence.columns, name) && sentence.get(word, name) != kNoValue;
    };
    const bool is_tagged = std::ranges::any_of(std::array{"lemma", "upos", "xpos", "pos"}, has);
    has_tags |= is_tagged;
    has_features |= has("feats");
    annotated[word] = is_tagged || has("feats");
  }
  if (has_features && !has_tags) annotated.assign(sentence.size(), true);
  return annotated;
}

void erase_fields(std::vector<std::string>& fields, const Sentence::Columns& columns,
                  const std::function<bool(std::string_view)>& is_gone) {
  for (size_t i = 0; i < std::min(fields.size(), columns.size()); ++i) {
    if (columns[i] != "misc") {
      if (is_gone(columns[i])) fields[i] = kNoValue;
      continue;
    }
    std::vector<std::string_view> kept = split(fields[i], '|');
    std::erase_if(kept,
                  [&](std::string_view one) { return is_gone(one.substr(0, one.find('='))); });
    fields[i] = kept.empty() ? std::string(kNoValue) : fmt::to_string(fmt::join(kept, "|"));
  }
}

}  // namespace

bool is_attribute(const Sentence::Columns& columns, std::string_view name) {
  return !has_column(columns, name) && has_column(columns, "misc");
}

std::vector<bool> annotated_words(const Sentence& sentence, std::string_view column) {
  std::vector<bool> annotated(sentence.size(), true);
  if (is_attribute(*sentence.columns, column) || column == "misc") return annotated;
  if (column == "feats") return words_with_features(sentence);
  for (size_t word = 0; word < sentence.size(); ++word) {
    annotated[word] = sentence.get(word, column) != kNoValue ||
                      (column == "lemma" && sentence.get(word, "form") == kNoValue);
  }
  return annotated;
}

void erase_annotation(Sentence& sentence, const std::function<bool(std::string_view)>& is_gone) {
  for (Sentence::Word& word : sentence.words) erase_fields(word.fields, *sentence.columns, is_gone);
  for (Sentence::Aside& aside : sentence.asides) {
    if (!looks_like_conll(aside.text)) continue;
    const std::vector<std::string_view> views = split(aside.text, '\t');
    std::vector<std::string> fields(views.begin(), views.end());
    erase_fields(fields, *sentence.columns, is_gone);
    aside.text = fmt::to_string(fmt::join(fields, "\t"));
  }
}

}  // namespace xtrain
