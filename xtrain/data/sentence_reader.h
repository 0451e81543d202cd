#pragma once

#include <functional>
#include "xtrain/config/component.h"
#include "xtrain/data/reader.h"
#include "xtrain/formats/sentence.h"

namespace xtrain {

struct AnnotatedFiles {
  std::vector<InputFile> train_files{};
};

constexpr std::tuple kAnnotatedFileRows{
    arg("train_files", &AnnotatedFiles::train_files,
        "What the model's parts learn their words and labels from.")
        .or_ref("train.src_file")
        .required()
        .for_new_model()};

// Reads files that hold both words and their annotation. It has no ids: a batch carries each
// sentence's record, and each part of a model looks up what it needs in labels of its own.
class SentenceReader : public Reader, public TrainingFileUser {
 public:
  static constexpr std::string_view kind = "reader of annotated sentences";
  static constexpr Trait family_trait = kReadsAnnotatedFiles;

  // Parses a record that is to be annotated. Both parse functions throw a RecordError for a bad
  // one.
  virtual Sentence parse_input(std::string_view record) const = 0;
  virtual Sentence parse_gold(std::string_view record) const = 0;
  // Whether the coming lines may be in this format, as opposed to plain text.
  virtual bool recognises(LineSource& source) const = 0;
  // How well a record fits the format, where plain text might pass for it.
  enum class Fit : uint8_t {
    labelled,   // It is in the format.
    bare,       // It has a word on each line, and nothing else.
    doubtful,   // Its labels are unknown to the model, but look like labels.
    ambiguous,  // Each line ends in the same word, which may stand in for the labels.
    text,       // What would be its labels are ordinary words.
  };
  // Whether the model could write `value` in this column beside the word `form`.
  using LabelTest =
      std::function<bool(std::string_view column, std::string_view form, std::string_view value)>;
  virtual Fit fit(std::string_view /*record*/, const LabelTest& /*is_known*/) const {
    return Fit::labelled;
  }
  virtual Sentence from_words(std::span<const std::string_view> words, int64_t id) const = 0;

  void fine_tune_on(Context& context) final;
  // Visits the sentences of `train_files`, or in fine-tuning those of the new training files.
  // Throws an InputError if the files hold no word.
  void for_each_training_sentence(const std::function<void(const Sentence&)>& use) const;

  size_t count_tokens(std::string_view record) const override {
    return parse_gold(record).size() + 1;
  }

 protected:
  explicit SentenceReader(AnnotatedFiles files);

 private:
  // This reader has no ids, so the Tokenizer methods are stubs.
  Token vocab_size() const final { return 0; }
  Tokens encode(std::string_view /*record*/) const final { return {}; }
  std::string spell(TokenSpan /*ids*/) const final { return ""; }
  std::string decode(TokenSpan /*ids*/) const final { return ""; }
  bool is_unknown(Token /*id*/) const final { return true; }

  AnnotatedFiles files_;
  // The reader that parses each file in fine-tuning. A part that was loaded alone brings a copy of
  // its reader, whose format need not be that of the new files.
  std::vector<const SentenceReader*> parsers_;
};

}  // namespace xtrain
