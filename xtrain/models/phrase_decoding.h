#pragma once

#include <array>

#include "xtrain/lexicon/phrase_table.h"
#include "xtrain/search/decoding.h"
#include "xtrain/search/token_words.h"

namespace xtrain {

// Predicts the next token from a PhraseTable alone, by translating every word of the source once,
// roughly from left to right. A hypothesis does not say which phrases it was made of, so each keeps
// its few likeliest derivations. After a token that no phrase explains, they carry on as if it had
// been put in, or had replaced the next word.
class PhraseDecoding final : public Decoding {
 public:
  // `word_continuations` are those of the model's target reader.
  PhraseDecoding(const PhraseTable& table, const InferenceModel& model,
                 TokenSpan word_continuations, const PackedIds& sources);

  // On the host. The scores are logarithms, and nowhere minus infinity.
  Tensor step(TokenSpan tokens) override;
  void reorder(std::span<const int32_t> parents) override;
  std::vector<float> attention(int32_t row) const override;

 private:
  // What precedes a phrase decides whether it has a space before it, and a capital.
  enum Setting : uint8_t { kAfterSpace, kJoined, kFirst, kSettings };

  struct Phrase {
    std::array<Tokens, kSettings> tokens;
    int length;
    float probability;
    bool joins_next;
  };

  struct Word {
    std::vector<Phrase> phrases;
    float omission = 0;       // The probability that it has no translation.
    bool is_barrier = false;  // Words are not reordered across punctuation.
  };

  struct Source {
    std::vector<Word> words;
    std::vector<int> word_of_token;
  };

  struct Derivation {
    // Whether these words are all still to be translated.
    bool is_open(int begin, int length) const;
    void cover(int begin, int length);
    bool same_state(const Derivation& other) const;

    float weight = 1;
    int first_open = 0;
    uint32_t covered = 0;  // Bit i stands for the word first_open + i.
    int last_begin = 0;    // The words of the last phrase.
    int last_end = 0;
    TokenSpan pending{};  // The rest of that phrase.
    Setting setting = kFirst;
  };

  struct Move {
    Token token;
    Derivation after;
  };

  struct Row {
    int32_t source;
    std::vector<Derivation> derivations{Derivation()};
    std::vector<Move> moves{};
  };

  static Source source_of(const PhraseTable& table, const InferenceModel& model, TokenSpan ids);
  static void add_phrases(const Source& source, const Derivation& from, int begin, float share,
                          std::vector<Move>& moves);
  static void add_moves(const Source& source, Derivation from, std::vector<Move>& moves);
  std::vector<Derivation> after(const Row& row, Token token) const;

  Token vocab_size_;
  TokenSpan word_continuations_;
  std::vector<Source> sources_;
  std::vector<std::shared_ptr<const Row>> rows_;
};

}  // namespace xtrain
