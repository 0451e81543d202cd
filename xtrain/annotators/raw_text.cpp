#include "xtrain/annotators/raw_text.h"

#include "xtrain/annotators/segmenter.h"
#include "xtrain/base/strings.h"
#include "xtrain/formats/exact_spacing.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

void add_paragraphs(const std::string& text, std::vector<std::string>& paragraphs) {
  for (bool is_open = false; const std::string_view line : split(text, '\n')) {
    const bool was_open = std::exchange(is_open, !is_blank(line));
    if (is_open) (was_open ? paragraphs.back() : paragraphs.emplace_back()).append(line) += '\n';
  }
}

}  // namespace

Sentence RawText::in_readers_format(const Sentence& sentence) const {
  std::vector<std::string_view> words;
  for (size_t word = 0; word < sentence.size(); ++word) words.push_back(sentence.get(word, "form"));
  return model_.reader().from_words(words, 0);
}

std::vector<Sentences> RawText::segment(const Inputs& inputs) {
  std::vector<std::string> paragraphs;
  std::vector<size_t> ends;  // Of each input's paragraphs.
  for (const Input& input : inputs.items) {
    if (const auto* text = std::get_if<Text>(&input.value))
      add_paragraphs(to_composed(text->text), paragraphs);
    ends.push_back(paragraphs.size());
  }
  std::vector<Sentences> found(inputs.size());
  if (paragraphs.empty()) return found;
  std::vector<Sentences> segmented = model_.segmenter()->segment(paragraphs, options_.treebank);
  const bool writes_conllu = is_conllu(model_.reader().from_words({}, 0));
  for (size_t paragraph = 0, i = 0; i < inputs.size(); ++i) {
    if (paragraph == ends[i]) continue;
    if (options_.inputs_are_separate) sentences_ = characters_ = 0;
    for (; paragraph < ends[i]; ++paragraph) {
      for (bool first = true; Sentence& sentence : segmented[paragraph]) {
        add_comments(sentence, static_cast<int64_t>(++sentences_), std::exchange(first, false));
        found[i].push_back(writes_conllu ? std::move(sentence) : in_readers_format(sentence));
      }
    }
    // The output of a model of revision 1 has exact spacing only with its ranges.
    const bool is_exact = model_.folding() != Folding::none || options_.token_ranges;
    if (!writes_conllu || !options_.is_as_typed || !is_exact) continue;
    const std::string& text = inputs.text(i).text;
    note_exact_spacing(found[i], text,
                       options_.token_ranges ? std::optional(characters_) : std::nullopt);
    characters_ += to_characters(text).size();
  }
  return found;
}

}  // namespace xtrain
