#include "xtrain/search/mbr_search.h"

#include <algorithm>

#include "xtrain/base/checksum.h"
#include "xtrain/metrics/consensus.h"

namespace xtrain {

SearchResults MbrSearch::search(const SearchInput& input) const {
  if (input.reader == nullptr)
    throw InputError("!MbrSearch can only be the search of an inference");
  // The draws depend on the source, and not on its line, so that it always gets the same output.
  std::vector<uint64_t> ids;
  for (size_t i = 0; i < input.sources.size(); ++i)
    ids.push_back(Checksum().add(bytes_of(input.sources[i])).value());
  SearchInput by_content = input;
  by_content.sentence_ids = ids;
  SearchResults outputs = sampler_.search(by_content);
  for (std::vector<Hypothesis>& samples : outputs) {
    if (std::ranges::any_of(samples, &Hypothesis::finished))
      std::erase_if(samples, [](const Hypothesis& sample) { return !sample.finished; });
    std::vector<std::string> texts;
    for (const Hypothesis& sample : samples) texts.push_back(input.reader->decode(sample.tokens));
    const std::vector<double> utilities = chrf_against_all(texts);
    samples = {samples[std::ranges::max_element(utilities) - utilities.begin()]};
  }
  return outputs;
}

}  // namespace xtrain
