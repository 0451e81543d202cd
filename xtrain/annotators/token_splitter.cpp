#include "xtrain/annotators/token_splitter.h"

#include <algorithm>
#include "xtrain/base/strings.h"
#include "xtrain/nn/op_support.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

constexpr size_t kLongestSplitToken = 64;

// What the editor is to make of a token: its words with tabs between them.
std::u32string joined_words(const MultiwordLexicon::Words& words) {
  std::u32string text;
  for (const std::u32string& word : words) text.append(text.empty() ? U"" : U"\t").append(word);
  return text;
}

}  // namespace

TokenSplitter::TokenSplitter(const MultiwordLexicon& lexicon, const CharacterEmbedding& known,
                             const CharacterEditor::Shape& shape, const Initializers& init,
                             ParameterGroup& group, Context& context)
    : lexicon_(lexicon), known_(known) {
  // Fine-tuning on the first multiword tokens cannot add a network to the saved weights.
  const auto name_method = [&](const std::string& stored) {
    const bool has_examples = !known.is_hashed() && !lexicon.entries().empty();
    return has_examples && !context.has_saved_weights() ? "character edits\n" : stored;
  };
  if (context.keep_unless_empty(".splitter", name_method).empty()) return;
  editor_.emplace(group, context, shape, init, [&] {
    std::vector<CharacterEditor::Rewrite> examples;
    for (const auto& [token, words] : lexicon.entries())
      examples.emplace_back(token, joined_words(words));
    return examples;
  });
}

// The editor is for new tokens, which are like the rare ones. So it is shown a common token only
// now and then.
Tensor TokenSplitter::log_probs(std::span<const PassageReader::RunningText> passages,
                                const Packing& rows, Pass& pass) const {
  constexpr double kShownPerEpoch = 2;
  const Random random = pass.draw();
  // The editor always has a token, so that it takes the same random draws in every batch.
  std::vector<CharacterEditor::Rewrite> rewrites{{U"_", U"_"}};
  std::vector<uint64_t> keys{0};
  std::vector<int32_t> owners;
  for (int32_t i = 0; i < std::ssize(passages); ++i) {
    for (const auto& [sentence, token, last_character] : passages[i].tokens) {
      if (token.word_count == 1) continue;
      const uint32_t key = rows.row_keys()[rows.offset(i) + last_character];
      std::u32string source = lexicon_.key_of(token.form);
      const auto count = static_cast<double>(known_.counts_of(source).as_multiword);
      if (source.size() > kLongestSplitToken ||
          (pass.is_training() && random.fork(key).uniform() * count >= kShownPerEpoch))
        continue;
      MultiwordLexicon::Words words;
      for (size_t word = 0; word < token.word_count; ++word)
        words.push_back(lexicon_.key_of(sentence->get(token.first_word + word, "form")));
      rewrites.emplace_back(std::move(source), joined_words(words));
      keys.push_back(key);
      owners.push_back(i);
    }
  }
  const Tensor each = editor_.value().log_probs(rewrites, keys, {}, pass).slice(0, 1);
  return each.new_zeros({rows.sentences()}).index_add(0, ops::index_tensor(owners, each), each);
}

// A split gains from words that are known, most of all as parts of tokens, and from agreeing with
// the tokens that begin or end so.
MultiwordLexicon::Words TokenSplitter::choose(
    const std::u32string& key, std::span<const CharacterEditor::Proposal> proposals) const {
  constexpr double kNewPartCost = 2;
  constexpr double kUnknownWordCost = 3;
  constexpr double kAnalogyBonus = 1.5;
  constexpr double kSameLettersScore = -3;
  struct Choice {
    MultiwordLexicon::Words words;
    double score;
  };
  const MultiwordLexicon::Words by_analogy = lexicon_.divide(key);
  Choice best{{}, -std::numeric_limits<double>::infinity()};
  if (lexicon_.has_but_for_points(key)) best = {by_analogy, kSameLettersScore};
  for (const auto& [text, log_prob] : proposals) {
    Choice own{{}, log_prob};
    for (const std::string_view part : xtrain::split(text, '\t')) {
      const std::u32string& word =
          own.words.emplace_back(to_characters(to_composed(strip_spaces(part))));
      if (!lexicon_.has_word(word)) own.score -= kNewPartCost;
      if (known_.counts_of(word).as_word == 0) own.score -= kUnknownWordCost;
    }
    if (own.words == by_analogy) own.score += kAnalogyBonus;
    if (own.words.size() > 1 && std::ranges::count(own.words, U"") == 0 && own.score > best.score)
      best = std::move(own);
  }
  return best.words;
}

void TokenSplitter::split(Splits& tokens) const {
  std::vector<Splits::value_type*> unknown;
  std::vector<std::u32string> keys;
  for (Splits::value_type& token : tokens) {
    std::u32string key = lexicon_.key_of(token.first);
    if (!editor_ || lexicon_.has(key) || key.size() > kLongestSplitToken ||
        key.find(' ') != std::u32string::npos) {
      token.second = lexicon_.words_of(token.first);
    } else {
      unknown.push_back(&token);
      keys.push_back(std::move(key));
    }
  }
  if (!editor_) return;
  for (size_t i = 0; const auto& proposals : editor_->propose(keys, {})) {
    unknown[i]->second = lexicon_.as_typed(unknown[i]->first, choose(keys[i], proposals));
    ++i;
  }
}

}  // namespace xtrain
