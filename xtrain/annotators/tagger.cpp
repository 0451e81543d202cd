#include "xtrain/annotators/tagger.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <set>
#include "xtrain/annotators/viterbi.h"
#include "xtrain/nn/crf.h"
#include "xtrain/nn/device.h"
#include "xtrain/nn/growth.h"
#include "xtrain/nn/op_support.h"
#include "xtrain/nn/runtime.h"

namespace xtrain {
namespace {

// Forbids the top-scoring lemma rules, one by one, until the best rule fits the form.
void rule_out_misfits(std::span<float> scores, const LabelColumn& rules, std::string_view form) {
  while (true) {
    const auto best = std::ranges::max_element(scores);
    if (!(*best > kForbidden) || rules.value_of(static_cast<Token>(best - scores.begin()), form))
      return;
    *best = kForbidden;
  }
}

}  // namespace

void Tagger::Args::check(Problems& problems) const {
  const std::set<std::string> own(columns.begin(), columns.end());
  if (own.empty() || own.size() < columns.size()) {
    problems.error("columns", "name one or more columns, each once");
  }
  for (const std::string& column : columns) {
    if (column == "id" || column == "form" || column == "head") {
      problems.error("columns", fmt::format("a tagger cannot predict the column '{}'", column));
    } else if (column.empty() || column.find_first_of("/=| \t\n") != std::string::npos) {
      problems.error("columns", fmt::format("'{}' is no name for a column", column));
    }
  }
  for (const std::string& column : crf) {
    if (!own.contains(column))
      problems.error("crf", fmt::format("'{}' is not among `columns`", column));
  }
}

Tagger::Tagger(const Args& args, Context& context)
    : Head(args.inputs, context),
      hidden_dim_(args.hidden_dim),
      hidden_(Scope(parameters(), "hidden"), input_dim(), args.hidden_dim) {
  expect_not_to_read({args.columns.begin(), args.columns.end()}, context);
  for (const std::string& column : args.columns) {
    add_output(column, std::ranges::find(args.crf, column) != args.crf.end(), context);
  }
  const auto is_empty = [](const Output& output) { return output.column.is_empty(); };
  if (std::ranges::all_of(outputs_, is_empty)) {
    throw InputError(
        "{} has nothing to learn: in its reader's train_files, every word has _ for {}",
        context.path(), fmt::join(args.columns, ", "));
  }
  parameters().allocate(context.random());
}

void Tagger::add_output(const std::string& column, bool crf, Context& context) {
  LabelColumn labels(column, reader(), folding(), context);
  const int64_t count = labels.labels().size();
  outputs_.push_back(
      {std::move(labels), declare_output(column, state_dim(), count), declare_bias(column, count),
       crf ? parameters().declare(column + ".transitions", {count + 1, count + 1}, {}) : Tensor()});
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
  }
  return total;
}

Tokens Tagger::choose(const Output& output, const Tensor& scores, const SentenceBatch& batch) {
  const bool has_crf = output.transitions.defined();
  if (!has_crf && output.column.scheme() == SpanScheme::free) {
    const Tensor best = ops::top_k(scores, 1).columns.clamp(0, scores.size(1) - 1);
    return {best.const_data_ptr<int64_t>(), best.const_data_ptr<int64_t>() + best.numel()};
  }
  const LabelSet& labels = output.column.labels();
  const SpanConstraint constraint(output.column.scheme(), labels.labels());
  const Tensor transitions = has_crf ? to_host(output.transitions.detach()).clone() : Tensor();
  if (has_crf) constraint.forbid(ops::write_rows(transitions));
  const Packing& words = batch.words();
  Tokens chosen(words.rows());
  for_each_job(words.sentences(), [&](int64_t i) {
    const kernels::ConstRows own = ops::read_rows(scores).from(words.offset(i));
    std::ranges::copy(
        has_crf ? best_labels(own, words.length(i), ops::read_rows(transitions), labels.size())
                : constraint.best_labels(own, words.length(i)),
        chosen.begin() + words.offset(i));
  });
  return chosen;
}

void Tagger::annotate(SentenceBatch& batch) const {
  const Tensor hidden = batch.without_roots(states(batch));
  for (const Output& output : outputs_) {
    const LabelColumn& column = output.column;
    if (column.is_empty()) continue;
    const Tensor scores = to_host(ops::linear(hidden, output.weight, output.bias));
    if (column.has_stand_in()) scores.select(1, 0).fill_(kForbidden);
    size_t row = 0;
    if (column.is_lemma()) {
      batch.for_each_word([&](const Sentence& sentence, size_t word) {
        rule_out_misfits({ops::write_rows(scores)[row++], column.labels().labels().size()}, column,
                         sentence.get(word, "form"));
      });
    }
    const Tokens chosen = choose(output, scores, batch);
    row = 0;
    batch.for_each_word([&](Sentence& sentence, size_t word) {
      const std::string form(sentence.get(word, "form"));
      sentence.set(word, column.name(),
                   column.value_of(chosen[row++], form).value_or(is_blank(form) ? "_" : form));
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
