#include "xtrain/amr/copier.h"

#include <ATen/ops/constant_pad_nd.h>
#include <algorithm>
#include "xtrain/nn/attention_reference.h"
#include "xtrain/nn/device.h"
#include "xtrain/nn/op_support.h"

namespace xtrain {

Copier::Copier(const Scope& scope, CopyRules rules, const Vocab& vocab, int64_t source_dim,
               int64_t hidden_dim, int64_t dim)
    : rules_(std::move(rules)),
      vocab_(vocab),
      keys_(scope / "keys", source_dim, dim),
      queries_(scope / "queries", hidden_dim, dim),
      way_weight_(scope.declare("ways.weight", {way_count(), source_dim},
                                {.spread = 1 / static_cast<double>(source_dim)})),
      way_bias_(scope.declare("ways.bias", {way_count()}, {})) {}

Copier::Candidates Copier::candidates_of(
    std::span<const std::vector<std::string>> sentences) const {
  Candidates all;
  for (const std::vector<std::string>& words : sentences) {
    std::vector<std::string>& extra = all.extra_tokens.emplace_back();
    std::unordered_map<std::string, Token> extra_ids;
    auto& own = all.by_sentence.emplace_back();
    for (Token word = 0; word < std::ssize(words); ++word) {
      for (const auto& [text, way] : rules_.candidates_of(words[word])) {
        if (const Token id = vocab_.id(text); id != vocab_.unknown()) {
          own.push_back({word, (2 * way) + 1, id});
          continue;
        }
        const auto [entry, is_new] = extra_ids.emplace(text, vocab_.size() + extra.size());
        if (is_new) extra.push_back(text);
        own.push_back({word, 2 * way, entry->second});
      }
    }
  }
  return all;
}

Copier::Source Copier::prepare(const Tensor& encoded, const Packing& rows,
                               const Candidates& candidates) const {
  int64_t width = 1;
  int64_t extras = 0;
  for (const auto& own : candidates.by_sentence) width = std::max(width, std::ssize(own));
  for (const auto& own : candidates.extra_tokens) extras = std::max(extras, std::ssize(own));
  // Padding slots point to a probability of 0, which is stored after the real ones.
  const auto nothing = static_cast<int32_t>(rows.rows() * way_count());
  std::vector<int32_t> places(rows.sentences() * width);
  std::vector<int32_t> ids(places.size());
  std::vector<int32_t> chances(places.size(), nothing);
  std::vector<int32_t> last_places;
  const Tensor unfit = ops::new_rows(rows.rows(), way_count()).fill_(-1e4);
  for (int64_t i = 0; i < rows.sentences(); ++i) {
    last_places.push_back(static_cast<int32_t>(rows.length(i) - 1));
    for (int64_t at = i * width; const auto& [word, way, id] : candidates.by_sentence[i]) {
      ops::write_rows(unfit)[rows.offset(i) + word][way] = 0;
      places[at] = word;
      ids[at] = id;
      chances[at++] = static_cast<int32_t>(((rows.offset(i) + word) * way_count()) + way);
    }
  }
  const auto grid = [&](std::span<const int32_t> values) {
    return ops::index_tensor(values, encoded).view({rows.sentences(), -1});
  };
  const Tensor by_way =
      ops::linear(encoded, way_weight_, way_bias_).add(to_device(unfit)).softmax(1);
  const ops::Padding padding(rows, encoded);
  return {
      .keys = keys_(encoded),
      .rows = padding.rows,
      .is_padding = padding.real.logical_not(),
      .last_place = grid(last_places),
      .candidate_places = grid(places),
      .candidate_ids = grid(ids),
      .candidate_chances = ops::gather_rows(at::constant_pad_nd(by_way.flatten(), {0, 1}), chances)
                               .view({rows.sentences(), -1}),
      .id_count = vocab_.size() + extras};
}

Tensor Copier::mix(const Source& source, std::span<const int32_t> sentences, const Tensor& hidden,
                   const Tensor& log_probs) const {
  const auto by_row = [&](const Tensor& x) { return ops::gather_rows(x, sentences); };
  const Tensor pointer = queries_(hidden)
                             .div(std::sqrt(source.keys.size(1)))
                             .mm(source.keys.t())
                             .gather(1, by_row(source.rows))
                             .masked_fill(by_row(source.is_padding), -1e4)
                             .softmax(1);
  const Tensor generated = log_probs.exp().mul(pointer.gather(1, by_row(source.last_place)));
  const Tensor copied =
      pointer.gather(1, by_row(source.candidate_places)).mul(by_row(source.candidate_chances));
  return at::constant_pad_nd(generated, {0, source.id_count - generated.size(1)})
      .scatter_add_(1, by_row(source.candidate_ids), copied);
}

}  // namespace xtrain
