#pragma once

#include <optional>
#include <string>
#include <vector>

#include "xtrain/data/kept_subwords.h"
#include "xtrain/data/reader.h"

namespace xtrain {

class SubwordReader final : public Reader {
 public:
  struct Args {
    std::vector<InputFile> train_files{};
    int vocab_size = 8000;
    SubwordType model_type = SubwordType::bpe;
    double character_coverage = 1;
    bool byte_fallback = false;
    bool normalize = true;
    std::vector<std::string> symbols{};
    int max_train_lines = 1'000'000;
    bool sample_train = false;
    double alpha = 0.1;
    int l = -1;

    void check(Problems& problems) const;
  };

  static constexpr auto spec = component<Reader>(
      "SubwordReader",
      "Reads and writes raw text. It learns a sentencepiece model once and keeps it with the "
      "model.",
      arg("train_files", &Args::train_files, "Text to learn the vocabulary from.")
          .for_new_model()
          .required(),
      arg("vocab_size", &Args::vocab_size,
          "How many tokens. A small corpus gives fewer, and no character is left out for it.")
          .for_new_model()
          .at_least(4)
          .at_most(10'000'000),
      arg("model_type", &Args::model_type, "The kind of token.").for_new_model(),
      arg("character_coverage", &Args::character_coverage,
          "The share of characters to cover; the rarest others become `<unk>`.")
          .for_new_model()
          .at_least(0.98)
          .at_most(1),
      arg("byte_fallback", &Args::byte_fallback, "Spell unknown characters in bytes.")
          .for_new_model(),
      arg("normalize", &Args::normalize,
          "Read a character that the vocabulary lacks in a plainer form: ² as 2, ’ as '.")
          .for_new_model(),
      arg("symbols", &Args::symbols, "Strings that are always one token, such as language tags.")
          .for_new_model(),
      arg("max_train_lines", &Args::max_train_lines, "Learn from a sample of this many lines.")
          .for_new_model()
          .at_least(1),
      arg("sample_train", &Args::sample_train, "Draw new training segmentations each epoch."),
      arg("alpha", &Args::alpha,
          "Unigram: lower is more varied. BPE: the chance of skipping a merge.")
          .at_least(0),
      arg("l", &Args::l, "Unigram: draw from the l best segmentations; negative for all."));

  SubwordReader(const Args& args, Context& context);

  Token vocab_size() const override { return model().size(); }
  Tokens encode(std::string_view line) const override;
  std::string spell(TokenSpan ids) const override;
  std::string decode(TokenSpan ids) const override;
  std::string as_source(std::string record) const override {
    return subwords_.with_familiar_spaces(std::move(record));
  }
  bool is_unknown(Token id) const override { return id == model().unknown(); }
  std::string fingerprint() const override { return model().fingerprint(); }
  const SubwordModel& model() const { return subwords_.model(); }

 private:
  KeptSubwords subwords_;
};

}  // namespace xtrain
