#pragma once

#include "xtrain/metrics/document_evaluator.h"
#include "xtrain/metrics/smatch_facts.h"

namespace xtrain {

class SmatchEvaluator final : public DocumentEvaluator {
 public:
  struct Args {
    SmatchScore score = SmatchScore::all;
    bool fast = false;
    int work_limit = 1000;
    bool remove_wiki = false;
  };

  static constexpr auto spec = component<Evaluator>(
      "SmatchEvaluator",
      "Smatch of PENMAN graphs: the F1 of their triples under the best mapping of variables.",
      arg("score", &Args::score, "The whole graph, or a sub-score of Damonte et al. (2017)."),
      arg("fast", &Args::fast, "Only climb hills, which may miss a few matches."),
      arg("work_limit", &Args::work_limit,
          "The most nodes of branch and bound for one pair of graphs, and fewer for big ones; "
          "under "
          "1000, also the most rounds of the bounding before it. Past the limit, the score is a "
          "lower bound and is shown with an upper one.")
          .at_least(0),
      arg("remove_wiki", &Args::remove_wiki, "Ignore `:wiki` links in both files."));

  explicit SmatchEvaluator(const Args& args) : args_(args) {}

  Score evaluate_documents(const Document& output, const Document& reference) const override {
    return measure_documents(output, reference).score;
  }
  Measurement measure_documents(const Document& output, const Document& reference) const override;

 private:
  std::vector<std::vector<Fact>> read_facts(const Document& document) const;

  Args args_;
};

}  // namespace xtrain
