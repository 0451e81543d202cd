#include "xtrain/annotators/biaffine_parser.h"

#include <ATen/core/Reduction.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/cross_entropy_loss.h>
#include <algorithm>
#include "xtrain/annotators/trees.h"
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
      label_bias_(declare_bias("label", relations_.size() * (args.label_dim + int64_t{1}))) {
  expect_not_to_read(arc_columns(), context);
  parameters().allocate(context.random());
}

BiaffineParser::Scores BiaffineParser::score(SentenceBatch& batch) const {
  const Packing& rows = batch.rows();
  const Tensor x = input(batch);
  const auto roles = [&](const nn::Linear& layer) {
    return activate(layer.without_bias(x), layer.bias, rows, batch.pass()).chunk(2, 1);
  };
  const std::vector<Tensor> for_arcs = roles(arc_roles_);
  const std::vector<Tensor> for_labels = roles(label_roles_);
  std::vector<int64_t> lengths;
  for (int64_t i = 0; i < rows.sentences(); ++i) lengths.push_back(rows.length(i));
  const std::vector<Tensor> heads = for_arcs[1].split_with_sizes(lengths);
  std::vector<Tensor> arcs =
      ops::linear(for_arcs[0], arc_weight_, arc_bias_).split_with_sizes(lengths);
  for (size_t i = 0; i < arcs.size(); ++i) arcs[i] = arcs[i].mm(heads[i].t());
  return {arcs, for_labels[0], for_labels[1]};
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

void BiaffineParser::annotate(SentenceBatch& batch) const {
  Scores scores = score(batch);
  for (Tensor& arcs : scores.arcs) arcs = to_host(arcs);
  const Packing& words = batch.words();
  std::vector<int32_t> heads(words.rows());
  std::vector<int32_t> head_rows(words.rows());
  for_each_job(words.sentences(), [&](int64_t i) {
    const auto decode = decoder_ == TreeDecoder::mst ? best_spanning_tree : best_projective_tree;
    for (int64_t row = words.offset(i);
         const int32_t head :
         decode(ops::read_rows(scores.arcs[i]), static_cast<int32_t>(words.length(i)))) {
      heads[row] = head;
      head_rows[row++] = static_cast<int32_t>(batch.rows().offset(i)) + head;
    }
  });
  const Tensor labels = to_host(label_scores(scores, head_rows, batch));
  size_t row = 0;
  batch.for_each_word([&](Sentence& sentence, size_t word) {
    const std::span<const float> all(ops::read_rows(labels)[row], relations_.size());
    const auto allowed =
        heads[row] == 0 ? all.last(relations_.roots.size()) : all.first(relations_.inner.size());
    sentence.set_arc(word, {heads[row++], relations_.label(static_cast<Token>(
                                              &*std::ranges::max_element(allowed) - all.data()))});
  });
}

bool BiaffineParser::grow(const Growth& growth) const {
  const int64_t rows_per_label = label_weight_.size(0) / relations_.size();
  return growth.name().starts_with("label.") &&
         grow_relations(growth, rows_per_label, rows_per_label);
}

}  // namespace xtrain
