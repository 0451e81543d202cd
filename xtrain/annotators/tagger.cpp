#include "xtrain/annotators/tagger.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <set>
#include "xtrain/annotators/label_choice.h"
#include "xtrain/annotators/viterbi.h"
#include "xtrain/nn/crf.h"
#include "xtrain/nn/device.h"
#include "xtrain/nn/growth.h"

namespace xtrain {

void Tagger::Args::check(Problems& problems) const {
  const std::set<std::string> own(columns.begin(), columns.end());
  if (own.empty() || own.size() < columns.size()) {
    problems.error("columns", "name one or more columns, each once");
  }
  for (const std::string& column : columns) check_label_column("columns", column, problems);
  for (const std::string& column : crf) {
    if (!own.contains(column))
      problems.error("crf", fmt::format("'{}' is not among `columns`", column));
  }
  for (const std::string& column : features) {
    if (!own.contains(column)) {
      problems.error("features", fmt::format("'{}' is not among `columns`", column));
    } else if (column == "lemma" || std::ranges::count(crf, column) > 0) {
      problems.error("features", "neither a lemma nor a CRF's label is a bundle of features");
    }
  }
}

Tagger::Tagger(const Args& args, Context& context)
    : Head(args.inputs, context),
      hidden_dim_(args.hidden_dim),
      hidden_(Scope(parameters(), "hidden"), input_dim(), args.hidden_dim),
      calibration_(*this, context) {
  expect_not_to_read({args.columns.begin(), args.columns.end()}, context);
  for (const std::string& column : args.columns) add_output(column, args, context);
  const auto is_empty = [](const Output& output) { return output.column.is_empty(); };
  if (std::ranges::all_of(outputs_, is_empty)) {
    throw InputError(
        "{} has nothing to learn: in its reader's train_files, every word has _ for {}",
        context.path(), fmt::join(args.columns, ", "));
  }
  parameters().allocate(context.random());
}

void Tagger::add_output(const std::string& column, const Args& args, Context& context) {
  const bool crf = std::ranges::count(args.crf, column) > 0;
  LabelColumn labels(column, reader(), folding(), context);
  const int64_t count = labels.labels().size();
  outputs_.push_back(
      {std::move(labels), declare_output(column, state_dim(), count), declare_bias(column, count),
       crf ? parameters().declare(column + ".transitions", {count + 1, count + 1}, {}) : Tensor()});
  if (std::ranges::count(args.features, column) == 0) return;
  Output& output = outputs_.back();
  output.features.emplace(column, output.column.labels(), state_dim(), parameters(), context);
}

std::optional<ColumnNames> Tagger::predicted_columns() const {
  ColumnNames names;
  for (const Output& output : outputs_) names.insert(output.column.name());
  return names;
}

bool Tagger::knows_label(std::string_view column, std::string_view form,
                         std::string_view value) const {
  return std::ranges::any_of(outputs_, [&](const Output& output) {
    return output.column.name() == column && output.column.has_label_for(form, value);
  });
}

Tensor Tagger::states(SentenceBatch& batch) const {
  return batch.once(this, [&] {
    const Tensor x = hidden_.without_bias(input(batch));
    return activate(x, hidden_.bias, batch.rows(), batch.pass());
  });
}

Tensor Tagger::log_likelihoods(SentenceBatch& batch) const {
  const Tensor hidden = batch.without_roots(states(batch));
  Tensor total = hidden.new_zeros({batch.words().sentences()});
  for (const Output& output : outputs_) {
    if (output.column.is_empty()) continue;
    Tokens gold;
    for (const Sentence& sentence : batch.sentences())
      output.column.add_gold(sentence, batch.pass().is_training(), gold);
    if (output.transitions.defined()) {
      total = total.add(ops::crf_log_probs(ops::linear(hidden, output.weight, output.bias),
                                           output.transitions, gold, batch.words()));
    } else {
      total = total.add(ops::sum_by_sentence(
          ops::target_log_probs(hidden, output.weight, output.bias, gold), batch.words()));
    }
    if (output.features) {
      total =
          total.add(ops::sum_by_sentence(output.features->log_probs(hidden, gold), batch.words()));
    }
  }
  return total;
}

void Tagger::annotate(SentenceBatch& batch) const {
  const Tensor hidden = batch.without_roots(states(batch));
  for (const Output& output : outputs_) {
    const LabelColumn& column = output.column;
    if (column.is_empty()) continue;
    const Tensor scores = to_host(ops::linear(hidden, output.weight, output.bias));
    if (column.has_stand_in()) scores.select(1, 0).fill_(kForbidden);
    if (!output.features) {
      write_best_labels(column, scores, output.transitions, this, batch);
      continue;
    }
    const auto chosen = output.features->choose(hidden, scores, column.labels());
    size_t next = 0;
    batch.for_each_word([&](Sentence& sentence, size_t word) {
      const size_t row = next++;
      if (batch.is_given(sentence, word, column.name())) return;
      sentence.set(word, column.name(), chosen[row].bundle);
      batch.log_probs_of(this)[row] += chosen[row].log_prob;
    });
  }
}

bool Tagger::grow(const Growth& growth) const {
  if (!growth.name().ends_with(".transitions")) return Weighted::grow(growth);
  // The row and column of the sentence's edge stay last.
  return growth.is_explained_by(growth.new_rows()) &&
         growth.insert_rows_and_columns(growth.stored_rows() - 1);
}

}  // namespace xtrain
