#pragma once

#include "xtrain/preproc/rewrite.h"

namespace xtrain {

class CharacterTokenizer final : public LineTokenizer {
 public:
  struct Args {};

  static constexpr auto spec = component<LineTokenizer>(
      "CharacterTokenizer",
      "Makes a token of each character, with its marks and joiners. A space becomes `__`.");

  std::string rewrite(std::string_view line) const override;
};

class UnicodeTokenizer final : public LineTokenizer {
 public:
  struct Args {
    bool use_merge_symbol = true;
    std::string merge_symbol = "↹";
    bool reverse = false;

    void check(Problems& problems) const;
  };

  static constexpr auto spec = component<LineTokenizer>(
      "UnicodeTokenizer", "Splits off every character that is not a letter, a mark or a number.",
      arg("use_merge_symbol", &Args::use_merge_symbol,
          "Mark the added spaces, so that they can be removed again."),
      arg("merge_symbol", &Args::merge_symbol, "The mark. It should not occur in the text."),
      arg("reverse", &Args::reverse, "Undo the splitting instead."));

  explicit UnicodeTokenizer(const Args& args)
      : symbol_(args.use_merge_symbol ? args.merge_symbol : ""), reverse_(args.reverse) {}

  std::string rewrite(std::string_view line) const override {
    return reverse_ ? merge(line) : separate(line);
  }

 private:
  std::string separate(std::string_view line) const;
  std::string merge(std::string_view line) const;

  std::string symbol_;
  bool reverse_;
};

}  // namespace xtrain
