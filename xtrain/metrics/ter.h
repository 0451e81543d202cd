#pragma once

#include "xtrain/metrics/summing_evaluator.h"

namespace xtrain {

class TEREvaluator final : public SummingEvaluator {
 public:
  struct Args {
    bool case_sensitive = false;
    bool normalized = false;
    bool no_punct = false;
    bool asian_support = false;

    void check(Problems& problems) const;
  };

  static constexpr auto spec = component<Evaluator>(
      "TEREvaluator",
      "Translation edit rate as sacreBLEU gives it: edits and moves per 100 reference words.",
      arg("case_sensitive", &Args::case_sensitive, "Tell upper from lower case."),
      arg("normalized", &Args::normalized, "Split off ASCII punctuation and `'s`."),
      arg("no_punct", &Args::no_punct, "Remove the marks `.,?:;!\"()`."),
      arg("asian_support", &Args::asian_support,
          "Make `normalized` split off Chinese characters, and both it and `no_punct` treat CJK "
          "punctuation."));

  explicit TEREvaluator(const Args& args) : args_(args) {}

 private:
  Measurement measure_lines(std::span<const std::string> hypotheses,
                            std::span<const std::vector<std::string>> references) const override;
  std::string tokenize(std::string_view line) const;

  Args args_;
};

}  // namespace xtrain
