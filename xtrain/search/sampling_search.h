#pragma once

#include "xtrain/search/search_strategy.h"

namespace xtrain {

constexpr std::tuple kSamplingRows{
    arg("temperature", &Sampling::temperature,
        "Divides the log-probabilities: below 1 is more cautious, above 1 more varied.")
        .above(0),
    arg("top_k", &Sampling::top_k, "Draw only from so many of the likeliest tokens.").at_least(1),
    arg("top_p", &Sampling::top_p,
        "Draw only from the fewest likeliest tokens that have this share of the probability "
        "(Holtzman et al., 2020), after `temperature` and `top_k`.")
        .above(0)
        .at_most(1)};

class SamplingSearch final : public SearchStrategy {
 public:
  struct Args {
    LengthCap cap{};
    int sample_size = 5;
    OutputRules rules{};
    Sampling sampling{};

    void check(Problems& problems) const { check_rules(rules, cap, problems); }
  };
  static constexpr auto spec = component<SearchStrategy>(
      "SamplingSearch",
      "Draws outputs from the model's distribution, as a function of the seed and the line's "
      "number.",
      include(&Args::cap, kLengthCapRows),
      arg("sample_size", &Args::sample_size,
          "Outputs for each source. Several are written best first, as `index ||| text`.")
          .at_least(1)
          .at_most(10'000),
      include(&Args::rules, kOutputRuleRows), include(&Args::sampling, kSamplingRows));

  explicit SamplingSearch(const Args& args) : args_(args) {}

  std::vector<std::vector<Hypothesis>> search(const SearchInput& input) const override;
  bool is_reentrant() const override { return true; }
  size_t longest_output(size_t src_len) const override { return args_.cap.for_source(src_len); }
  bool samples() const override { return true; }
  bool gives_n_best() const override { return args_.sample_size > 1; }

 private:
  Args args_;
};

}  // namespace xtrain
