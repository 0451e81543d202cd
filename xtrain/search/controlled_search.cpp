#include "xtrain/search/controlled_search.h"

#include <algorithm>

#include "xtrain/search/beam_search.h"
#include "xtrain/search/sampling_search.h"

namespace xtrain {
namespace {

// For a search that stands in for the strategy. A cap that grows with the source is taken to grow
// evenly.
LengthCap cap_like(const SearchStrategy& strategy) {
  constexpr size_t kShort = 10;
  constexpr size_t kLong = 1'000'000;
  LengthCap cap{static_cast<int>(std::min(strategy.longest_output(kLong), kLong))};
  const size_t growth = strategy.longest_output(2 * kShort) - strategy.longest_output(kShort);
  if (growth > 0) cap.max_len_ratio = static_cast<double>(growth) / kShort;
  return cap;
}

SearchResults first_search(const SearchStrategy& strategy, const SearchInput& input) {
  if (input.control == nullptr || !input.control->sampling || strategy.samples())
    return strategy.search(input);
  return SamplingSearch({.cap = cap_like(strategy), .sample_size = 1}).search(input);
}

}  // namespace

SearchResults controlled_search(const SearchStrategy& strategy, const SearchInput& input) {
  if (input.requirements.empty()) return first_search(strategy, input);
  std::vector<Requirements> prefixes;
  for (const Requirements& own : input.requirements) prefixes.push_back(own.without_terms());
  SearchInput without_terms = input;
  without_terms.requirements = prefixes;
  SearchResults results = first_search(strategy, without_terms);

  const auto keep_those_that_comply = [&](size_t i) {
    std::erase_if(results[i], [&](const Hypothesis& found) {
      return !input.requirements[i].are_met_by(*input.reader, found.tokens);
    });
    return !results[i].empty();
  };
  std::vector<size_t> unmet;
  for (size_t i = 0; i < results.size(); ++i) {
    if (!keep_those_that_comply(i)) unmet.push_back(i);
  }
  if (unmet.empty()) return results;
  const BeamSearch beam(cap_like(strategy));
  const SearchStrategy& placer = strategy.places_terms() ? strategy : beam;
  SearchResults forced =
      input.search_among(unmet, [&](const SearchInput& rest) { return placer.search(rest); });
  for (size_t k = 0; k < unmet.size(); ++k) {
    results[unmet[k]] = std::move(forced[k]);
    if (!keep_those_that_comply(unmet[k]))
      throw InputError(
          "no output of the model's greatest length holds its prefix and all its terms");
  }
  return results;
}

}  // namespace xtrain
