#include "xtrain/annotators/lemma_dictionary.h"

#include <map>
#include "xtrain/annotators/sentence_batch.h"
#include "xtrain/base/strings.h"
#include "xtrain/text/folding.h"
#include "xtrain/text/label_set.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

std::string_view part_of_speech(const Sentence& sentence, size_t word) {
  return sentence.has_column("upos") ? sentence.get(word, "upos") : kNoValue;
}

std::string lemma_key(std::string_view treebank, std::string_view tag, std::string_view form) {
  return fmt::format("{}\t{}\t{}", replace_all(treebank, "\t", " "), tag, form);
}

// A line for each treebank, tag, form and lemma, with its count; the commonest first.
std::string count_lemmas(const SentenceReader& reader) {
  LabelSet::Counts counts;
  reader.for_each_training_sentence([&](const Sentence& sentence) {
    for (size_t word = 0; const std::optional<std::string_view>& lemma : sentence.labels("lemma")) {
      const std::string form = folded(sentence.get(word, "form"), Folding::plain);
      const std::string key =
          lemma_key(treebank_of(sentence), part_of_speech(sentence, word), form);
      if (lemma && !form.empty()) ++counts[key + "\t" + to_composed(*lemma)];
      ++word;
    }
  });
  std::string text;
  for (const std::string& line : LabelSet::by_frequency(counts))
    text += fmt::format("{}\t{}\n", line, counts[line]);
  return text;
}

}  // namespace

// In fine-tuning the new lemmas come first, and so prevail.
LemmaDictionary::LemmaDictionary(const SentenceReader& reader, Context& context) {
  const std::string text = context.keep_with_model(
      ".lemmas.tsv", [&] { return count_lemmas(reader); },
      [&](const std::string& stored) { return count_lemmas(reader) + stored; });
  for (const std::string& line : kept_lines(text)) {
    const std::vector<std::string_view> fields = split(line, '\t');
    const std::string lemma(fields.at(3));
    entries_.try_emplace(lemma_key(fields[0], fields[1], fields[2]), lemma).first->second.count +=
        parse_number<int64_t>(fields.at(4)).value_or(1);
    lemmas_.insert({lemma, fmt::format("{}\t{}", fields[1], lemma)});
    pairs_.emplace(fields[2], lemma);
    treebanks_.emplace(fields[0]);
  }
}

const LemmaDictionary::Entry* LemmaDictionary::entry_of(const Sentence& sentence,
                                                        size_t word) const {
  const std::string_view named = treebank_of(sentence);
  const std::string_view treebank = treebanks_.contains(named) ? named : "";
  const std::string form = folded(sentence.get(word, "form"), Folding::plain);
  const auto found = entries_.find(lemma_key(treebank, part_of_speech(sentence, word), form));
  return found != entries_.end() ? &found->second : nullptr;
}

const std::string* LemmaDictionary::find(const Sentence& sentence, size_t word) const {
  const Entry* entry = entry_of(sentence, word);
  return entry != nullptr ? &entry->lemma : nullptr;
}

int64_t LemmaDictionary::count(const Sentence& sentence, size_t word) const {
  const Entry* entry = entry_of(sentence, word);
  return entry != nullptr ? entry->count : 0;
}

int LemmaDictionary::support_for(const std::string& lemma, const Sentence& sentence,
                                 size_t word) const {
  const std::string form = folded(sentence.get(word, "form"), Folding::plain);
  const std::array known{
      lemmas_.contains(lemma),
      lemmas_.contains(fmt::format("{}\t{}", part_of_speech(sentence, word), lemma)),
      pairs_.contains({form, lemma}) || pairs_.contains({to_lower(form), lemma})};
  return static_cast<int>(std::ranges::count(known, true));
}

}  // namespace xtrain
