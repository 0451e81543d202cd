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

// Reads files that hold both words and their annotation. Its ids only count the words: a model
// finds each sentence among the batch's texts, and looks up what it needs.
class SentenceReader : public Reader, public TrainingFileUser {
 public:
  static constexpr std::string_view kind = "reader of annotated sentences";
  static constexpr Trait family_trait = kReadsAnnotatedFiles;

  // A record that is to be annotated. Like the next, it throws a RecordError.
  virtual Sentence parse_input(std::string_view record) const = 0;
  virtual Sentence parse_gold(std::string_view record) const = 0;
  // Whether the coming lines may be in this format, as opposed to plain text.
  virtual bool recognises(LineSource& source) const = 0;
  // How well a record fits the format, where plain text might pass for it.
  enum class Fit : uint8_t {
    labelled,  // It is in the format.
    bare,      // It has a word on each line, and nothing else.
    doubtful,  // What would be its labels are not the model's, but look like labels.
    text,      // They are words.
  };
  // Whether the model could write `value` in this column beside the word `form`.
  using LabelTest =
      std::function<bool(std::string_view column, std::string_view form, std::string_view value)>;
  virtual Fit fit(std::string_view /*record*/, const LabelTest& /*is_known*/) const {
    return Fit::labelled;
  }
  virtual Sentence from_words(std::span<const std::string_view> words, int64_t id) const = 0;

  void fine_tune_on(Context& context) final;
  // Those of `train_files`, or in fine-tuning those that it is now trained on. Throws an InputError
  // if the files hold no word.
  void for_each_training_sentence(const std::function<void(const Sentence&)>& use) const;

  bool read_record(LineSource& source, Record& record) const override {
    return read_block(source, record);
  }
  std::string_view record_name() const override { return "sentence"; }
  bool keeps_text() const final { return true; }
  Tokens encode(std::string_view record) const override {
    return ids_for(parse_gold(record).size());
  }
  Token vocab_size() const final { return kAnyWord + 1; }
  std::string spell(TokenSpan ids) const final;
  std::string decode(TokenSpan ids) const final { return spell(ids); }
  bool is_unknown(Token id) const final { return id == kAnyWord; }

 protected:
  explicit SentenceReader(AnnotatedFiles files) : files_(std::move(files)) {}

  static Tokens ids_for(size_t count);

 private:
  static constexpr Token kAnyWord = kEndToken + 1;

  AnnotatedFiles files_;
  // What parses each file in fine-tuning. A part that was loaded alone brings a copy of its reader,
  // whose format need not be that of the new files.
  std::vector<const SentenceReader*> parsers_;
};

}  // namespace xtrain
