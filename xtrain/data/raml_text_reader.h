#pragma once

#include <cmath>

#include "xtrain/data/vocab_readers.h"

namespace xtrain {

// Replaces about n words by random ones, n being drawn with weight exp(−tau · n).
class WordReplacement final : public TokenAugmenter {
 public:
  WordReplacement(const Tokenizer& words, double tau) : words_(words), tau_(tau) {}

  Tokens vary(TokenSpan ids, Random random) const override {
    const auto length = static_cast<double>(ids.size());
    double total = 0;
    for (size_t n = 0; n < ids.size(); ++n) total += weight(n);
    size_t changes = 0;
    for (double left = random.uniform() * total;
         changes + 1 < ids.size() && (left -= weight(changes)) >= 0;) {
      ++changes;
    }
    Tokens varied(ids.begin(), ids.end());
    for (Token& id : std::span(varied).first(varied.size() - 1)) {
      if (random.uniform() * length >= static_cast<double>(changes)) continue;
      id = kEndToken + 1 + static_cast<Token>(random.below(words_.vocab_size() - kEndToken - 1));
    }
    return varied;
  }

 private:
  double weight(size_t changes) const { return std::exp(-tau_ * static_cast<double>(changes)); }

  const Tokenizer& words_;
  double tau_;
};

class RamlTextReader final : public PlainTextReader {
 public:
  struct Args {
    double tau = 1;
    Child<Vocab> vocab{};
    std::vector<Child<OutputProcessor>> output_proc{};
  };
  static constexpr auto spec = component<Reader>(
      "RamlTextReader",
      "Splits text at white space, and in each epoch of training replaces some words by random "
      "ones: RAML on the target, SwitchOut (Wang et al., 2018) on both sides.",
      kHasWordVocab,
      arg("tau", &Args::tau, "About n words are replaced, n being drawn with weight exp(−tau · n).")
          .at_least(0),
      arg("vocab", &Args::vocab, "The words. Without it, tokens are ids from 2 up."),
      arg("output_proc", &Args::output_proc, "Applied to output, in order."));

  RamlTextReader(const Args& args, Context& context)
      : PlainTextReader({.vocab = args.vocab, .output_proc = args.output_proc}, context) {
    own_parts().token_augmenter = std::make_shared<WordReplacement>(*this, args.tau);
  }
};

}  // namespace xtrain
