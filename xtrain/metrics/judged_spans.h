#pragma once

#include <map>
#include <string>
#include <vector>
#include "xtrain/metrics/judgement.h"
#include "xtrain/metrics/matches.h"

namespace xtrain {

// An entity or a phrase over the words [begin, end).
struct JudgedSpan {
  // What must be equal in two spans. Its ends count only the words that are scored.
  struct Key {
    size_t begin;
    size_t end;
    std::string type;

    auto operator<=>(const Key&) const = default;
  };

  size_t begin;
  size_t end;
  std::string label;  // As it is written.
  Key key;
  Judgement judgement = Judgement::wrong;
};

struct JudgedWord {
  std::string form;
  std::string tag{};
  Judgement judgement = Judgement::left_out;  // Of the tag.
};

struct JudgedSentence {
  int64_t line = 0;
  std::vector<JudgedWord> words{};
  std::vector<JudgedSpan> spans{};
};

// One sentence in both files. A score is made of its counts, and a report of the rest.
struct JudgedPair {
  // Pairs off the spans with equal keys, and judges those right. It passes over those left out.
  void match_spans();
  std::map<std::string, Matches> matches_by_type() const;

  JudgedSentence output;
  JudgedSentence reference;
};

}  // namespace xtrain
