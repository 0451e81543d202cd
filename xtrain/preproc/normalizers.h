#pragma once

#include "xtrain/preproc/rewrite.h"
#include "xtrain/text/unicode.h"

namespace xtrain {

class NormalizerLower final : public Normalizer {
 public:
  struct Args {};

  static constexpr auto spec = component<Normalizer>("NormalizerLower", "Puts text in lower case.");

  std::string rewrite(std::string_view line) const override { return to_lower(line); }
};

class NormalizerRemovePunct final : public Normalizer {
 public:
  struct Args {
    bool remove_inside_word = false;
    std::string allowed_chars{};
  };

  static constexpr auto spec = component<Normalizer>(
      "NormalizerRemovePunct", "Removes Unicode punctuation from the edges of words.",
      arg("remove_inside_word", &Args::remove_inside_word, "Remove it everywhere."),
      arg("allowed_chars", &Args::allowed_chars, "Punctuation that stays."));

  explicit NormalizerRemovePunct(const Args& args)
      : everywhere_(args.remove_inside_word), allowed_(to_characters(args.allowed_chars)) {}

  std::string rewrite(std::string_view line) const override;

 private:
  bool everywhere_;
  std::u32string allowed_;
};

}  // namespace xtrain
