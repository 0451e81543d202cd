#include "xtrain/annotators/character_editor.h"

#include <ATen/ops/cat.h>
#include <algorithm>
#include "xtrain/formats/character_edits.h"
#include "xtrain/nn/device.h"
#include "xtrain/nn/op_support.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

using Rewrites = std::vector<CharacterEditor::Rewrite>;

constexpr size_t kMostEdits = 256;
constexpr size_t kMostEditorFeatures = 12'000;

void add_character_features(std::u32string_view word, FeatureBags& bags) {
  constexpr size_t kLongestRest = 8;
  std::u32string text = U"^";
  for (const char32_t character : word) text += lower_case(character);
  const std::u32string_view edged = text += U"$";
  for (size_t at = 1; at <= word.size(); ++at) {
    bags.add(Feature("character").with(edged[at]));
    bags.add(Feature("kind").with(major_category(edged[at])).with(edged[at] != word[at - 1]));
    bags.add(Feature("pair").with(edged.substr(at - 1, 2)));
    bags.add(Feature("around").with(edged.substr(at - 1, 3)));
    bags.add(Feature("rest").with(edged.substr(at, kLongestRest)));
    bags.add(Feature("start").with(edged.substr(0, std::min(at + 1, kLongestRest))));
    bags.end_bag();
  }
}

// An edit that only one word needs is left to a dictionary, unless there is room for it.
std::vector<std::string> learn_edits(const Rewrites& examples) {
  LabelSet::Counts counts{{std::string(kKeepEdit), std::numeric_limits<int32_t>::max()}};
  for (const auto& [source, target] : examples) {
    for (const std::string& edit :
         character_edits(source, target).value_or(std::vector<std::string>()))
      ++counts[edit];
  }
  std::vector<std::string> edits =
      LabelSet::by_frequency(counts, counts.size() > kMostEdits / 4 ? 2 : 1);
  edits.resize(std::min(edits.size(), kMostEdits));
  return edits;
}

std::vector<std::string> learn_character_features(const Rewrites& examples) {
  FeatureCounts counts;
  for (const auto& [source, target] : examples) {
    FeatureBags bags;
    add_character_features(source, bags);
    counts.add_place(bags);
  }
  return counts.commonest(2, kMostEditorFeatures);
}

nn::LstmOptions one_way_of(const CharacterEditor::Shape& shape) {
  return {.input_dim = (shape.dim / 2) + shape.context_dim,
          .hidden_dim = shape.dim / 2,
          .dropout = shape.dropout};
}

Packing rows_of_characters(std::span<const std::u32string> sources,
                           std::span<const uint64_t> keys = {}) {
  std::vector<int64_t> offsets{0};
  for (const std::u32string& source : sources)
    offsets.push_back(offsets.back() + std::ssize(source));
  return Packing(std::move(offsets), keys);
}

}  // namespace

CharacterEditor::CharacterEditor(ParameterGroup& group, Context& context, const Shape& shape,
                                 const Initializers& init,
                                 const std::function<Rewrites()>& examples)
    : dropout_(shape.dropout),
      edits_(context, "edits", [&] { return learn_edits(examples()); }),
      features_(group, context, "edit_features", shape.dim / 2,
                [&] { return learn_character_features(examples()); }),
      forward_(Scope(group, "editor.forward"), one_way_of(shape), init),
      backward_(Scope(group, "editor.backward"), one_way_of(shape), init),
      hidden_(Scope(group, "editor.hidden"), shape.dim / 2 * 2, shape.dim),
      before_(group.declare("editor.before", {edits_.size() + 1, shape.dim}, {.spread = 0.1})),
      weight_(group.declare("editor.edits.weight", {edits_.size(), shape.dim},
                            Init::glorot(shape.dim, edits_.size()))),
      bias_(group.declare("editor.edits.bias", {edits_.size()}, {})) {}

Tensor CharacterEditor::encode(std::span<const std::u32string> sources, const Packing& rows,
                               const Tensor& contexts, Pass& pass) const {
  FeatureBags bags;
  std::vector<int32_t> owners;
  for (int32_t i = 0; const std::u32string& source : sources) {
    add_character_features(source, bags);
    owners.insert(owners.end(), source.size(), i++);
  }
  Tensor x = features_.embed(bags, rows.row_keys(), dropout_, pass);
  if (contexts.defined()) x = at::cat({x, ops::gather_rows(contexts, owners)}, 1);
  const Tensor states = nn::Lstm::run_both_ways(forward_, backward_, x, rows, pass).values;
  return ops::activate(hidden_.without_bias(states), hidden_.bias, Activation::gelu,
                       pass.dropout(dropout_, rows));
}

Tensor CharacterEditor::log_probs(std::span<const Rewrite> rewrites, std::span<const uint64_t> keys,
                                  const Tensor& contexts, Pass& pass) const {
  std::vector<std::u32string> sources;
  Tokens gold;
  Tokens before;
  for (const auto& [source, target] : rewrites) {
    sources.push_back(source);
    Tokens own;
    for (const std::string& edit :
         character_edits(source, target).value_or(std::vector<std::string>()))
      own.push_back(edits_.id(edit));
    if (own.empty() || std::ranges::count(own, kUnknownLabel) > 0)
      own.assign(source.size(), kUnknownLabel);
    for (Token last = -1; const Token edit : own) {
      gold.push_back(edit);
      before.push_back(std::max(0, std::exchange(last, edit) + 1));
    }
  }
  const Packing rows = rows_of_characters(sources, keys);
  const Tensor hidden = encode(sources, rows, contexts, pass).add(ops::look_up(before_, before));
  return ops::sum_by_sentence(ops::target_log_probs(hidden, weight_, bias_, gold), rows);
}

// A beam search. `after_edit` has what the edit before adds to the scores.
std::vector<CharacterEditor::Proposal> CharacterEditor::search(
    std::u32string_view source, kernels::ConstRows scores, kernels::ConstRows after_edit) const {
  constexpr size_t kBeam = 6;
  constexpr double kFarthestBehind = 9;
  struct Path {
    double log_prob;
    Token edit;
    std::string text;
  };
  std::vector<Path> beam{{0, -1, ""}};
  std::vector<float> logits(edits_.size());
  for (size_t at = 0; at < source.size(); ++at) {
    std::vector<Path> longer;
    for (const Path& path : beam) {
      std::transform(scores[at], scores[at] + edits_.size(), after_edit[path.edit + 1],
                     logits.begin(), std::plus());
      const float largest = std::ranges::max(logits);
      const auto counts = [&](float logit) { return logit > largest - kFarthestBehind; };
      double sum = 0;
      for (const float logit : logits) sum += counts(logit) ? std::exp(logit - largest) : 0;
      for (Token edit = 0; edit < edits_.size(); ++edit) {
        if (!counts(logits[edit])) continue;
        longer.emplace_back(path.log_prob + logits[edit] - largest - std::log(sum), edit,
                            path.text);
        append_edited(longer.back().text, source[at], edits_[edit]);
      }
    }
    std::ranges::stable_sort(longer, std::greater(), &Path::log_prob);
    beam.clear();
    for (Path& path : longer) {
      if (beam.size() == kBeam || path.log_prob < longer[0].log_prob - kFarthestBehind) break;
      beam.push_back(std::move(path));
    }
  }
  std::vector<Proposal> proposals;
  for (Path& path : beam) proposals.emplace_back(std::move(path.text), path.log_prob);
  return proposals;
}

std::vector<std::vector<CharacterEditor::Proposal>> CharacterEditor::propose(
    std::span<const std::u32string> sources, const Tensor& contexts) const {
  std::vector<std::vector<Proposal>> proposals(sources.size());
  if (sources.empty()) return proposals;
  Pass pass = Pass::evaluation();
  const Packing rows = rows_of_characters(sources);
  const Tensor scores = to_host(ops::linear(encode(sources, rows, contexts, pass), weight_, bias_));
  const Tensor after_edit = to_host(before_.mm(weight_.t()));
  for_each_job(rows.sentences(), [&](int64_t i) {
    proposals[i] =
        search(sources[i], ops::read_rows(scores).from(rows.offset(i)), ops::read_rows(after_edit));
  });
  return proposals;
}

}  // namespace xtrain
