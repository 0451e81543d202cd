#include "xtrain/nn/transformer_stack.h"

#include <c10/core/GradMode.h>

#include <cmath>
#include <numeric>
#include <string>

#include "xtrain/nn/recomputation.h"

namespace xtrain::nn {
namespace {

// Writes `rows` at `begin`, doubling the buffer when it is full.
void append_rows(Tensor& buffer, int64_t begin, const Tensor& rows) {
  const int64_t end = begin + rows.size(0);
  if (!buffer.defined() || buffer.size(0) < end) {
    const Tensor larger = rows.new_empty({2 * end, rows.size(1)});
    if (begin > 0) larger.narrow(0, 0, begin).copy_(buffer.narrow(0, 0, begin));
    buffer = larger;
  }
  buffer.narrow(0, begin, rows.size(0)).copy_(rows);
}

// Scores by distance that hide all keys beyond `reach`. Undefined if there are none.
Tensor scores_within(int64_t reach, int64_t heads, int64_t longest, const Tensor& like) {
  constexpr double kHidden = -1e9;
  if (longest <= reach + 1) return {};
  Tensor scores = like.new_full({heads, (2 * longest) - 1}, kHidden);
  scores.narrow(1, longest - 1 - reach, (2 * reach) + 1).zero_();
  return scores;
}

}  // namespace

void DecoderCache::reorder(std::span<const int32_t> parents) {
  for (auto* lists : {&own_rows_, &source_rows_}) {
    std::vector<std::vector<int32_t>> reordered;
    reordered.reserve(parents.size());
    for (const int32_t parent : parents) reordered.push_back(lists->at(parent));
    *lists = std::move(reordered);
  }
}

void DecoderCache::compact() {
  constexpr int64_t kRowsWorthCompacting = 16'384;
  if (used_rows_ < kRowsWorthCompacting + (int64_t{2} * rows_after_compacting_)) return;
  std::vector<int32_t> kept;
  std::vector<int32_t> new_numbers(used_rows_, -1);
  for (std::vector<int32_t>& rows : own_rows_) {
    for (int32_t& row : rows) {
      if (new_numbers[row] < 0) {
        new_numbers[row] = static_cast<int32_t>(kept.size());
        kept.push_back(row);
      }
      row = new_numbers[row];
    }
  }
  for (Tensor& layer : own_) append_rows(layer, 0, ops::gather_rows(layer, kept));
  used_rows_ = rows_after_compacting_ = static_cast<int32_t>(kept.size());
}

Tensor DecoderCache::attention(int64_t hypothesis, int64_t heads) const {
  const Tensor query = last_queries_[hypothesis].view({heads, -1});
  const Tensor keys = ops::gather_rows(source_.back(), source_rows_.at(hypothesis)).chunk(2, 1)[0];
  return keys.reshape({keys.size(0), heads, -1})
      .mul(query)
      .sum(2)
      .mul(score_scale_.value_or(1 / std::sqrt(query.size(1))))
      .softmax(0)
      .mean(1);
}

TransformerStack::Sublayer::Sublayer(const Place& place, const StackOptions& options,
                                     int64_t inner_dim, int64_t count, bool has_norm)
    : norm(has_norm ? std::make_optional<LayerNorm>(place.scope / "norm", options.dim,
                                                    options.norm_kind, options.bias)
                    : std::nullopt),
      in(place / "in", options.dim, inner_dim, count, options.bias),
      out(place / "out", inner_dim, options.dim, 1, options.bias) {}

TransformerStack::TransformerStack(const Place& place, const StackOptions& options)
    : options_(options) {
  for (int64_t i = 0; i < options.layers; ++i) add_layer(place / std::to_string(i));
  if (options.norm == NormPlace::pre)
    final_norm_.emplace(place.scope / "norm", options.dim, options.norm_kind, options.bias);
}

TransformerStack::TransformerStack(const std::function<Place(int64_t)>& place_of,
                                   const StackOptions& options)
    : options_(options) {
  for (int64_t i = 0; i < options.layers; ++i) add_layer(place_of(i));
  if (options.norm == NormPlace::pre) {
    final_norm_.emplace(place_of(options.layers - 1).scope / "final_norm", options.dim,
                        options.norm_kind, options.bias);
  }
}

void TransformerStack::add_layer(const Place& place) {
  const int64_t width = options_.heads * head_dim();
  if (options_.distances && layers_.empty()) {
    distances_.emplace(place.scope / "distances", options_.heads, *options_.distances,
                       options_.is_decoder);
  }
  const bool has_norm = !layers_.empty() || !options_.input_is_normalised;
  Layer& layer = layers_.emplace_back(
      Layer{.self_attention = {place / "self_attention", options_, width, 3, has_norm},
            .feed_forward = {place / "feed_forward", options_, options_.ff_dim,
                             is_gated(options_.activation) ? 2 : 1}});
  if (!options_.is_decoder) return;
  layer.source_attention.emplace(place / "source_attention", options_, width, 1);
  layer.source_kv.emplace(place / "source_attention" / "kv", options_.dim, width, 2, options_.bias);
}

ops::Scoring TransformerStack::self_scoring(int64_t longest) const {
  return {options_.score_scale, distances_ ? distances_->scores(longest) : Tensor()};
}

template <class AttendSelf, class AttendSource>
Tensor TransformerStack::run(Range range, Tensor x, const Packing& rows, Pass& pass,
                             const AttendSelf& attend_self,
                             const AttendSource& attend_source) const {
  const auto add = [&](const Sublayer& sublayer, const auto& inner) {
    const bool pre_norm = options_.norm == NormPlace::pre;
    const Tensor branch = sublayer.out.without_bias(
        inner(sublayer.in, pre_norm && sublayer.norm ? (*sublayer.norm)(x) : x));
    x = ops::residual(x, branch, sublayer.out.bias(), pass.dropout(options_.dropout, rows));
    if (!pre_norm && sublayer.norm) x = (*sublayer.norm)(x);
  };
  for (size_t i = range.begin; i < range.end; ++i) {
    add(layers_[i].self_attention, [&](const AdaptedLinear& in, const Tensor& input) {
      const Tensor qkv = in(input);
      const double base = is_local(i) ? options_.local->rotary_base : options_.rotary_base;
      return attend_self(
          i, options_.rotary ? ops::rotate(qkv, rows, 2 * options_.heads, head_dim(), base) : qkv);
    });
    if (options_.is_decoder) {
      add(*layers_[i].source_attention, [&](const AdaptedLinear& in, const Tensor& input) {
        return attend_source(i, in(input));
      });
    }
    add(layers_[i].feed_forward, [&](const AdaptedLinear& in, const Tensor& input) {
      return ops::activate(in.without_bias(input), in.bias(), options_.activation,
                           pass.dropout(options_.activation_dropout, rows));
    });
  }
  return final_norm_ && range.end == layers_.size() ? (*final_norm_)(x) : x;
}

Tensor TransformerStack::forward(const Tensor& x, const Packing& rows, Pass& pass,
                                 const Memory* source) const {
  return forward({0, layers_.size()}, x, rows, pass, source);
}

Tensor TransformerStack::forward_layer(int64_t layer, const Tensor& x, const Packing& rows,
                                       Pass& pass) const {
  const auto begin = static_cast<size_t>(layer);
  return forward({begin, begin + 1}, x, rows, pass, nullptr);
}

Tensor TransformerStack::forward(Range range, const Tensor& x, const Packing& rows, Pass& pass,
                                 const Memory* source) const {
  TORCH_CHECK((source != nullptr) == options_.is_decoder,
              "a decoder takes a source, an encoder none");
  const ops::Scoring scoring = self_scoring(rows.longest());
  const bool recomputes = (options_.recomputes || pass.recomputes()) && pass.is_training() &&
                          c10::GradMode::is_enabled();
  if (!recomputes) return forward_at_once(range, x, rows, pass, source, scoring);
  const Packing source_rows = source != nullptr ? source->rows : rows;
  Tensor result = x;
  for (size_t i = range.begin; i < range.end; ++i) {
    const auto layer = [=, this](const std::vector<Tensor>& inputs, Pass& own) {
      const Memory memory{inputs[1], source_rows};
      return forward_at_once({i, i + 1}, inputs[0], rows, own, &memory,
                             {options_.score_scale, inputs[2]});
    };
    result = ops::recomputed(
        {result, source != nullptr ? source->states : Tensor(), scoring.by_distance}, rows, pass,
        layer);
  }
  return result;
}

Tensor TransformerStack::forward_at_once(Range range, const Tensor& x, const Packing& rows,
                                         Pass& pass, const Memory* source,
                                         const ops::Scoring& scoring) const {
  const auto dropout = [&] { return pass.dropout(options_.attention_dropout, rows); };
  return run(
      range, x, rows, pass,
      [&](size_t layer, const Tensor& qkv) {
        ops::Scoring own = scoring;
        if (is_local(layer))
          own.by_distance =
              scores_within(options_.local->reach, options_.heads, rows.longest(), qkv);
        return ops::self_attention(qkv, rows, options_.heads, options_.is_decoder, dropout(), own);
      },
      [&](size_t layer, const Tensor& queries) {
        const Tensor kv = (*layers_[layer].source_kv)(source->states);
        return ops::cross_attention(queries, rows, kv, source->rows, options_.heads, dropout(),
                                    scoring.scale);
      });
}

DecoderCache TransformerStack::start(const Memory& source) const {
  DecoderCache cache;
  cache.score_scale_ = options_.score_scale;
  cache.own_.resize(layers_.size());
  for (const Layer& layer : layers_) {
    cache.source_.push_back(layer.source_kv.value()(source.states));
  }
  cache.own_rows_.resize(source.rows.sentences());
  for (int64_t sentence = 0; sentence < source.rows.sentences(); ++sentence) {
    std::vector<int32_t>& rows = cache.source_rows_.emplace_back(source.rows.length(sentence));
    std::iota(rows.begin(), rows.end(), source.rows.offset(sentence));
  }
  return cache;
}

Tensor TransformerStack::step(const Tensor& x, const Packing& rows, DecoderCache& cache) const {
  cache.compact();
  const int64_t first_new_row = cache.used_rows_;
  for (std::vector<int32_t>& own : cache.own_rows_) own.push_back(cache.used_rows_++);
  const int64_t dim = options_.heads * head_dim();
  const ops::Scoring scoring = self_scoring(rows.longest());
  Pass pass = Pass::evaluation();
  return run(
      {0, layers_.size()}, x, rows, pass,
      [&](size_t layer, const Tensor& qkv) {
        append_rows(cache.own_[layer], first_new_row, qkv.narrow(1, dim, 2 * dim));
        return ops::cached_attention(qkv.narrow(1, 0, dim), cache.own_[layer], cache.own_rows_,
                                     options_.heads, scoring);
      },
      [&](size_t layer, const Tensor& queries) {
        cache.last_queries_ = queries;
        return ops::cached_attention(queries, cache.source_[layer], cache.source_rows_,
                                     options_.heads, {scoring.scale});
      });
}

}  // namespace xtrain::nn
