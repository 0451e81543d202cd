#include "xtrain/pretrained/published_search.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <memory>
#include <string_view>
#include <vector>

#include "xtrain/base/log.h"
#include "xtrain/search/length_normalization.h"

namespace xtrain {

SearchSettings published_search(const GenerationConfig& config, const std::string& source) {
  SearchSettings search{.beam_size = config.beam_size,
                        .rules = {.no_repeat_ngram_size = config.no_repeat_ngram_size}};
  const int forced = config.forced_first ? 1 : 0;  // It is written before the search begins.
  if (config.min_len) search.rules.min_len = std::max(1, *config.min_len - forced);
  if (config.max_len) search.max_len = std::max(1, *config.max_len - forced);
  // Unnormalised scores only fall, so the search ends soon after a beam's worth has finished.
  search.normalization = std::make_shared<PolynomialNormalization>(PolynomialNormalization::Args{
      .m = config.length_penalty.value_or(1), .apply_during_search = !config.stops_early});

  std::vector<std::string> settings;
  const auto note = [&](std::string_view name, const auto& value) {
    if (value) settings.push_back(fmt::format("{} {}", name, *value));
  };
  note("beam_size", search.beam_size);
  note("min_len", search.rules.min_len);
  note("max_len", search.max_len);
  note("no_repeat_ngram_size", search.rules.no_repeat_ngram_size);
  note("length_penalty", config.length_penalty);
  if (!settings.empty())
    log::info("The default search of {} has {}", source, fmt::join(settings, ", "));
  if (!config.unsupported.empty()) {
    log::warn("{} also asks for {}, which xtrain's search lacks", source,
              fmt::join(config.unsupported, ", "));
  }
  return search;
}

}  // namespace xtrain
