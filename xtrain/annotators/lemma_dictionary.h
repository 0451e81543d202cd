#pragma once

#include <set>
#include <unordered_map>
#include <unordered_set>
#include "xtrain/data/sentence_reader.h"

namespace xtrain {

// The lemmas that the training files give their words. It is kept with the model.
class LemmaDictionary {
 public:
  LemmaDictionary(const SentenceReader& reader, Context& context);

  bool empty() const { return entries_.empty(); }
  // The commonest lemma of a word with this form and part of speech in the sentence's treebank.
  const std::string* find(const Sentence& sentence, size_t word) const;
  // How often training showed that.
  int64_t count(const Sentence& sentence, size_t word) const;
  // In how many ways a lemma is known: at all, with the word's part of speech, and for its form.
  int support_for(const std::string& lemma, const Sentence& sentence, size_t word) const;
  // Each form, folded, with each of its lemmas.
  const std::set<std::pair<std::string, std::string>>& pairs() const { return pairs_; }

 private:
  struct Entry {
    std::string lemma;
    int64_t count = 0;
  };

  const Entry* entry_of(const Sentence& sentence, size_t word) const;

  std::unordered_map<std::string, Entry> entries_;  // By treebank, tag and form.
  std::unordered_set<std::string> lemmas_;          // Alone, and after their tags.
  std::set<std::pair<std::string, std::string>> pairs_;
  std::set<std::string, std::less<>> treebanks_;
};

}  // namespace xtrain
