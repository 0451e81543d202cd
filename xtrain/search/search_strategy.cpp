#include "xtrain/search/search_strategy.h"

#include <ATen/core/Tensor.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include <numeric>
#include "xtrain/nn/device.h"
#include "xtrain/nn/op_support.h"
#include "xtrain/search/auto_regressive_inference.h"
#include "xtrain/search/bans.h"
#include "xtrain/search/beam_search.h"
#include "xtrain/search/greedy_search.h"
#include "xtrain/search/independent_output_inference.h"
#include "xtrain/search/mbr_search.h"
#include "xtrain/search/sampling_search.h"

namespace xtrain {
namespace {

size_t cap_for(size_t src_len, const LengthCap& cap, std::optional<int> min_len) {
  const double most = cap.max_len.value_or(kUsualMaxLen);
  if (!cap.max_len_ratio) return static_cast<size_t>(most);
  const double by_ratio = (*cap.max_len_ratio * static_cast<double>(src_len)) + 10;
  return static_cast<size_t>(std::min(most, by_ratio + min_len.value_or(0)));
}

}  // namespace

const Requirements& SearchInput::requirements_of(size_t source) const {
  static const Requirements none;
  return requirements.empty() ? none : requirements[source];
}

std::unique_ptr<Decoding> SearchInput::start() const {
  std::unique_ptr<Decoding> decoding = model.start(sources);
  std::vector<bool> is_free;
  for (size_t i = 0; i < sources.size(); ++i) is_free.push_back(requirements_of(i).empty());
  decoding->allow_shortlists(is_free);
  return decoding;
}

SearchResults SearchInput::search_among(
    std::span<const size_t> places,
    const std::function<SearchResults(const SearchInput&)>& search) const {
  PackedIds own_sources;
  std::vector<uint64_t> ids;
  std::vector<Requirements> own_requirements;
  for (const size_t i : places) {
    own_sources.add(sources, i);
    ids.push_back(sentence_ids.empty() ? i : sentence_ids[i]);
    if (!requirements.empty()) own_requirements.push_back(requirements[i]);
  }
  return search({model, own_sources, blank_tokens, random, ids, reader, control, own_requirements,
                 word_continuations});
}

size_t LengthCap::for_source(size_t src_len) const { return cap_for(src_len, *this, {}); }

size_t LengthCap::for_source(const SearchInput& input, size_t i, const OutputRules& rules) const {
  const SearchSettings own = input.model.search_settings();
  const size_t cap =
      cap_for(input.sources[i].size(), {max_len ? max_len : own.max_len, max_len_ratio},
              rules.min_len ? rules.min_len : own.rules.min_len);
  return std::min(input.model.longest_output(), cap + input.requirements_of(i).token_count());
}

void LengthCap::check(Problems& problems) const {
  // A model that never ends its output takes time for the square of this.
  constexpr size_t kLongestOutput = 100'000;
  if (for_source(InferenceArgs{}.crop_src_len) <= kLongestOutput) return;
  problems.error("max_len", fmt::format("max_len is over the limit of {}; lower it, or give a "
                                        "max_len_ratio that keeps outputs below that",
                                        kLongestOutput));
}

void check_rules(const OutputRules& rules, const LengthCap& cap, Problems& problems) {
  if (!cap.max_len || rules.min_len <= cap.max_len) return;
  problems.error("min_len", fmt::format("min_len is over max_len, which is {}", *cap.max_len));
}

void forbid_empty_output(const Tensor& log_probs, int64_t row, TokenSpan so_far, size_t cap,
                         TokenSpan blank_tokens) {
  Bans bans(blank_tokens);
  bans.add(static_cast<int32_t>(row), 0, so_far, cap);
  bans.apply(log_probs);
}

std::vector<std::vector<Hypothesis>> follow_paths(const SearchInput& input, const LengthCap& cap,
                                                  size_t count, const ChooseTokens& choose,
                                                  const OutputRules& rules) {
  std::vector outputs(input.sources.size(), std::vector<Hypothesis>(count));
  std::vector<size_t> caps;
  caps.reserve(outputs.size());
  for (size_t i = 0; i < outputs.size(); ++i) caps.push_back(cap.for_source(input, i, rules));
  const auto cap_of = [&](const Walker& walker) { return caps[walker.sentence]; };
  Bans bans(input, rules);
  std::vector<Walker> walkers;
  std::vector<int32_t> parents;
  for (size_t i = 0; i < outputs.size() * count; ++i) {
    walkers.push_back({i / count, i % count, 0});
    parents.push_back(static_cast<int32_t>(i / count));
  }
  const std::unique_ptr<Decoding> decoding = input.start();
  if (count > 1) decoding->reorder(parents);
  for (Tokens last(walkers.size(), kStartToken); !walkers.empty();) {
    const Tensor log_probs = decoding->step(last);
    for (int32_t row = 0; const Walker& walker : walkers)
      bans.add(row++, walker.sentence, outputs[walker.sentence][walker.path].tokens,
               cap_of(walker));
    bans.apply(log_probs);
    const Tokens chosen = choose(log_probs, walkers);
    const Tensor scores =
        to_host(log_probs.gather(1, ops::index_tensor(chosen, log_probs).unsqueeze(1)));
    parents.clear();
    last.clear();
    for (int32_t row = 0; row < std::ssize(walkers); ++row) {
      const Walker walker = walkers[row];
      Hypothesis& output = outputs[walker.sentence][walker.path];
      output.score = output.log_probability += ops::floats(scores)[row];
      if (!std::isfinite(output.score)) fail_on_dead_end();
      output.finished = chosen[row] == kEndToken;
      if (!output.finished) output.tokens.push_back(chosen[row]);
      if (output.finished || output.tokens.size() >= cap_of(walker)) continue;
      walkers[parents.size()] = {walker.sentence, walker.path, walker.length + 1};
      parents.push_back(row);
      last.push_back(chosen[row]);
    }
    if (parents.size() < walkers.size()) decoding->reorder(parents);
    walkers.resize(parents.size());
  }
  return outputs;
}

SearchResults search_in_parts(const SearchInput& input, size_t width,
                              const std::function<SearchResults(const SearchInput&)>& search) {
  const size_t most_rows = compute_device().is_cpu() ? 1024 : 8192;
  const size_t step = std::max<size_t>(1, most_rows / width);
  if (input.sources.size() <= step) return search(input);
  SearchResults results;
  for (size_t first = 0; first < input.sources.size(); first += step) {
    std::vector<size_t> places(std::min(step, input.sources.size() - first));
    std::iota(places.begin(), places.end(), first);
    std::ranges::move(input.search_among(places, search), std::back_inserter(results));
  }
  return results;
}

void fail_on_dead_end() {
  throw Error(
      "the model gives no token that is allowed a finite score; its weights may have diverged, or "
      "min_len, no_repeat_ngram_size and any constraint leave no way to go on");
}

void register_search(Registry& registry) {
  registry.add<AutoRegressiveInference>();
  registry.add<BeamSearch>();
  registry.add<GreedySearch>();
  registry.add<SamplingSearch>();
  registry.add<MbrSearch>();
  registry.add<IndependentOutputInference>();
  registry.add<NoNormalization>();
  registry.add<PolynomialNormalization>();
  registry.add<PublishedNormalization>();
  registry.add<AdditiveNormalization>();
}

}  // namespace xtrain
