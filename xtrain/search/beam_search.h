#pragma once

#include <memory>
#include <optional>

#include "xtrain/search/length_normalization.h"
#include "xtrain/search/search_strategy.h"

namespace xtrain {

class BeamSearch final : public SearchStrategy {
 public:
  struct Args {
    std::optional<int> beam_size = 1;
    LengthCap cap{};
    Child<LengthNormalization> len_norm{"!NoNormalization {}"};
    bool one_best = true;
    OutputRules rules{};

    void check(Problems& problems) const { check_rules(rules, cap, problems); }
  };

  static constexpr auto spec = component<SearchStrategy>(
      "BeamSearch",
      "Keeps the best few extensions at each step. Once beam_size hypotheses have finished, those "
      "that score below all of the best beam_size are dropped.",
      arg("beam_size", &Args::beam_size,
          "Extensions kept at each step. Null is a published model's own, or else 4.")
          .at_least(1)
          .at_most(10'000),
      include(&Args::cap, kLengthCapRows),
      arg("len_norm", &Args::len_norm, "Makes hypotheses of different lengths comparable."),
      arg("one_best", &Args::one_best,
          "False writes up to beam_size outputs, best first, as `index ||| text`."),
      include(&Args::rules, kOutputRuleRows),
      Retired{"scores_proc", "", "xnmt never applied it either"});

  BeamSearch(const Args& args, Context& context)
      : args_(args), normalization_(context.build(args.len_norm)) {}
  // For a search that no config names. It normalises by length.
  explicit BeamSearch(const LengthCap& cap)
      : args_{.cap = cap}, normalization_(std::make_shared<PublishedNormalization>()) {}

  std::vector<std::vector<Hypothesis>> search(const SearchInput& input) const override;
  bool is_reentrant() const override { return true; }
  size_t longest_output(size_t src_len) const override { return args_.cap.for_source(src_len); }
  bool places_terms() const override { return true; }
  bool gives_n_best() const override { return !args_.one_best; }

 private:
  SearchResults search_together(const SearchInput& input, int width) const;

  Args args_;
  std::shared_ptr<LengthNormalization> normalization_;
};

}  // namespace xtrain
