#pragma once

#include <optional>

#include "xtrain/metrics/summing_evaluator.h"

namespace xtrain {

class TEREvaluator final : public SummingEvaluator {
 public:
  struct Args {
    bool case_sensitive = false;
    std::optional<bool> normalized{};
    bool no_punct = false;
    std::optional<bool> asian_support{};

    void check(Problems& problems) const;
  };

  static constexpr auto spec = component<Evaluator>(
      "TEREvaluator",
      "Translation edit rate as sacreBLEU gives it: edits and moves per 100 reference words.",
      arg("case_sensitive", &Args::case_sensitive, "Tell upper from lower case."),
      arg("normalized", &Args::normalized,
          "Split off ASCII punctuation and `'s`. By default it is on if the references run their "
          "words together, or if `asian_support` needs it."),
      arg("no_punct", &Args::no_punct, "Remove the marks `.,?:;!\"()`."),
      arg("asian_support", &Args::asian_support,
          "Make `normalized` split off Chinese characters, and both it and `no_punct` treat CJK "
          "punctuation. By default it is on if the references run their words together."));

  explicit TEREvaluator(const Args& args) : args_(args) {}

 private:
  Measurement measure_lines(std::span<const std::string> hypotheses,
                            std::span<const std::vector<std::string>> references) const override;

  Args args_;
};

}  // namespace xtrain
