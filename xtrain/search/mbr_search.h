#pragma once

#include "xtrain/search/sampling_search.h"

namespace xtrain {

class MbrSearch final : public SearchStrategy {
 public:
  struct Args {
    LengthCap cap{.max_len = 1024, .max_len_ratio = 3};
    int sample_size = 32;
    OutputRules rules{};
    Sampling sampling{};

    void check(Problems& problems) const { check_rules(rules, cap, problems); }
  };

  static constexpr auto spec = component<SearchStrategy>(
      "MbrSearch",
      "Minimum Bayes risk decoding (Eikema and Aziz, 2020): draws outputs, and takes the one with "
      "the best chrF against the mean counts of all.",
      include(&Args::cap, kLengthCapRows),
      arg("sample_size", &Args::sample_size, "Outputs to draw for each source.")
          .at_least(2)
          .at_most(10'000),
      include(&Args::rules, kOutputRuleRows), include(&Args::sampling, kSamplingRows));

  explicit MbrSearch(const Args& args)
      : sampler_({args.cap, args.sample_size, args.rules, args.sampling}) {}

  SearchResults search(const SearchInput& input) const override;
  bool is_reentrant() const override { return true; }
  size_t longest_output(size_t src_len) const override { return sampler_.longest_output(src_len); }

 private:
  SamplingSearch sampler_;
};

}  // namespace xtrain
