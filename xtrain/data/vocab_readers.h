#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "xtrain/data/id_reader.h"
#include "xtrain/data/kept_subwords.h"
#include "xtrain/data/output_processors.h"
#include "xtrain/data/reader.h"
#include "xtrain/text/vocab.h"

// The readers whose ids come from a Vocab.
namespace xtrain {

class PlainTextReader : public Reader {
 public:
  struct Args {
    Child<Vocab> vocab{};
    std::optional<int> vocab_size{};
    bool read_sent_len = false;
    std::vector<Child<OutputProcessor>> output_proc{};

    bool reads_words() const { return !read_sent_len; }
    void check(Problems& problems) const;
  };

  static constexpr auto spec = component<Reader>(
      "PlainTextReader", "Splits text at white space.", trait_if(kHasWordVocab, &Args::reads_words),
      arg("vocab", &Args::vocab, "The words. Without it, tokens are ids from 2 up."),
      arg("vocab_size", &Args::vocab_size,
          "Without `vocab`: one more than the highest id. By default, as many as the model has.")
          .at_least(3),
      arg("read_sent_len", &Args::read_sent_len, "Read a line's number of tokens, as a label."),
      arg("output_proc", &Args::output_proc, "Applied to output, in order."));

  PlainTextReader(const Args& args, Context& context);

  Token vocab_size() const override { return labels_ ? labels_->vocab_size() : size_; }
  void fit_to(Token size, std::string_view path) override;
  bool reads_labels() const override { return labels_.has_value(); }
  Tokens encode(std::string_view line) const override;
  std::string spell(TokenSpan ids) const override;
  std::string decode(TokenSpan ids) const override {
    return process_output(processors_, spell(ids));
  }
  bool is_unknown(Token id) const override { return vocab_ && id == vocab_->unknown(); }
  std::string fingerprint() const override;

 private:
  Token parse_id(std::string_view word) const;

  std::shared_ptr<Vocab> vocab_;
  Token size_;
  std::optional<IDReader> labels_;
  OutputProcessors processors_;
};

class SentencePieceTextReader final : public Reader {
 public:
  struct Args {
    InputFile model_file{};
    bool sample_train = false;
    int l = -1;
    double alpha = 0.1;
    Child<Vocab> vocab{};
    std::vector<Child<OutputProcessor>> output_proc{Child<OutputProcessor>{"join-piece"}};
  };

  static constexpr auto spec = component<Reader>(
      "SentencePieceTextReader", "Segments raw text with an existing sentencepiece model.",
      arg("model_file", &Args::model_file,
          "The model. A copy is kept with the trained model, and gains the characters of the "
          "training files that it would lose.")
          .required()
          .for_new_model(),
      arg("sample_train", &Args::sample_train, "Draw new training segmentations each epoch."),
      arg("l", &Args::l, "Unigram: draw from the l best segmentations; negative for all."),
      arg("alpha", &Args::alpha,
          "Unigram: lower is more varied. BPE: the chance of skipping a merge.")
          .at_least(0),
      arg("vocab", &Args::vocab, "Gives the pieces their ids. By default, all the model's pieces."),
      arg("output_proc", &Args::output_proc, "Applied to output, in order."));

  SentencePieceTextReader(const Args& args, Context& context);

  Token vocab_size() const override { return vocab_.size(); }
  Tokens encode(std::string_view line) const override;
  std::string spell(TokenSpan ids) const override;
  std::string decode(TokenSpan ids) const override {
    return subwords_.spellings().apply(process_output(processors_, spell(ids)));
  }
  std::string as_source(std::string record) const override {
    return subwords_.with_familiar_spaces(std::move(record));
  }
  bool is_unknown(Token id) const override { return id == vocab_.unknown(); }
  std::string fingerprint() const override {
    return subwords_.model().fingerprint() + vocab_.fingerprint();
  }

 private:
  KeptSubwords subwords_;
  Vocab vocab_;
  OutputProcessors processors_;
};

}  // namespace xtrain
