#include "xtrain/annotators/span_head.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/zeros.h>
#include <algorithm>
#include <bit>
#include <ranges>
#include "xtrain/annotators/span_chart.h"
#include "xtrain/base/strings.h"
#include "xtrain/data/batch.h"
#include "xtrain/nn/device.h"
#include "xtrain/nn/op_support.h"

namespace xtrain {
namespace {

// A chain of types begins with one of these, so that a tree's root has labels of its own. A tab
// comes before each type.
constexpr char kRootChain = '^';
constexpr char kInnerChain = '.';

// Widths of 1 to 8 have a class each, and then each doubling has one.
constexpr int64_t kWidthClasses = 12;
Token width_class(size_t width) {
  return static_cast<Token>(width <= 8 ? width - 1
                                       : std::min<size_t>(std::bit_width(width - 1) + 4, 11));
}

// [sentences]: the log of the CRF's normaliser. `scores` holds each sentence's square, flattened.
Tensor log_normalisers(const Tensor& scores, const Packing& words) {
  const Tensor on_host = to_host(scores.detach());
  const Tensor marginals = at::zeros(on_host.sizes());
  const Tensor sums = at::zeros({words.sentences()});
  std::vector<int32_t> owners;
  std::vector<size_t> starts;
  for (int32_t i = 0; i < words.sentences(); ++i) {
    starts.push_back(owners.size());
    owners.insert(owners.end(), words.length(i) * words.length(i), i);
  }
  for_each_job(words.sentences(), [&](int64_t i) {
    const auto count = static_cast<size_t>(words.length(i));
    span_of(sums)[i] = static_cast<float>(log_sum_of_nestings(
        {ops::floats(on_host) + starts[i], count}, count, {&span_of(marginals)[starts[i]], count}));
  });
  Tensor result = sums.to(scores.device());
  if (!ops::needs_gradient({&scores, 1})) return result;
  return ops::with_gradient(result, {scores}, [marginals, owners](const Tensor& d_sums) {
    return std::vector{d_sums.index_select(0, ops::index_tensor(owners, d_sums))
                           .mul(marginals.to(d_sums.device()))};
  });
}

// The set whose spans are, in sum, most likely to be right rather than wrong (Goodman, 1996). A
// very long sentence gets the likeliest set, which takes far less time.
std::vector<std::pair<size_t, size_t>> safest_nesting(kernels::ConstRows scores, size_t words) {
  constexpr size_t kMostWordsForMarginals = 250;
  if (words > kMostWordsForMarginals) return best_nesting(scores, words);
  std::vector<float> gains(words * words);
  log_sum_of_nestings(scores, words, {gains.data(), words});
  for (float& gain : gains) gain -= 0.5F;
  return best_nesting({gains.data(), words}, words);
}

}  // namespace

SpanHead::SpanHead(const SpanHeadArgs& args, Layout layout, Context& context)
    : Head(args.inputs, context),
      layout_(std::move(layout)),
      chains_(context, "chains", [&] { return learn_chains(context); }),
      edges_(Scope(parameters(), "edges"), input_dim(), args.span_dim, 2),
      span_weight_(declare_output("span", args.span_dim, args.span_dim)),
      span_bias_(declare_bias("span", args.span_dim)),
      by_width_(parameters().declare("span.widths", {kWidthClasses, 1}, {.centre = -2})),
      label_edges_(Scope(parameters(), "label_edges"), input_dim(), args.label_dim, 2),
      label_by_width_(parameters().declare("label.widths", {kWidthClasses, args.label_dim}, {})),
      label_weight_(declare_output("label", args.label_dim, chains_.size())),
      label_bias_(declare_bias("label", chains_.size())) {
  expect_not_to_read({layout_.column}, context);
  parameters().allocate(context.random());
}

std::map<SpanHead::Extent, std::string> SpanHead::chains_in(std::span<const Span> spans,
                                                            size_t words) const {
  std::map<Extent, std::string> chains;
  for (const auto& [begin, end, type] : spans) {
    const bool is_root = layout_.is_tree && end - begin == words;
    chains.try_emplace({begin, end}, 1, is_root ? kRootChain : kInnerChain)
        .first->second.append("\t")
        .append(type);
  }
  return chains;
}

std::vector<std::string> SpanHead::learn_chains(const Context& context) const {
  LabelSet::Counts counts;
  reader().for_each_training_sentence([&](const Sentence& sentence) {
    const std::optional<std::vector<Span>> spans = layout_.read(sentence);
    if (!spans) return;
    for (const auto& [extent, chain] : chains_in(*spans, sentence.size())) ++counts[chain];
  });
  if (!counts.empty()) return LabelSet::by_frequency(counts);
  throw InputError("{} has nothing to learn: its reader's train_files have no span in '{}'",
                   context.path(), layout_.column);
}

bool SpanHead::knows_type(std::string_view type) const {
  return std::ranges::any_of(chains_.labels(), [&](const std::string& chain) {
    return std::ranges::count(split(chain, '\t'), type) > 0;
  });
}

std::vector<Tensor> SpanHead::span_scores(const Tensor& words, SentenceBatch& batch) const {
  const Packing& rows = batch.words();
  const std::vector<Tensor> edges =
      activate(edges_.without_bias(words), edges_.bias, rows, batch.pass()).chunk(2, 1);
  std::vector<int64_t> lengths;
  for (int64_t i = 0; i < rows.sentences(); ++i) lengths.push_back(rows.length(i));
  Tokens widths;
  for (int64_t first = 0; first < rows.longest(); ++first) {
    for (int64_t last = 0; last < rows.longest(); ++last)
      widths.push_back(width_class(std::max<int64_t>(last - first, 0) + 1));
  }
  const Tensor by_width = ops::gather_rows(by_width_, widths).view({rows.longest(), -1});
  const std::vector<Tensor> lasts = edges[1].split_with_sizes(lengths);
  std::vector<Tensor> scores =
      ops::linear(edges[0], span_weight_, span_bias_).split_with_sizes(lengths);
  for (size_t i = 0; i < scores.size(); ++i) {
    scores[i] = by_width.narrow(0, 0, lengths[i])
                    .narrow(1, 0, lengths[i])
                    .add(scores[i].mm(lasts[i].t()).to(at::kFloat));
  }
  return scores;
}

// Each sentence has a first row that stands for no span, so that none is without rows.
Tensor SpanHead::label_states(const Tensor& words, std::span<const std::vector<Extent>> spans,
                              SentenceBatch& batch) const {
  std::vector<int32_t> firsts;
  std::vector<int32_t> lasts;
  Tokens widths;
  std::vector<int64_t> offsets{0};
  for (int64_t i = 0; i < std::ssize(spans); ++i) {
    const auto add = [&](const Extent& extent) {
      firsts.push_back(static_cast<int32_t>(batch.words().offset(i) + extent.first));
      lasts.push_back(static_cast<int32_t>(batch.words().offset(i) + extent.second - 1));
      widths.push_back(width_class(extent.second - extent.first));
    };
    add({0, 1});
    std::ranges::for_each(spans[i], add);
    offsets.push_back(std::ssize(firsts));
  }
  const std::vector<Tensor> edges = label_edges_(words).chunk(2, 1);
  const Tensor x = ops::gather_rows(edges[0], firsts)
                       .add(ops::gather_rows(edges[1], lasts))
                       .add(ops::look_up(label_by_width_, widths));
  return activate(x, {}, batch.packing(offsets), batch.pass());
}

Tensor SpanHead::log_likelihoods(SentenceBatch& batch) const {
  const Tensor words = batch.without_roots(input(batch));
  std::vector<Tensor> squares = span_scores(words, batch);
  std::vector<std::vector<Extent>> spans;
  PackedIds labels;
  std::vector<int32_t> cells;
  std::vector<int32_t> is_annotated;
  int32_t first_cell = 0;
  for (const Sentence& sentence : batch.sentences()) {
    const std::optional<std::vector<Span>> gold = layout_.read(sentence);
    is_annotated.push_back(gold ? 1 : 0);
    std::vector<Extent>& own = spans.emplace_back();
    Tokens chains{kUnknownLabel};
    cells.push_back(first_cell);
    for (const auto& [extent, chain] :
         chains_in(gold.value_or(std::vector<Span>()), sentence.size())) {
      own.push_back(extent);
      chains.push_back(batch.pass().is_training() ? chains_.id_to_learn(chain) : chains_.id(chain));
      cells.push_back(first_cell +
                      static_cast<int32_t>((extent.first * sentence.size()) + extent.second - 1));
    }
    labels.add(chains);
    first_cell += static_cast<int32_t>(sentence.size() * sentence.size());
  }
  for (Tensor& square : squares) square = square.flatten();
  const Tensor scores = at::cat(squares);
  const Packing rows = batch.packing(labels.offsets);
  const Tensor is_span = ops::index_tensor(rows.positions(), scores).gt(0);
  const Tensor of_spans = ops::gather_rows(scores, cells)
                              .mul(is_span)
                              .add(ops::target_log_probs(label_states(words, spans, batch),
                                                         label_weight_, label_bias_, labels.ids));
  return ops::sum_by_sentence(of_spans, rows)
      .sub(log_normalisers(scores, batch.words()))
      .mul(ops::index_tensor(is_annotated, scores));
}

void SpanHead::annotate(SentenceBatch& batch) const {
  const Tensor words = batch.without_roots(input(batch));
  std::vector<Tensor> scores = span_scores(words, batch);
  for (Tensor& square : scores) square = to_host(square);
  const auto has_chains = [&](char kind) {
    return std::ranges::count(chains_.labels(), kind, [](const auto& one) { return one[0]; }) > 0;
  };
  const bool has_inner_chains = has_chains(kInnerChain);
  std::vector<std::vector<Extent>> extents(scores.size());
  for_each_job(std::ssize(scores), [&](int64_t i) {
    const size_t count = batch.words().length(i);
    if (has_inner_chains) extents[i] = safest_nesting(ops::read_rows(scores[i]), count);
    if (layout_.is_tree && std::ranges::count(extents[i], Extent(0, count)) == 0)
      extents[i].emplace(extents[i].begin(), 0, count);
  });
  const Tensor labels =
      to_host(ops::linear(label_states(words, extents, batch), label_weight_, label_bias_));
  size_t row = 0;
  for (size_t i = 0; Sentence& sentence : batch.sentences()) {
    std::vector<Span> spans;
    ++row;
    for (const auto& [begin, end] : extents[i++]) {
      const char kind =
          layout_.is_tree && end - begin == sentence.size() ? kRootChain : kInnerChain;
      const float* own = ops::read_rows(labels)[row++];
      const Token best = std::ranges::max(std::views::iota(0, chains_.size()), {}, [&](Token id) {
        return std::pair(chains_[id][0] == kind, own[id]);
      });
      for (const std::string_view type : split(std::string_view(chains_[best]).substr(2), '\t'))
        spans.push_back({begin, end, type});
    }
    layout_.write(sentence, spans);
  }
}

}  // namespace xtrain
