#include "xtrain/annotators/lemmatizer.h"

#include <algorithm>
#include "xtrain/base/strings.h"
#include "xtrain/nn/op_support.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

// A longer word, such as an address, is its own lemma.
constexpr size_t kLongestEditedWord = 64;

std::u32string editable_form(const Sentence& sentence, size_t word) {
  const std::u32string form = to_characters(to_composed(sentence.get(word, "form")));
  return form.size() <= kLongestEditedWord ? form : U"";
}

// The lexicon's lemmas for the word, of those analyses that share most with its predicted tags.
std::vector<std::string> listed_lemmas(const Lexicon& lexicon, const Sentence& sentence,
                                       size_t word) {
  std::vector<std::string_view> tags;
  for (const std::string_view column : {"upos", "xpos", "feats"}) {
    if (!sentence.has_column(column)) continue;
    for (const std::string_view tag : split(sentence.get(word, column), '|')) tags.push_back(tag);
  }
  std::vector<std::string> lemmas;
  int64_t most = 0;
  for (const auto& [lemma, own] : lexicon.analyses(sentence.get(word, "form"))) {
    const int64_t shared = std::ranges::count_if(
        own, [&](const std::string& tag) { return std::ranges::count(tags, tag) > 0; });
    if (lemma.empty() || shared < most) continue;
    if (std::exchange(most, shared) < shared) lemmas.clear();
    lemmas.push_back(lemma);
  }
  return lemmas;
}

}  // namespace

Lemmatizer::Lemmatizer(const Args& args, Context& context)
    : Head(args.inputs, context),
      bonus_(args.known_lemma_bonus),
      lexicon_(context.build(args.lexicon)),
      dictionary_(reader(), context),
      context_(Scope(parameters(), "context"), input_dim(), args.hidden_dim / 2),
      editor_(parameters(), context,
              {args.hidden_dim, args.hidden_dim / 2, args.inputs.dropout / 2}, {args.init, context},
              [&] {
                std::vector<CharacterEditor::Rewrite> examples;
                for (const auto& [form, lemma] : dictionary_.pairs())
                  examples.emplace_back(to_characters(form), to_characters(lemma));
                return examples;
              }) {
  if (dictionary_.empty()) {
    throw InputError("{} has nothing to learn: its reader's train_files have no lemmas",
                     context.path());
  }
  expect_not_to_read({"lemma"}, context);
  parameters().allocate(context.random());
}

Tensor Lemmatizer::contexts(SentenceBatch& batch, std::span<const int32_t> words) const {
  return context_(ops::gather_rows(batch.without_roots(input(batch)), words)).tanh();
}

// The editor is for words that the dictionary lacks, which are like its rare ones. So it is shown a
// common word only now and then.
Tensor Lemmatizer::log_likelihoods(SentenceBatch& batch) const {
  constexpr double kShownPerEpoch = 2;
  const Random random = batch.pass().draw();
  // The editor always has a word, so that it takes the same random draws in every batch.
  std::vector<CharacterEditor::Rewrite> rewrites{{U"_", U"_"}};
  std::vector<uint64_t> keys{0};
  std::vector<int32_t> words{0};
  int32_t row = 0;
  for (const Sentence& sentence : batch.sentences()) {
    for (size_t word = 0; const std::optional<std::string_view>& lemma : sentence.labels("lemma")) {
      const uint32_t key = batch.words().row_keys()[row];
      const auto count = static_cast<double>(dictionary_.count(sentence, word));
      std::u32string form = editable_form(sentence, word++);
      if (lemma && !form.empty() &&
          (!batch.pass().is_training() || random.fork(key).uniform() * count < kShownPerEpoch)) {
        rewrites.emplace_back(std::move(form), to_characters(to_composed(*lemma)));
        keys.push_back(key);
        words.push_back(row);
      }
      ++row;
    }
  }
  const Tensor log_probs =
      editor_.log_probs(rewrites, keys, contexts(batch, words), batch.pass()).slice(0, 1);
  return ops::sum_by_sentence(
      log_probs.new_zeros({row}).index_add(
          0, ops::index_tensor(std::span(words).subspan(1), log_probs), log_probs),
      batch.words());
}

std::string Lemmatizer::choose(const Sentence& sentence, size_t word,
                               std::span<const CharacterEditor::Proposal> proposals) const {
  const std::vector<std::string> listed =
      lexicon_ ? listed_lemmas(*lexicon_, sentence, word) : std::vector<std::string>();
  const std::string_view form = sentence.get(word, "form");
  std::string best = !listed.empty() ? listed[0] : is_blank(form) ? "_" : to_composed(form);
  std::optional<double> best_score;
  for (const auto& [text, log_prob] : proposals) {
    const std::string lemma = to_composed(text);
    const bool is_listed = listed.empty() || std::ranges::count(listed, lemma) > 0;
    if (!is_listed || lemma.empty() || strip_spaces(lemma).size() < lemma.size()) continue;
    const int support = std::max(dictionary_.support_for(lemma, sentence, word),
                                 lexicon_ && lexicon_->has_lemma(lemma) ? 1 : 0);
    if (const double score = log_prob + (bonus_ * support); score > best_score) {
      best = lemma;
      best_score = score;
    }
  }
  return best;
}

void Lemmatizer::annotate(SentenceBatch& batch) const {
  const auto write = [](Sentence& sentence, size_t word, std::string_view lemma) {
    sentence.set(word, "lemma", accented_like(sentence.get(word, "form"), lemma));
  };
  std::vector<std::pair<Sentence*, size_t>> unknown;
  std::vector<std::u32string> forms;
  std::vector<int32_t> words;
  int32_t row = -1;
  batch.for_each_word([&](Sentence& sentence, size_t word) {
    ++row;
    if (batch.is_given(sentence, word, "lemma")) return;
    if (const std::string* lemma = dictionary_.find(sentence, word))
      return write(sentence, word, *lemma);
    std::u32string form = editable_form(sentence, word);
    if (form.empty()) return write(sentence, word, choose(sentence, word, {}));
    unknown.emplace_back(&sentence, word);
    forms.push_back(std::move(form));
    words.push_back(row);
  });
  if (unknown.empty()) return;
  const auto proposals = editor_.propose(forms, contexts(batch, words));
  for (size_t i = 0; const auto& [sentence, word] : unknown)
    write(*sentence, word, choose(*sentence, word, proposals[i++]));
}

}  // namespace xtrain
