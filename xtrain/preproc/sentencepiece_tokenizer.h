#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <utility>

#include "xtrain/preproc/rewrite.h"
#include "xtrain/text/subwords.h"
#include "xtrain/text/taught_spellings.h"

namespace xtrain {

// Stands for the two files of a sentencepiece model, both of which the experiment makes.
struct ModelPrefix {
  Path path;

  Path model_file() const { return with_suffix(path, ".model"); }
  Path vocab_file() const { return with_suffix(path, ".vocab"); }
};

template <>
struct Codec<ModelPrefix> {
  static ValueType type() { return {ValueType::Kind::file}; }
  static ModelPrefix read(const Node& node, Loader& loader);
  static Node write(const ModelPrefix& prefix) { return Node::scalar(prefix.path.string()); }
};

enum class PieceFormat : uint8_t { piece, id };

constexpr auto names_of(PieceFormat /*unused*/) { return std::array{"piece", "id"}; }

class SentencepieceTokenizer final : public LineTokenizer {
 public:
  struct Args {
    std::vector<InputFile> train_files{};
    int vocab_size = 0;
    bool overwrite = false;
    ModelPrefix model_prefix{"sentpiece"};
    PieceFormat output_format = PieceFormat::piece;
    SubwordType model_type = SubwordType::bpe;
    bool hard_vocab_limit = true;
    std::optional<std::string> encode_extra_options{};
    std::optional<std::string> decode_extra_options{};

    void check(Problems& problems) const;
  };

  static constexpr auto spec = component<LineTokenizer>(
      "SentencepieceTokenizer",
      "Splits text into subwords, which it learns if it has no model yet.",
      arg("train_files", &Args::train_files, "The text to learn from.").required(),
      arg("vocab_size", &Args::vocab_size, "How many pieces, with the three special ones.")
          .required()
          .at_least(4),
      arg("overwrite", &Args::overwrite, "Learn the model again even if it exists."),
      arg("model_prefix", &Args::model_prefix,
          "The model's files are this with `.model` and `.vocab` added."),
      arg("output_format", &Args::output_format, "Whether to write pieces or their numbers."),
      arg("model_type", &Args::model_type, "How pieces are found."),
      arg("hard_vocab_limit", &Args::hard_vocab_limit,
          "Refuse text that yields fewer than `vocab_size` pieces, unless they are characters."),
      arg("encode_extra_options", &Args::encode_extra_options, "Has no effect, as in xnmt."),
      arg("decode_extra_options", &Args::decode_extra_options, "Has no effect, as in xnmt."));

  explicit SentencepieceTokenizer(Args args) : args_(std::move(args)) {}

  void prepare() override;
  std::string rewrite(std::string_view line) const override;

 private:
  void learn(std::span<const Path> files) const;

  Args args_;
  std::optional<SubwordModel> model_;
  TaughtSpellings spellings_;
};

}  // namespace xtrain
