#pragma once

#include "xtrain/annotators/character_editor.h"
#include "xtrain/annotators/character_embedding.h"
#include "xtrain/annotators/multiword_lexicon.h"

namespace xtrain {

// Splits multiword tokens into their words. One that training showed is looked up, and a network
// rewrites any other character by character.
class TokenSplitter {
 public:
  // Both `lexicon` and `known` must outlive it. With a hashed embedding, or if training showed no
  // multiword token, it has no network.
  TokenSplitter(const MultiwordLexicon& lexicon, const CharacterEmbedding& known,
                const CharacterEditor::Shape& shape, const Initializers& init,
                ParameterGroup& group, Context& context);

  bool learns() const { return editor_.has_value(); }
  // [passages]: the log-probability of the words of their multiword tokens. `rows` are those of
  // their characters.
  Tensor log_probs(std::span<const PassageReader::RunningText> passages, const Packing& rows,
                   Pass& pass) const;

  using Splits = std::map<std::string_view, std::vector<std::string>>;
  // Fills in the words of each token. One that cannot be split stays whole.
  void split(Splits& tokens) const;

 private:
  MultiwordLexicon::Words choose(const std::u32string& key,
                                 std::span<const CharacterEditor::Proposal> proposals) const;

  const MultiwordLexicon& lexicon_;
  const CharacterEmbedding& known_;
  std::optional<CharacterEditor> editor_;
};

}  // namespace xtrain
