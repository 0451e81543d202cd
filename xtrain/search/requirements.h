#pragma once

#include "xtrain/data/reader.h"
#include "xtrain/text/glossary.h"

namespace xtrain {

// What the output for one source must hold: a prefix, and the terms of a glossary.
class Requirements {
 public:
  Requirements() = default;
  // Throws an InputError if the reader cannot write them.
  Requirements(const Tokenizer& reader, std::string_view prefix,
               std::vector<Glossary::Translations> terms);

  bool empty() const { return prefix_.empty() && terms_.empty(); }
  bool has_terms() const { return !terms_.empty(); }
  Requirements without_terms() const;
  size_t token_count() const;
  // By its text, so a term counts however it is segmented.
  bool are_met_by(const Tokenizer& reader, TokenSpan output) const;

  struct Progress {
    size_t tokens_met = 0;  // Of the terms, with those of one that is under way.
    size_t tokens_owed = 0;
    bool is_in_prefix = false;
    // The next token of the prefix; or that of a term under way, and the first of each other.
    Tokens next{};
    bool word_has_ended = false;  // A term has, and must not become part of a longer word.
  };
  // A term does not count where one of the `word_continuations` follows it.
  Progress progress_of(TokenSpan so_far, TokenSpan word_continuations) const;

 private:
  struct Term {
    Glossary::Translations translations;
    Tokens ids;  // Of the first.
  };

  Tokens prefix_;
  bool prefix_ends_word_ = false;
  std::vector<Term> terms_;
};

}  // namespace xtrain
