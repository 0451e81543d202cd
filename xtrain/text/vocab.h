#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "xtrain/config/component.h"
#include "xtrain/text/label_set.h"
#include "xtrain/text/token.h"

namespace xtrain {

// Words and their ids: <s> is 0, </s> is 1, and <unk> follows the words unless `i2w` places it.
// The words that fine-tuning adds come after all of these.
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
      "Vocab", "A list of words. It is kept with the model, and fine-tuning adds to it.",
      arg("i2w", &Args::i2w, "The words in id order, beginning with `<s>` and `</s>`."),
      arg("vocab_file", &Args::vocab_file, "One word a line, without counts or special tokens.")
          .for_new_model(),
      arg("sentencepiece_vocab", &Args::sentencepiece_vocab,
          "The file is sentencepiece's .vocab: scores and special tokens are skipped.")
          .for_new_model());

  Vocab(const Args& args, Context& context);
  enum class Matching : uint8_t {
    bytes,
    // Any canonically equivalent spelling finds a word, and failing that the other apostrophe.
    equivalents,
  };
  // `words` begins with <s> and </s>.
  explicit Vocab(std::vector<std::string> words, Matching matching = Matching::equivalents);

  // How a component that has a vocabulary of its own must match words.
  static Matching matching_of(Context& context);

  // Appends the words that are kept with the component, and then any of `find_new` that it lacks.
  void grow(Context& context, const std::function<std::vector<std::string>()>& find_new);

  Token size() const { return static_cast<Token>(words_.size()); }
  Token unknown() const { return unknown_; }
  const std::string& word(Token id) const { return words_.at(id); }
  // <s> and </s> written in a text are unknown words, so that they cannot end a sentence.
  Token id(std::string_view word) const;
  // Whether it can write the word, in some equivalent spelling.
  bool holds(std::string_view word) const;
  const std::vector<std::string>& words() const { return words_; }
  Matching matching() const { return matching_; }
  std::string fingerprint() const;

 private:
  void index(Token id);

  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  std::vector<std::string> words_;
  std::unordered_map<std::string, Token, Hash, std::equal_to<>> ids_;
  std::unordered_map<std::string, Token> by_straight_apostrophes_;
  Matching matching_;
  Token unknown_;
};

// Chooses the words of a text to add to a vocabulary of `size`, the most frequent first. If all
// missing words are too rare for a vocabulary of that size, it is taken to have been truncated on
// purpose, and gains only single characters.
std::vector<std::string> words_to_gain(const LabelSet::Counts& counts, size_t size,
                                       const std::function<bool(const std::string&)>& is_known);

}  // namespace xtrain
