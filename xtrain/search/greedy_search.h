#pragma once

#include "xtrain/search/search_strategy.h"

namespace xtrain {

class GreedySearch final : public SearchStrategy {
 public:
  struct Args {
    LengthCap cap{};
    OutputRules rules{};

    void check(Problems& problems) const { check_rules(rules, cap, problems); }
  };

  static constexpr auto spec = component<SearchStrategy>(
      "GreedySearch", "Takes the likeliest token at each step.",
      include(&Args::cap, kLengthCapRows), include(&Args::rules, kOutputRuleRows));

  explicit GreedySearch(const Args& args) : args_(args) {}

  std::vector<std::vector<Hypothesis>> search(const SearchInput& input) const override;
  bool is_reentrant() const override { return true; }
  size_t longest_output(size_t src_len) const override { return args_.cap.for_source(src_len); }

 private:
  Args args_;
};

}  // namespace xtrain
