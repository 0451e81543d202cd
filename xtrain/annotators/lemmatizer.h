#pragma once

#include "xtrain/annotators/character_editor.h"
#include "xtrain/annotators/head.h"
#include "xtrain/annotators/lemma_dictionary.h"
#include "xtrain/annotators/lexicon.h"

namespace xtrain {

class Lemmatizer final : public Head {
 public:
  struct Args {
    HeadInputs inputs{};
    int hidden_dim = 128;
    Child<Lexicon> lexicon{};
    double known_lemma_bonus = 2;
    InitArgs init{};
  };
  static constexpr auto spec = component<Model>(
      "Lemmatizer",
      "Looks up a word with the part of speech that an earlier step gave it, and edits any other "
      "character by character. So it gives lemmas by rules that no one word of training showed.",
      include(&Args::inputs, kHeadInputRows),
      arg("hidden_dim", &Args::hidden_dim, "The width of a character's state.").at_least(2),
      arg("lexicon", &Args::lexicon, "Gives the lemmas of words that training lacks."),
      arg("known_lemma_bonus", &Args::known_lemma_bonus,
          "Added to a lemma's log-probability if it is known, again if with this part of speech, "
          "and again if for this form.")
          .at_least(0),
      include(&Args::init, kInitRows));

  Lemmatizer(const Args& args, Context& context);

  Tensor log_likelihoods(SentenceBatch& batch) const override;
  void annotate(SentenceBatch& batch) const override;
  bool keeps_given() const override { return true; }
  std::optional<ColumnNames> predicted_columns() const override { return ColumnNames{"lemma"}; }
  bool knows_label(std::string_view column, std::string_view form,
                   std::string_view value) const override {
    return column == "lemma" &&
           dictionary_.pairs().contains({std::string(form), std::string(value)});
  }

 private:
  // [words, dim]: what the editor is told of each word's sentence.
  Tensor contexts(SentenceBatch& batch, std::span<const int32_t> words) const;
  std::string choose(const Sentence& sentence, size_t word,
                     std::span<const CharacterEditor::Proposal> proposals) const;

  double bonus_;
  std::shared_ptr<Lexicon> lexicon_;
  LemmaDictionary dictionary_;
  nn::Linear context_;
  CharacterEditor editor_;
};

}  // namespace xtrain
