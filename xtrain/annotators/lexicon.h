#pragma once

#include <unordered_map>
#include <unordered_set>
#include "xtrain/config/component.h"
#include "xtrain/config/context.h"

namespace xtrain {

class Lexicon final : public Component {
 public:
  static constexpr std::string_view kind = "lexicon";

  struct Args {
    InputFile filename{};
  };
  static constexpr auto spec = component<Lexicon>(
      "Lexicon",
      "Words with their lemmas and tags, from a dictionary or a morphological analyser. It is kept "
      "with the model.",
      arg("filename", &Args::filename,
          "A table with a row for each analysis: the form, then any lemma, then any tags. Name the "
          "columns if their order differs, as in `words.tsv#2,1,3`.")
          .required()
          .for_new_model());

  struct Analysis {
    std::string lemma;  // Empty if none is given.
    std::vector<std::string> tags;
  };

  Lexicon(const Args& args, Context& context);

  // Those of the form as it is typed, or else in lower case.
  std::span<const Analysis> analyses(std::string_view form) const;
  bool has_lemma(const std::string& lemma) const { return lemmas_.contains(lemma); }
  std::vector<std::string> forms() const;

 private:
  std::unordered_map<std::string, std::vector<Analysis>> by_form_;
  std::unordered_set<std::string> lemmas_;
};

}  // namespace xtrain
