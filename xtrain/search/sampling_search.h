#pragma once

#include "xtrain/search/search_strategy.h"

namespace xtrain {

class SamplingSearch final : public SearchStrategy {
 public:
  struct Args {
    LengthCap cap{};
    int sample_size = 5;
    OutputRules rules{};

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
      include(&Args::rules, kOutputRuleRows));

  explicit SamplingSearch(const Args& args) : args_(args) {}

  std::vector<std::vector<Hypothesis>> search(const SearchInput& input) const override;
  bool is_reentrant() const override { return true; }
  size_t longest_output(size_t src_len) const override { return args_.cap.for_source(src_len); }
  bool gives_n_best() const override { return args_.sample_size > 1; }

 private:
  Args args_;
};

}  // namespace xtrain
