#include "xtrain/annotators/hidden_annotation.h"

#include <algorithm>
#include "xtrain/formats/annotation.h"
#include "xtrain/formats/exact_spacing.h"

namespace xtrain {

void hide_annotation(const ColumnNames& predicted, Sentence& sentence) {
  erase_annotation(sentence, [&](std::string_view name) {
    return predicted.contains(is_attribute(*sentence.columns, name) ? "misc" : name);
  });
  for (const std::string& name : predicted) {
    for (size_t word = 0; word < sentence.size(); ++word) {
      if (sentence.get(word, name) != kNoValue) sentence.set(word, name, "");
    }
  }
}

void keep_only_predicted(const ColumnNames& predicted, Sentence& sentence) {
  const Sentence::Columns& named = *sentence.columns;
  const auto after_form = std::ranges::find(named, "form") + 1;
  erase_annotation(sentence, [&](std::string_view name) {
    const bool is_text =
        std::find(named.begin(), after_form, name) != after_form || is_about_spacing(name);
    const bool is_predicted =
        predicted.contains(name) || (predicted.contains("misc") && is_attribute(named, name));
    return !is_text && !is_predicted;
  });
}

}  // namespace xtrain
