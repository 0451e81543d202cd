#pragma once

#include <string>
#include <unordered_map>
#include <vector>
#include "xtrain/config/component.h"
#include "xtrain/text/label_set.h"

namespace xtrain {

// The concepts and constants that a source word can be copied as. They are learned from sentences
// and their graphs: edits that work for many words ("-ed" to "-01", or quotes around a name), and
// for frequent words the concepts that most often come with them ("said" to "say-01").
class CopyRules {
 public:
  struct Candidate {
    std::string text;
    Token way;  // Which edit, or which of the word's usual concepts, gives it.
  };

  CopyRules(std::span<const InputFile> train_files, Context& context);

  Token way_count() const;
  // What a word may be copied as. No two candidates have the same text.
  std::vector<Candidate> candidates_of(const std::string& word) const;

 private:
  LabelSet edits_;
  std::unordered_map<std::string, std::vector<std::string>> usual_;
};

}  // namespace xtrain
