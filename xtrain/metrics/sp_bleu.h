#pragma once

#include <array>
#include <optional>

#include "xtrain/metrics/summing_evaluator.h"
#include "xtrain/text/subwords.h"

namespace xtrain {

enum class FloresPieces : uint8_t { flores200, flores101 };
constexpr auto names_of(FloresPieces /*unused*/) { return std::array{"flores200", "flores101"}; }

class SpBLEUEvaluator final : public SummingEvaluator {
 public:
  struct Args {
    std::optional<FloresPieces> tokenize{};
    std::optional<InputFile> spm_file{};
    bool lowercase = false;

    void check(Problems& problems) const {
      if (tokenize && spm_file) problems.error("spm_file", "give tokenize or spm_file, not both");
    }
  };

  static constexpr auto spec = component<Evaluator>(
      "SpBLEUEvaluator",
      "BLEU of sentencepiece pieces (Goyal et al., 2022) as sacreBLEU gives it, from 0 to 100.",
      arg("tokenize", &Args::tokenize,
          "Whose pieces: by default flores200, as for NLLB. The model is downloaded once, to where "
          "sacreBLEU keeps it."),
      arg("spm_file", &Args::spm_file, "A sentencepiece model to use instead."),
      arg("lowercase", &Args::lowercase, "Ignore case."));

  explicit SpBLEUEvaluator(const Args& args);

 private:
  Measurement measure_lines(std::span<const std::string> hypotheses,
                            std::span<const std::vector<std::string>> references) const override;

  bool lowercase_;
  Path file_;
  std::string name_;  // In the signature.
  SubwordModel pieces_;
};

}  // namespace xtrain
