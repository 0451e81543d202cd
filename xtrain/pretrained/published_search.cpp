#include "xtrain/pretrained/published_search.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <string_view>
#include <vector>

#include "xtrain/base/log.h"
#include "xtrain/search/auto_regressive_inference.h"
#include "xtrain/search/beam_search.h"
#include "xtrain/search/greedy_search.h"
#include "xtrain/search/length_normalization.h"

namespace xtrain {
namespace {

// Python counts a forced first token in the length.
class LengthPenalty final : public LengthNormalization {
 public:
  LengthPenalty(double power, int forced) : power_(power), forced_(forced) {}

  double normalize(double log_probability, size_t length) const override {
    return log_probability / std::pow(length + forced_, power_);
  }
  bool applies_during_search() const override { return true; }

 private:
  double power_;
  size_t forced_;
};

void override_lengths(GenerationConfig& config, const LengthCap& cap, const OutputRules& rules) {
  const int forced = config.forced_first ? 1 : 0;
  if (cap.max_len) config.max_len = *cap.max_len + forced;
  if (rules.min_len) config.min_len = *rules.min_len + forced;
  if (rules.no_repeat_ngram_size) config.no_repeat_ngram_size = rules.no_repeat_ngram_size;
}

}  // namespace

SearchSettings published_search(const GenerationConfig& config, const std::string& source) {
  SearchSettings search{.beam_size = config.beam_size,
                        .rules = {.no_repeat_ngram_size = config.no_repeat_ngram_size}};
  const int forced = config.forced_first ? 1 : 0;  // It is written before the search begins.
  if (config.min_len) search.rules.min_len = std::max(1, *config.min_len - forced);
  if (config.max_len) search.max_len = std::max(1, *config.max_len - forced);
  search.normalization = std::make_shared<LengthPenalty>(config.length_penalty.value_or(1), forced);
  search.beam = {config.stops_early, config.forces_end};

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

GenerationConfig as_searched(GenerationConfig config, const Child<Inference>& inference) {
  config.beam_size = config.beam_size.value_or(kUsualBeamSize);
  config.max_len = config.max_len.value_or(kUsualMaxLen);
  const auto* searching = inference.args_if<AutoRegressiveInference>();
  if (searching == nullptr) return config;
  if (const auto* greedy = searching->search_strategy.args_if<GreedySearch>()) {
    config.beam_size = 1;
    override_lengths(config, greedy->cap, greedy->rules);
  } else if (const auto* beam = searching->search_strategy.args_if<BeamSearch>()) {
    if (beam->beam_size) config.beam_size = beam->beam_size;
    override_lengths(config, beam->cap, beam->rules);
    if (const auto* power = beam->len_norm.args_if<PolynomialNormalization>())
      config.length_penalty = power->m;
    if (beam->len_norm.args_if<NoNormalization>() != nullptr) config.length_penalty = 0;
  }
  return config;
}

}  // namespace xtrain
