#include "xtrain/annotators/label_column.h"

#include <fmt/ranges.h>
#include <algorithm>
#include "xtrain/base/log.h"
#include "xtrain/base/strings.h"
#include "xtrain/formats/annotation.h"
#include "xtrain/formats/lemma_rules.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

SpanScheme parse_scheme(std::string_view text) {
  constexpr auto kNames = names_of(SpanScheme{});
  const size_t index = std::ranges::find(kNames, trim(text)) - kNames.begin();
  return index < kNames.size() ? static_cast<SpanScheme>(index) : SpanScheme::free;
}

std::string scheme_text(SpanScheme scheme) {
  return fmt::format("{}\n", names_of(scheme).at(static_cast<size_t>(scheme)));
}

bool has_gap_for_outside(const LabelSet& labels) {
  SchemeSurvey survey;
  for (const std::string_view label : labels.labels())
    survey.add(label != kNoValue ? std::optional(label) : std::nullopt);
  survey.end_sentence();
  return survey.gaps_are_outside();
}

}  // namespace

LabelColumn::LabelColumn(std::string name, const SentenceReader& reader, Folding folding,
                         Context& context, const std::vector<std::string>& own_labels)
    : name_(std::move(name)), folding_(folding) {
  labels_ = LabelSet(context, name_, [&] {
    std::vector<std::string> all = own_labels;
    if (!all.empty() && context.training_files().empty()) return all;
    for (std::string& label : learn(reader, context)) {
      if (std::ranges::count(own_labels, label) == 0) all.push_back(std::move(label));
    }
    return all;
  });
  scheme_ = settle_scheme(context);
  // A model of revision 1 has a label for "_", and goes on learning it.
  learns_gaps_ = folding_ == Folding::none || has_gap_for_outside(labels_);
}

std::string LabelColumn::label_for(std::string_view form, std::string_view value) const {
  return is_lemma() ? lemma_rule(form, value, folding_) : std::string(value);
}

std::vector<std::string> LabelColumn::learn(const SentenceReader& reader, const Context& context) {
  const Sentence::Columns named = *reader.from_words({}, 0).columns;
  const bool is_named = std::ranges::find(named, name_) != named.end();
  LabelSet::Counts counts;
  SchemeSurvey survey;
  SchemeSurvey with_gaps;  // The same survey with missing values counted as labels.
  int64_t gaps = 0;
  if (is_named || is_attribute(named, name_)) {
    reader.for_each_training_sentence([&](const Sentence& sentence) {
      for (size_t word = 0; const std::optional<std::string_view>& value : sentence.labels(name_)) {
        if (value) ++counts[label_for(sentence.get(word, "form"), *value)];
        survey.add(is_lemma() ? std::nullopt : value);
        with_gaps.add(value.value_or(kNoValue));
        if (!value) ++gaps;
        ++word;
      }
      survey.end_sentence();
      with_gaps.end_sentence();
    });
  }
  const std::string none(kNoValue);
  if (survey.gaps_are_outside()) counts[none] = gaps;
  survey_ = survey.gaps_are_outside() ? with_gaps : survey;
  // Where O is written out, a word without the attribute is not annotated.
  const bool is_absent = !is_named && counts.size() == counts.count(none);
  if (!is_named && (is_absent || counts.contains("O"))) counts.erase(none);
  if (context.has_saved_weights()) return LabelSet::by_frequency(counts);

  if (is_absent) {
    throw InputError("{}: the training files have no column '{}', only {}. {}", context.path(),
                     name_, fmt::join(named, ", "), suggest(to_lower(name_), named));
  }
  const auto warn = [&](std::string_view finding) {
    log::warn("{}: the column '{}' {}", context.path(), name_, finding);
  };
  if (counts.empty()) warn("is not annotated in the training files, and will be left as it is");
  if (counts.size() == 1) warn("has one value throughout the training files");
  return counts.empty() ? std::vector<std::string>(1) : LabelSet::by_frequency(counts);
}

// Fine-tuning follows the scheme of the new files.
SpanScheme LabelColumn::settle_scheme(Context& context) const {
  const std::string suffix = "." + name_ + ".scheme";
  std::optional<SpanScheme> surveyed = survey_.scheme();
  const SpanScheme kept = parse_scheme(context.keep_with_model(
      suffix, [&] { return scheme_text(surveyed.value_or(SpanScheme::free)); }));
  // One-word spans reveal no scheme. If they violate the kept one, as a lone B can, assume BIO.
  if (!surveyed && !survey_.obeys(kept)) surveyed = SpanScheme::bio;
  if (surveyed) context.keep_file(context.path() + suffix, scheme_text(*surveyed));
  return surveyed.value_or(kept);
}

void LabelColumn::add_gold(const Sentence& sentence, bool is_training, Tokens& gold) const {
  for (size_t word = 0; const std::optional<std::string_view>& given : sentence.labels(name_)) {
    const std::string_view value = given.value_or(kNoValue);
    const std::string label = label_for(sentence.get(word++, "form"), value);
    if (!given && !learns_gaps_) {
      gold.push_back(kUnknownLabel);
    } else {
      gold.push_back(is_training && value != kNoValue ? labels_.id_to_learn(label)
                                                      : labels_.id(label));
    }
  }
}

bool LabelColumn::has_label_for(std::string_view form, std::string_view value) const {
  return labels_.id(label_for(form, value)) != kUnknownLabel;
}

std::optional<std::string> LabelColumn::value_of(Token label, std::string_view form) const {
  if (labels_[label].empty()) return std::nullopt;
  return is_lemma() ? apply_lemma_rule(labels_[label], form, folding_) : labels_[label];
}

void check_label_column(const char* argument, const std::string& column, Problems& problems) {
  if (column == "id" || column == "form" || column == "head") {
    problems.error(argument, fmt::format("a tagger cannot predict the column '{}'", column));
  } else if (column.empty() || column.find_first_of("/=| \t\n") != std::string::npos) {
    problems.error(argument, fmt::format("'{}' is no name for a column", column));
  }
}

}  // namespace xtrain
