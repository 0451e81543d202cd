#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "xtrain/config/component.h"
#include "xtrain/text/token.h"

namespace xtrain {

// Words and their ids: <s> is 0, </s> is 1, and <unk> is last unless `i2w` places it.
class Vocab final : public Component {
 public:
  static constexpr std::string_view kind = "vocabulary";

  struct Args {
    std::vector<std::string> i2w{};
    std::optional<InputFile> vocab_file{};
    bool sentencepiece_vocab = false;

    void check(Problems& problems) const;
  };

  static constexpr auto spec = component<Vocab>(
      "Vocab", "A fixed list of words. It is kept with the model.",
      arg("i2w", &Args::i2w, "The words in id order, beginning with `<s>` and `</s>`."),
      arg("vocab_file", &Args::vocab_file, "One word a line, without counts or special tokens.")
          .for_new_model(),
      arg("sentencepiece_vocab", &Args::sentencepiece_vocab,
          "The file is sentencepiece's .vocab: scores and special tokens are skipped.")
          .for_new_model());

  Vocab(const Args& args, Context& context);
  // `words` begins with <s> and </s>.
  explicit Vocab(std::vector<std::string> words);

  Token size() const { return static_cast<Token>(words_.size()); }
  Token unknown() const { return unknown_; }
  const std::string& word(Token id) const { return words_.at(id); }
  // <s> and </s> written in a text are unknown words, so that they cannot end a sentence.
  Token id(std::string_view word) const;
  std::string fingerprint() const;

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  std::vector<std::string> words_;
  std::unordered_map<std::string, Token, Hash, std::equal_to<>> ids_;
  Token unknown_;
};

}  // namespace xtrain
