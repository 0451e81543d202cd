#include "xtrain/annotators/biaffine_parser.h"

#include <ATen/core/Reduction.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/cross_entropy_loss.h>
#include <algorithm>
#include <cmath>
#include "xtrain/formats/conllu.h"
#include "xtrain/nn/device.h"
#include "xtrain/nn/growth.h"
#include "xtrain/nn/op_support.h"
#include "xtrain/nn/runtime.h"

namespace xtrain {
namespace {

Tensor log_probs_of(const Tensor& scores, TokenSpan targets) {
  return at::cross_entropy_loss(scores.to(at::kFloat), ops::index_tensor(targets, scores), {},
                                at::Reduction::None)
      .neg();
}

// It is in double precision, since how far a probability falls short of 1 is what matters.
double log_softmax_at(std::span<const float> scores, float chosen) {
  const double largest = std::ranges::max(scores);
  double sum = 0;
  for (const float score : scores) sum += std::exp(score - largest);
  return chosen - largest - std::log(sum);
}

// The root has a class, and each side one for each of the distances 1 to 6, to 8, 16, 32 and
// beyond.
constexpr int64_t kDistancesOnASide = 10;
constexpr int64_t kDistanceClasses = 1 + (2 * kDistancesOnASide);

int32_t distance_class(int64_t dependent, int64_t head) {
  if (head == 0 || head == dependent) return 0;
  const auto distance = static_cast<uint64_t>(std::abs(head - dependent));
  const int64_t own = distance <= 6
                          ? static_cast<int64_t>(distance)
                          : std::min<int64_t>(std::bit_width(distance - 1) + 4, kDistancesOnASide);
  return static_cast<int32_t>(own + (head > dependent ? kDistancesOnASide : 0));
}

}  // namespace

BiaffineParser::BiaffineParser(const Args& args, Context& context)
    : Head(args.inputs, context),
      decoder_(args.decoder),
      relations_(reader(), Relations::Trees::partial, context),
      arc_roles_(Scope(parameters(), "arc_roles"), input_dim(), args.arc_dim, 2),
      label_roles_(Scope(parameters(), "label_roles"), input_dim(), args.label_dim, 2),
      arc_weight_(declare_output("arc", args.arc_dim, args.arc_dim)),
      arc_bias_(declare_bias("arc", args.arc_dim)),
      label_weight_(declare_output("label", args.label_dim,
                                   relations_.size() * (args.label_dim + int64_t{1}))),
      label_bias_(declare_bias("label", relations_.size() * (args.label_dim + int64_t{1}))),
      calibration_(*this, context) {
  expect_not_to_read(arc_columns(), context);
  if (args.distances)
    by_distance_.emplace(Scope(parameters(), "distances"), 2 * args.arc_dim, kDistanceClasses, 2);
  parameters().allocate(context.random());
}

BiaffineParser::Scores BiaffineParser::score(SentenceBatch& batch) const {
  const Packing& rows = batch.rows();
  const Tensor x = input(batch);
  const auto roles = [&](const nn::Linear& layer) {
    return activate(layer.without_bias(x), layer.bias, rows, batch.pass());
  };
  const Tensor both_roles = roles(arc_roles_);
  const std::vector<Tensor> for_arcs = both_roles.chunk(2, 1);
  const std::vector<Tensor> for_labels = roles(label_roles_).chunk(2, 1);
  std::vector<int64_t> lengths;
  for (int64_t i = 0; i < rows.sentences(); ++i) lengths.push_back(rows.length(i));
  const std::vector<Tensor> heads = for_arcs[1].split_with_sizes(lengths);
  std::vector<Tensor> arcs =
      ops::linear(for_arcs[0], arc_weight_, arc_bias_).split_with_sizes(lengths);
  for (size_t i = 0; i < arcs.size(); ++i) arcs[i] = arcs[i].mm(heads[i].t());
  if (by_distance_) add_distance_scores(both_roles, lengths, arcs);
  return {arcs, for_labels[0], for_labels[1]};
}

void BiaffineParser::add_distance_scores(const Tensor& x, std::span<const int64_t> lengths,
                                         std::span<Tensor> arcs) const {
  // For each arc of the batch, the cells that its dependent and its head have for it.
  std::vector<int32_t> of_dependents;
  std::vector<int32_t> of_heads;
  std::vector<int64_t> sizes;
  for (int64_t first = 0; const int64_t length : lengths) {
    for (int64_t dependent = 0; dependent < length; ++dependent) {
      for (int64_t head = 0; head < length; ++head) {
        const int32_t own = distance_class(dependent, head);
        of_dependents.push_back(
            static_cast<int32_t>((2 * (first + dependent) * kDistanceClasses) + own));
        of_heads.push_back(
            static_cast<int32_t>((((2 * (first + head)) + 1) * kDistanceClasses) + own));
      }
    }
    sizes.push_back(length * length);
    first += length;
  }
  const Tensor cells = by_distance_.value()(x).flatten();
  const std::vector<Tensor> scores =
      cells.index_select(0, ops::index_tensor(of_dependents, cells))
          .add(cells.index_select(0, ops::index_tensor(of_heads, cells)))
          .split_with_sizes(sizes);
  for (size_t i = 0; i < arcs.size(); ++i) arcs[i] = arcs[i].add(scores[i].view_as(arcs[i]));
}

// Only the arcs of one tree are labelled, not every pair of words.
Tensor BiaffineParser::label_scores(const Scores& scores, std::span<const int32_t> head_rows,
                                    const SentenceBatch& batch) const {
  const Tensor heads = ops::gather_rows(scores.as_head, head_rows);
  const Tensor with_one = at::cat({heads, heads.new_ones({heads.size(0), 1})}, 1);
  return ops::row_products(
      ops::linear(batch.without_roots(scores.as_dependent), label_weight_, label_bias_), with_one);
}

Tensor BiaffineParser::log_likelihoods(SentenceBatch& batch) const {
  const Scores scores = score(batch);
  std::vector<Tensor> arcs;
  std::vector<int32_t> head_rows;
  Tokens labels;
  for (size_t i = 0; const Sentence& sentence : batch.sentences()) {
    Tokens heads{kUnknownLabel};  // The root has none.
    for (const std::optional<Arc>& arc : sentence.arcs()) {
      heads.push_back(arc ? arc->head : kUnknownLabel);
      head_rows.push_back(static_cast<int32_t>(batch.rows().offset(i)) + (arc ? arc->head : 0));
      labels.push_back(arc ? relations_.id(*arc, batch.pass()) : kUnknownLabel);
    }
    arcs.push_back(log_probs_of(scores.arcs[i++], heads));
  }
  return ops::sum_by_sentence(at::cat(arcs), batch.rows())
      .add(ops::sum_by_sentence(log_probs_of(label_scores(scores, head_rows, batch), labels),
                                batch.words()));
}

std::vector<int32_t> BiaffineParser::heed_given(const Scores& scores, int64_t sentence,
                                                const SentenceBatch& batch) const {
  const Sentence& own = batch.sentences()[sentence];
  std::vector<int32_t> given(own.size(), kAnyHead);
  if (!batch.control().keep_given) return given;
  const Layer<Arc> arcs = own.arcs();
  bool has_root = std::ranges::any_of(arcs, [](const auto& arc) { return arc && arc->head == 0; });
  for (int64_t word = 0; word < std::ssize(own); ++word) {
    if (const std::optional<Arc>& arc = arcs[word]) given[word] = arc->head;
    if (arcs[word] || !batch.is_given(own, word, "deprel")) continue;
    const std::string_view relation = own.get(word, "deprel");
    const Token label = relations_.inner.id(relation);
    if (relations_.roots.id(relation) == kUnknownLabel) {
      given[word] = kAnyHeadButRoot;
    } else if (label == kUnknownLabel && !std::exchange(has_root, true)) {
      given[word] = 0;
    }
    if (label == kUnknownLabel) continue;
    const int64_t first = batch.rows().offset(sentence);
    const Tensor heads = scores.as_head.narrow(0, first, std::ssize(own) + 1);
    const Tensor by_label =
        ops::linear(scores.as_dependent.narrow(0, first + word + 1, 1), label_weight_, label_bias_)
            .view({relations_.size(), -1})
            .mm(at::cat({heads, heads.new_ones({heads.size(0), 1})}, 1).t());
    scores.arcs[sentence][word + 1].add_(to_host(by_label.log_softmax(0)[label]));
  }
  return given;
}

void BiaffineParser::write_arcs(const Scores& scores, std::span<const int32_t> heads,
                                const Tensor& labels, SentenceBatch& batch) const {
  std::vector<double>& log_probs = batch.log_probs_of(this);
  for (size_t row = 0, i = 0; Sentence& sentence : batch.sentences()) {
    const kernels::ConstRows arcs = ops::read_rows(scores.arcs[i++]);
    for (size_t word = 0; word < sentence.size(); ++word, ++row) {
      sentence.set(word, "head", std::to_string(heads[row]));
      if (batch.control().confidence) {
        log_probs[row] =
            log_softmax_at({arcs[word + 1], sentence.size() + 1}, arcs[word + 1][heads[row]]);
      }
      if (batch.is_given(sentence, word, "deprel")) continue;
      const std::span<const float> all(ops::read_rows(labels)[row], relations_.size());
      const auto allowed =
          heads[row] == 0 ? all.last(relations_.roots.size()) : all.first(relations_.inner.size());
      const float& best = *std::ranges::max_element(allowed);
      sentence.set(word, "deprel", relations_.label(static_cast<Token>(&best - all.data())));
      if (batch.control().confidence) log_probs[row] += log_softmax_at(allowed, best);
    }
  }
}

void BiaffineParser::annotate(SentenceBatch& batch) const {
  Scores scores = score(batch);
  for (Tensor& arcs : scores.arcs) arcs = to_host(arcs);
  const Packing& words = batch.words();
  std::vector<std::vector<int32_t>> given;
  for (int64_t i = 0; i < words.sentences(); ++i) given.push_back(heed_given(scores, i, batch));
  std::vector<int32_t> heads(words.rows());
  std::vector<int32_t> head_rows(words.rows());
  for_each_job(words.sentences(), [&](int64_t i) {
    for (int64_t row = words.offset(i);
         const int32_t head : best_tree_with(given[i], ops::write_rows(scores.arcs[i]), decoder_)) {
      heads[row] = head;
      head_rows[row++] = static_cast<int32_t>(batch.rows().offset(i)) + head;
    }
  });
  write_arcs(scores, heads, to_host(label_scores(scores, head_rows, batch)), batch);
}

bool BiaffineParser::grow(const Growth& growth) const {
  const int64_t rows_per_label = label_weight_.size(0) / relations_.size();
  return growth.name().starts_with("label.") &&
         grow_relations(growth, rows_per_label, rows_per_label);
}

}  // namespace xtrain
