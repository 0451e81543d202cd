#include "xtrain/annotators/feature_bundles.h"

#include <ATen/ops/zeros.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <map>
#include "xtrain/base/strings.h"
#include "xtrain/formats/sentence.h"
#include "xtrain/nn/device.h"
#include "xtrain/nn/op_support.h"
#include "xtrain/nn/ops.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

std::vector<std::string_view> values_in(std::string_view bundle) {
  return bundle.empty() || bundle == kNoValue ? std::vector<std::string_view>()
                                              : split(bundle, '|');
}

// The first value is a placeholder, so that there is one even where no word has features.
std::vector<std::string> values_in_all(const LabelSet& bundles) {
  LabelSet::Counts counts{{"", std::numeric_limits<int32_t>::max()}};
  for (const std::string& bundle : bundles.labels()) {
    for (const std::string_view value : values_in(bundle)) ++counts[std::string(value)];
  }
  return LabelSet::by_frequency(counts);
}

// CoNLL-U sorts features without regard to case.
std::string feature_name(std::string_view value) {
  return to_lower(value.substr(0, value.find('='))) + "=";
}

}  // namespace

FeatureBundles::FeatureBundles(const std::string& column, const LabelSet& bundles,
                               int64_t input_dim, ParameterGroup& group, Context& context)
    : values_(context, column + ".values", [&] { return values_in_all(bundles); }),
      membership_(at::zeros({bundles.size(), values_.size()})),
      weight_(group.declare(column + ".values.weight", {values_.size(), input_dim},
                            {.spread = 1 / static_cast<double>(input_dim)})),
      bias_(group.declare(column + ".values.bias", {values_.size()}, {.centre = -2})) {
  std::map<std::string, int32_t> features;
  for (const std::string& value : values_.labels()) features[feature_name(value)];
  for (auto& [name, number] : features) number = feature_count_++;
  for (const std::string& value : values_.labels())
    feature_of_.push_back(features[feature_name(value)]);
  for (Token bundle = 0; bundle < bundles.size(); ++bundle) {
    for (const std::string_view value : values_in(bundles[bundle])) {
      if (const Token id = values_.id(value); id != kUnknownLabel)
        ops::write_rows(membership_)[bundle][id] = 1;
    }
  }
  membership_ = to_device(membership_);
}

Tensor FeatureBundles::log_normaliser(const Tensor& scores) const {
  return scores.new_ones({scores.size(0), feature_count_})
      .index_add(1, ops::index_tensor(feature_of_, scores), scores.exp())
      .log()
      .sum(1);
}

Tensor FeatureBundles::scores_of(const Tensor& hidden) const {
  constexpr double kLargestScore = 60;  // Its exponential fits a float.
  return ops::linear(hidden, weight_, bias_).to(at::kFloat).clamp_max(kLargestScore);
}

Tensor FeatureBundles::log_probs(const Tensor& hidden, TokenSpan bundles) const {
  const Tensor scores = scores_of(hidden);
  const Tensor ids = ops::index_tensor(bundles, scores);
  const Tensor gold = scores.mul(membership_.index_select(0, ids.clamp_min(0))).sum(1);
  return gold.sub(log_normaliser(scores)).mul(ids.ge(0));
}

FeatureBundles::Choice FeatureBundles::assemble(const float* scores) const {
  std::vector<Token> best(feature_count_, kUnknownLabel);
  for (Token value = 0; value < values_.size(); ++value) {
    Token& own = best[feature_of_[value]];
    if (!values_[value].empty() && scores[value] > (own == kUnknownLabel ? 0 : scores[own]))
      own = value;
  }
  std::erase(best, kUnknownLabel);
  std::vector<std::string_view> values;
  double total = 0;
  for (const Token value : best) {
    values.emplace_back(values_[value]);
    total += scores[value];
  }
  return {values.empty() ? std::string(kNoValue) : fmt::to_string(fmt::join(values, "|")), total};
}

// A bundle's score is the product of what the tagger and the features say of it. The tagger cannot
// speak for a new one, so the features speak twice, at a discount. They must also be
// surer of it than not, since a mixture of two likely bundles is seldom a real one.
std::vector<FeatureBundles::Choice> FeatureBundles::choose(const Tensor& hidden,
                                                           const Tensor& bundle_scores,
                                                           const LabelSet& bundles) const {
  constexpr double kShareOfNewBundles = 0.5;
  const Tensor on_device = scores_of(hidden);
  const Tensor scores = to_host(on_device);
  const Tensor normalisers = to_host(log_normaliser(on_device));
  const Tensor known = to_host(on_device.mm(membership_.t()))
                           .sub(normalisers.unsqueeze(1))
                           .add(bundle_scores.log_softmax(1));
  std::vector<Choice> choices;
  for (int64_t row = 0; row < scores.size(0); ++row) {
    const std::span own(ops::read_rows(known)[row], bundles.size());
    const auto best = std::ranges::max_element(own);
    Choice assembled = assemble(ops::read_rows(scores)[row]);
    assembled.log_prob -= ops::floats(normalisers)[row];
    const bool prefers_new = assembled.log_prob > std::log(0.5) &&
                             (2 * assembled.log_prob) + std::log(kShareOfNewBundles) > *best &&
                             bundles.id(assembled.bundle) == kUnknownLabel;
    choices.push_back(prefers_new
                          ? assembled
                          : Choice{bundles[static_cast<Token>(best - own.begin())], *best / 2});
  }
  return choices;
}

}  // namespace xtrain
