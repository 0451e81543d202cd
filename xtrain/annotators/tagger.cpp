#include "xtrain/annotators/tagger.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <set>
#include "xtrain/base/strings.h"
#include "xtrain/formats/lemma_rules.h"
#include "xtrain/nn/crf.h"
#include "xtrain/nn/device.h"
#include "xtrain/nn/op_support.h"
#include "xtrain/nn/runtime.h"
#include "xtrain/search/viterbi.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

constexpr std::string_view kLemmaColumn = "lemma";
constexpr float kRuledOut = -1e9;

std::string gold_label(const Sentence& sentence, size_t word, std::string_view column) {
  const std::string_view value = sentence.get(word, column);
  return column == kLemmaColumn ? lemma_rule(sentence.get(word, "form"), value)
                                : std::string(value);
}

// The sentence's start counts as "O".
bool may_follow(std::string_view before, std::string_view label) {
  return !label.starts_with("I-") || (!before.empty() && before.substr(1) == label.substr(1));
}

struct ColumnSurvey {
  ColumnSurvey(const SentenceReader& reader, const std::string& column, const std::string& owner) {
    const Sentence::Columns named = *reader.from_words({}, 0).columns;
    const auto is_named = [&](std::string_view name) {
      return std::ranges::find(named, name) != named.end();
    };
    if (is_named(column) || is_named("misc")) count(reader, column);
    if (counts.size() > 1) return;
    if (!is_named(column) && (counts.empty() || counts.begin()->first == kNoValue)) {
      throw InputError("{}: the training files have no column '{}', only {}. {}", owner, column,
                       fmt::join(named, ", "), suggest(to_lower(column), named));
    }
    log::warn("{}: the column '{}' has one value throughout the training files", owner, column);
  }

  void count(const SentenceReader& reader, const std::string& column) {
    reader.for_each_training_sentence([&](const Sentence& sentence) {
      std::string before = "O";
      for (size_t word = 0; word < sentence.size(); ++word) {
        const std::string label = gold_label(sentence, word, column);
        ++counts[label];
        has_inside |= label.starts_with("I-");
        breaks_bio |= !may_follow(std::exchange(before, label), label);
      }
    });
  }

  LabelSet::Counts counts;
  bool has_inside = false;
  bool breaks_bio = false;
};

// Leaves the best rule that fits the form as the best of all. Only the better ones need be tried.
void rule_out_misfits(std::span<float> scores, const LabelSet& rules, std::string_view form) {
  while (true) {
    const auto best = std::ranges::max_element(scores);
    if (!(*best > kRuledOut) || apply_lemma_rule(rules[best - scores.begin()], form)) return;
    *best = kRuledOut;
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
  for (const std::string& column : args.columns) {
    add_output(column, std::ranges::find(args.crf, column) != args.crf.end(), context);
  }
  parameters().allocate(context.random());
}

void Tagger::add_output(const std::string& column, bool crf, Context& context) {
  std::optional<ColumnSurvey> survey;
  LabelSet labels(context, column, [&] {
    survey.emplace(reader(), column, context.path());
    return LabelSet::by_frequency(survey->counts);
  });
  const std::string scheme = context.keep_with_model("." + column + ".scheme", [&] {
    return survey.value().has_inside && !survey->breaks_bio ? "BIO\n" : "free\n";
  });
  const int64_t count = labels.size();
  outputs_.push_back(
      {column, std::move(labels), scheme == "BIO\n", declare_output(column, state_dim(), count),
       declare_bias(column, count),
       crf ? parameters().declare(column + ".transitions", {count + 1, count + 1}, {}) : Tensor()});
}

Tensor Tagger::states(Reading& reading) const {
  return reading.once(this, [&] {
    const Tensor x = hidden_.without_bias(input(reading));
    return activate(x, hidden_.bias, reading.rows(), reading.pass());
  });
}

Tensor Tagger::log_likelihoods(Reading& reading) const {
  const Tensor hidden = reading.without_roots(states(reading));
  Tensor total = hidden.new_zeros({reading.words().sentences()});
  for (const Output& output : outputs_) {
    Tokens gold;
    reading.for_each_word([&](const Sentence& sentence, size_t word) {
      const std::string label = gold_label(sentence, word, output.column);
      gold.push_back(reading.pass().is_training() ? output.labels.id_to_learn(label)
                                                  : output.labels.id(label));
    });
    if (output.transitions.defined()) {
      // A path cannot skip a word, so a label that training lacked counts as the commonest.
      std::ranges::replace(gold, kUnknownLabel, 0);
      total = total.add(ops::crf_log_probs(ops::linear(hidden, output.weight, output.bias),
                                           output.transitions, gold, reading.words()));
    } else {
      total = total.add(ops::sum_by_sentence(
          ops::target_log_probs(hidden, output.weight, output.bias, gold), reading.words()));
    }
  }
  return total;
}

Tokens Tagger::choose(const Output& output, const Tensor& scores, const Reading& reading) {
  if (!output.transitions.defined() && !output.is_bio) {
    const Tensor best = ops::top_k(scores, 1).columns.clamp(0, scores.size(1) - 1);
    return {best.const_data_ptr<int64_t>(), best.const_data_ptr<int64_t>() + best.numel()};
  }
  const Token count = output.labels.size();
  const Tensor transitions = output.transitions.defined()
                                 ? to_host(output.transitions.detach()).clone()
                                 : scores.new_zeros({count + 1, count + 1});
  for (Token from = 0; output.is_bio && from <= count; ++from) {
    for (Token to = 0; to < count; ++to) {
      if (may_follow(from < count ? output.labels[from] : "O", output.labels[to])) continue;
      ops::write_rows(transitions)[from][to] = kRuledOut;
    }
  }
  const Packing& words = reading.words();
  Tokens chosen(words.rows());
  for_each_job(words.sentences(), [&](int64_t i) {
    std::ranges::copy(best_labels(ops::read_rows(scores).from(words.offset(i)), words.length(i),
                                  ops::read_rows(transitions), count),
                      chosen.begin() + words.offset(i));
  });
  return chosen;
}

void Tagger::annotate(Reading& reading) const {
  const Tensor hidden = reading.without_roots(states(reading));
  for (const Output& output : outputs_) {
    const Tensor scores = to_host(ops::linear(hidden, output.weight, output.bias));
    const bool is_lemma = output.column == kLemmaColumn;
    size_t row = 0;
    if (is_lemma) {
      reading.for_each_word([&](const Sentence& sentence, size_t word) {
        rule_out_misfits({ops::write_rows(scores)[row++], output.labels.labels().size()},
                         output.labels, sentence.get(word, "form"));
      });
    }
    const Tokens chosen = choose(output, scores, reading);
    row = 0;
    reading.for_each_word([&](Sentence& sentence, size_t word) {
      const std::string& label = output.labels[chosen[row++]];
      const std::string form(sentence.get(word, "form"));
      sentence.set(word, output.column,
                   is_lemma ? apply_lemma_rule(label, form).value_or(form) : label);
    });
  }
}

}  // namespace xtrain
