#pragma once

#include "xtrain/search/search_strategy.h"

namespace xtrain {

class GreedySearch final : public SearchStrategy {
 public:
  struct Args {
    LengthCap cap{};
  };

  static constexpr auto spec =
      component<SearchStrategy>("GreedySearch", "Takes the likeliest token at each step.",
                                include(&Args::cap, kLengthCapRows));

  explicit GreedySearch(const Args& args) : cap_(args.cap) {}

  std::vector<std::vector<Hypothesis>> search(const SearchInput& input) const override;
  bool is_reentrant() const override { return true; }
  size_t longest_output(size_t src_len) const override { return cap_.for_source(src_len); }

 private:
  LengthCap cap_;
};

}  // namespace xtrain
