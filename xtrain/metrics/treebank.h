#pragma once

#include <array>
#include "xtrain/metrics/document_evaluator.h"
#include "xtrain/metrics/flat_treebank.h"
#include "xtrain/metrics/judgement.h"

namespace xtrain {

// The scores from `uas` on are of arcs, and those from `clas` on of content words.
enum class TreebankScore : uint8_t {
  tokens,
  sentences,
  words,
  upos,
  xpos,
  feats,
  ufeats,
  alltags,
  lemmas,
  uas,
  las,
  elas,
  eulas,
  clas,
  mlas,
  blex,
};

constexpr auto names_of(TreebankScore /*unused*/) {
  return std::array{"tokens", "sentences", "words", "upos", "xpos",  "feats", "ufeats", "alltags",
                    "lemmas", "uas",       "las",   "elas", "eulas", "clas",  "mlas",   "blex"};
}

constexpr bool is_enhanced(TreebankScore score) {
  return score == TreebankScore::elas || score == TreebankScore::eulas;
}

class TreebankEvaluator final : public DocumentEvaluator {
 public:
  struct Args {
    TreebankScore score = TreebankScore::las;
    bool subtypes = false;
    bool punctuation = true;

    void check(Problems& problems) const {
      if (subtypes && is_enhanced(score))
        problems.error("subtypes", "elas always compares subtypes, and eulas never does");
    }
  };

  static constexpr auto spec = component<Evaluator>(
      "TreebankEvaluator",
      "An F1 of the CoNLL 2018 or IWPT 2020 shared task, for CoNLL-U or CoNLL-X files of the same "
      "text.",
      arg("score", &Args::score, "What must be right; feats and ufeats are the same."),
      arg("subtypes", &Args::subtypes, "Compare whole labels, so that nmod:poss is not nmod."),
      arg("punctuation", &Args::punctuation, "Count punctuation in uas, las, elas and eulas."));

  explicit TreebankEvaluator(const Args& args) : args_(args) {}

  Score evaluate_documents(const Document& output, const Document& reference) const override {
    return measure_documents(output, reference).score;
  }
  Measurement measure_documents(const Document& output, const Document& reference) const override;
  Subject subject(const Document& reference, std::span<const std::string> columns) const override;
  const Args& args() const { return args_; }

 private:
  Args args_;
};

struct WordJudgements {
  std::vector<Judgement> output;
  std::vector<Judgement> reference;
};

// How each word fares in a score that counts words, such as upos or las. `partners` is from
// align_treebanks().
WordJudgements judge_words(const TreebankEvaluator::Args& args, const FlatTreebank& output,
                           const FlatTreebank& reference, std::vector<int64_t> partners);

}  // namespace xtrain
