#pragma once

#include <optional>
#include <string>
#include "xtrain/data/sentence_reader.h"
#include "xtrain/formats/span_labels.h"
#include "xtrain/text/folding.h"
#include "xtrain/text/label_set.h"

namespace xtrain {

// The labels that a tagger has for one column, and what they stand for: a value, or for a lemma an
// edit of the form.
class LabelColumn {
 public:
  // A model that brings labels of its own has them first, and learns others only if it is trained.
  LabelColumn(std::string name, const SentenceReader& reader, Folding folding, Context& context,
              const std::vector<std::string>& own_labels = {});

  const std::string& name() const { return name_; }
  bool is_lemma() const { return name_ == "lemma"; }
  const LabelSet& labels() const { return labels_; }
  // A column that the first training files did not annotate begins with an empty placeholder label,
  // which is never learnt or written. Fine-tuning may add real ones.
  bool has_stand_in() const { return labels_[0].empty(); }
  bool is_empty() const { return labels_.size() == 1 && has_stand_in(); }
  SpanScheme scheme() const { return scheme_; }
  void ignore_scheme() { scheme_ = SpanScheme::free; }

  // Appends the label of each word, or kUnknownLabel where there is nothing to learn.
  void add_gold(const Sentence& sentence, bool is_training, Tokens& gold) const;
  bool has_label_for(std::string_view form, std::string_view value) const;
  // The value that a label stands for. Nothing if it is a lemma edit that does not fit the form.
  std::optional<std::string> value_of(Token label, std::string_view form) const;

 private:
  std::string label_for(std::string_view form, std::string_view value) const;
  std::vector<std::string> learn(const SentenceReader& reader, const Context& context);
  SpanScheme settle_scheme(Context& context) const;

  std::string name_;
  Folding folding_;
  SchemeSurvey survey_;  // The span schemes seen in the training files, if they were read.
  LabelSet labels_{std::vector<std::string>()};
  SpanScheme scheme_ = SpanScheme::free;
  bool learns_gaps_ = false;  // Whether "_" is a label wherever it stands.
};

// Reports a name that cannot be that of a column for a tagger to fill.
void check_label_column(const char* argument, const std::string& column, Problems& problems);

}  // namespace xtrain
