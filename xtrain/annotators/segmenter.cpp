#include "xtrain/annotators/segmenter.h"

#include <c10/core/GradMode.h>
#include <algorithm>
#include "xtrain/annotators/sentence_encoder.h"
#include "xtrain/base/signals.h"
#include "xtrain/nn/device.h"
#include "xtrain/nn/op_support.h"
#include "xtrain/text/boundaries.h"
#include "xtrain/text/label_set.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

// The label of a character: no boundary, or a token's end with flags for multiword and sentence
// end.
constexpr Token kNoEnd = 0;
constexpr Token kEndKinds = 5;
constexpr Token end_kind(bool multiword, bool sentence) {
  return 1 + (multiword ? 1 : 0) + (sentence ? 2 : 0);
}
constexpr bool ends_multiword(Token kind) { return kind != kNoEnd && kind % 2 == 0; }
constexpr bool ends_sentence(Token kind) { return kind >= end_kind(false, true); }

std::vector<std::string> learn_multiword_tokens(const SentenceReader& reader, Folding folding) {
  LabelSet::Counts counts;
  reader.for_each_training_sentence([&](const Sentence& sentence) {
    for (const SurfaceToken& token : surface_tokens(sentence)) {
      std::vector<std::string> words;
      for (size_t i = 0; i < token.word_count; ++i)
        words.emplace_back(sentence.get(token.first_word + i, "form"));
      if (words.size() > 1) ++counts[MultiwordLexicon::entry(token.form, words, folding)];
    }
  });
  return LabelSet::by_frequency(counts);
}

std::string learn_spacing(const SentenceReader& reader) {
  bool inside = false;
  reader.for_each_training_sentence([&](const Sentence& sentence) {
    for (const SurfaceToken& token : surface_tokens(sentence))
      inside |= split_words(token.form).size() > 1;
  });
  return inside ? "inside tokens\n" : "between tokens\n";
}

}  // namespace

// A paragraph, evenly spaced: as it was typed, and as the model reads it.
class Segmenter::Text {
 public:
  Text(std::string_view paragraph, Folding folding) {
    for (const std::string_view word : split_words(paragraph)) {
      if (!typed_.empty()) add(" ", folding);
      for (const std::string_view grapheme : graphemes_of(word)) add(grapheme, folding);
    }
  }

  const std::u32string& characters() const { return characters_; }
  bool ends_grapheme(size_t at) const { return offsets_[at + 1] != offsets_[at]; }
  // The original text of the characters [begin, end), which are whole graphemes.
  std::string_view typed(size_t begin, size_t end) const {
    return std::string_view(typed_).substr(offsets_[begin], offsets_[end] - offsets_[begin]);
  }

 private:
  void add(std::string_view grapheme, Folding folding) {
    if (folding == Folding::none) {  // A model of revision 1 may cut after any character.
      for (const char32_t character : to_characters(grapheme)) {
        characters_ += character;
        append_utf8(typed_, character);
        offsets_.push_back(typed_.size());
      }
      return;
    }
    characters_ += to_characters(folded(grapheme, folding));
    offsets_.resize(characters_.size(), typed_.size());
    offsets_.push_back(typed_.append(grapheme).size());
  }

  std::string typed_;
  std::u32string characters_;
  std::vector<size_t> offsets_{0};  // In `typed_`, of each character's grapheme, and of the end.
};

struct Segmenter::FoundToken {
  std::string_view form;
  Token end;
  bool space_after;
};

Segmenter::Segmenter(const Args& args, Context& context)
    : Annotator(args.annotator, context),
      passages_(reader(), args.passage_lines, folding()),
      multiword_tokens_(LabelSet(context, "multiword_tokens",
                                 [&] { return learn_multiword_tokens(reader(), folding()); })
                            .labels(),
                        folding()),
      lexicon_(context.build(args.lexicon)),
      tokens_hold_spaces_(
          context.keep_with_model(".spaces", [&] { return learn_spacing(reader()); })
              .starts_with("inside")),
      transducer_(context.build(args.transducer)),
      embedding_(
          {args.emb_dim, args.buckets, args.dropout, multiword_tokens_.points(), lexicon_.get()},
          passages_, parameters(), context),
      splitter_(multiword_tokens_, embedding_, {args.splitter_dim, 0, args.dropout},
                {args.init, context}, parameters(), context) {
  const int64_t width = output_width(*transducer_, args.emb_dim, context);
  weight_ = parameters().declare("ends.weight", {kEndKinds, width}, Init::glorot(width, kEndKinds));
  bias_ = parameters().declare("ends.bias", {kEndKinds}, {});
  parameters().allocate(context.random());
}

Tensor Segmenter::encode(std::span<const Passage> passages, const Packing& rows, Pass& pass) const {
  return transducer_->transduce({embedding_(passages, rows, pass), rows}, pass).values;
}

Tensor Segmenter::score_passages(std::span<const std::vector<Sentence>> passages,
                                 std::span<const uint64_t> ids, Pass& pass) const {
  std::vector<PassageReader::RunningText> texts;
  std::vector<Passage> inputs;
  PackedIds gold;
  for (const std::vector<Sentence>& sentences : passages) {
    const PassageReader::RunningText& text = texts.emplace_back(passages_.text_of(sentences));
    inputs.emplace_back(text.characters, std::string(treebank_of(sentences.at(0))));
    if (pass.is_training()) inputs.back().own_tokens = embedding_.tokens_in(sentences, passages_);
    Tokens ends(text.characters.size(), kNoEnd);
    for (const auto& [sentence, token, last_character] : text.tokens) {
      ends[last_character] =
          end_kind(token.word_count > 1, token.first_word + token.word_count == sentence->size());
    }
    gold.add(ends);
  }
  const Packing rows(gold.offsets, ids);
  const Tensor of_ends = ops::sum_by_sentence(
      ops::target_log_probs(encode(inputs, rows, pass), weight_, bias_, gold.ids), rows);
  return splitter_.learns() ? of_ends.add(splitter_.log_probs(texts, rows, pass)) : of_ends;
}

Tensor Segmenter::log_probabilities(const Batch& batch, Pass& pass) const {
  std::vector<std::vector<Sentence>> passages;
  for (const std::string& text : batch.trg.records)
    passages.push_back(passages_.parse_passage(text));
  return score_passages(passages, batch.sentence_ids, pass);
}

Tensor Segmenter::log_likelihoods(SentenceBatch& batch) const {
  std::vector<std::vector<Sentence>> passages;
  for (const Sentence& sentence : batch.sentences()) passages.push_back({sentence});
  return score_passages(passages, {}, batch.pass());
}

// A long text is read in overlapping windows, and only the middle of each is used.
std::vector<Tokens> Segmenter::find_ends(std::span<const Text> texts,
                                         std::string_view treebank) const {
  constexpr size_t kMiddle = 600;
  constexpr size_t kMargin = 100;
  // On the CPU, each thread's share of a batch should stay in its cache.
  const int64_t batch_characters = compute_device().is_cpu() ? 4096 * free_threads() : 32768;
  std::vector<std::pair<size_t, size_t>> windows;  // The text, and where the middle begins.
  std::vector<Tokens> ends(texts.size());
  for (size_t i = 0; i < texts.size(); ++i) {
    for (size_t at = 0; at < texts[i].characters().size(); at += kMiddle)
      windows.emplace_back(i, at);
  }
  for (size_t first = 0; first < windows.size();) {
    stop_if_requested();
    std::vector<Passage> pieces;
    std::vector<int64_t> offsets{0};
    while (first + pieces.size() < windows.size() && offsets.back() < batch_characters) {
      const auto [i, at] = windows[first + pieces.size()];
      const size_t before = std::min(at, kMargin);
      pieces.emplace_back(texts[i].characters().substr(at - before, before + kMiddle + kMargin),
                          std::string(treebank));
      offsets.push_back(offsets.back() + std::ssize(pieces.back().characters));
    }
    Pass pass = Pass::evaluation();
    const Tensor scores =
        to_host(ops::linear(encode(pieces, Packing(offsets), pass), weight_, bias_));
    for (size_t piece = 0; piece < pieces.size(); ++piece) {
      const auto [i, begin] = windows[first++];
      const std::u32string& text = texts[i].characters();
      int64_t row = offsets[piece] + static_cast<int64_t>(std::min(begin, kMargin));
      for (size_t at = begin; at < std::min(text.size(), begin + kMiddle); ++at) {
        const float* own = ops::read_rows(scores)[row++];
        const bool must_end =
            at + 1 == text.size() || (text[at + 1] == ' ' && !tokens_hold_spaces_);
        const float* best = std::max_element(own + (must_end ? 1 : 0), own + kEndKinds);
        ends[i].push_back(text[at] == ' ' ? kNoEnd : static_cast<Token>(best - own));
      }
    }
  }
  return ends;
}

// Cuts a text at the predicted boundaries. A boundary inside a grapheme moves to the grapheme's
// end.
std::vector<Segmenter::FoundToken> Segmenter::cut(const Text& text, TokenSpan ends) {
  const std::u32string& characters = text.characters();
  Token pending = kNoEnd;
  std::vector<FoundToken> tokens;
  for (size_t begin = 0, at = 0; at < characters.size(); ++at) {
    if (ends[at] != kNoEnd) pending = ends[at];
    if (pending == kNoEnd || !text.ends_grapheme(at)) continue;
    const bool space_after = at + 1 == characters.size() || characters[at + 1] == ' ';
    tokens.emplace_back(text.typed(begin, at + 1), std::exchange(pending, kNoEnd), space_after);
    begin = at + (space_after ? 2 : 1);
  }
  return tokens;
}

std::vector<std::vector<Sentence>> Segmenter::segment(std::span<const std::string> paragraphs,
                                                      std::string_view treebank) const {
  const c10::NoGradGuard no_grad;
  std::vector<Text> texts;
  for (const std::string& paragraph : paragraphs) texts.emplace_back(paragraph, folding());
  std::vector<std::vector<FoundToken>> tokens;
  TokenSplitter::Splits splits;
  for (const Tokens& ends : find_ends(texts, treebank)) {
    for (const FoundToken& token : tokens.emplace_back(cut(texts[tokens.size()], ends))) {
      if (ends_multiword(token.end)) splits[token.form];
    }
  }
  splitter_.split(splits);
  std::vector<std::vector<Sentence>> found(texts.size());
  for (size_t i = 0; i < texts.size(); ++i) {
    for (bool is_open = false; const auto& [form, end, space_after] : tokens[i]) {
      if (!std::exchange(is_open, !ends_sentence(end))) found[i].push_back(empty_conll_sentence());
      add_token(found[i].back(), form,
                ends_multiword(end) ? splits[form] : std::span<std::string>(), space_after);
    }
  }
  return found;
}

}  // namespace xtrain
