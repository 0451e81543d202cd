#pragma once

#include <optional>
#include <utility>

#include "xtrain/metrics/evaluator.h"

namespace xtrain {

class ExternalEvaluator final : public Evaluator {
 public:
  struct Args {
    std::string command{};
    std::string name = "external";
    bool higher_is_better = true;

    void check(Problems& problems) const;
  };

  static constexpr auto spec = component<Evaluator>(
      "ExternalEvaluator", "Takes a score from another program, such as COMET.",
      arg("command", &Args::command,
          "A shell command that reads the files `$XTRAIN_SRC`, `$XTRAIN_HYP` and `$XTRAIN_REF`, "
          "then `$XTRAIN_REF2` and so on. The score is the last number on its last line of output.")
          .required()
          .command(),
      arg("name", &Args::name, "What the score is called in logs and results."),
      arg("higher_is_better", &Args::higher_is_better, "Whether a rise is an improvement."));

  explicit ExternalEvaluator(Args args) : args_(std::move(args)) {}

  Score evaluate(std::span<const std::string> hypotheses,
                 std::span<const std::vector<std::string>> references) const override;
  Score evaluate_with_sources(std::span<const std::string> sources,
                              std::span<const std::string> hypotheses,
                              std::span<const std::vector<std::string>> references) const override;
  // Always throws: an external command cannot be used to compare systems.
  Measurement measure(std::span<const std::string> sources, std::span<const std::string> hypotheses,
                      std::span<const std::vector<std::string>> references) const override;

 private:
  Score run(std::optional<std::span<const std::string>> sources,
            std::span<const std::string> hypotheses,
            std::span<const std::vector<std::string>> references) const;

  Args args_;
};

}  // namespace xtrain
