// The most probable pieces of each word (Kudo, 2018), as T5, XLM-R and mBART use them.

#include <algorithm>

#include "xtrain/base/strings.h"
#include "xtrain/pretrained/hub/sentencepiece_parts.h"
#include "xtrain/pretrained/hub/splitter.h"
#include "xtrain/text/subwords.h"

namespace xtrain::hub {
namespace {

class Unigram final : public Splitter {
 public:
  Unigram(ScoredPieces vocabulary, CharacterMap map)
      : Splitter(PieceTable(std::move(vocabulary.pieces))),
        scores_(std::move(vocabulary.scores)),
        unknown_(vocabulary.unknown),
        unknown_score_(std::ranges::min(scores_) - 10),
        map_(std::move(map)) {
    if (unknown_ >= pieces().size()) throw Malformed("unk_id {} is no piece's id", unknown_);
  }

  std::string normalize(std::string_view text) const override { return map_.apply(text); }

  // Text is split at white space whatever the file says, as in transformers.
  void split(std::string_view text, Tokens& ids) const override {
    for (take_while(text, is_white_space); !text.empty(); take_while(text, is_white_space)) {
      if (text.starts_with(kWordStart)) text.remove_prefix(kWordStart.size());
      std::string word(kWordStart);
      word += take_while(text, [](char32_t c) { return !is_white_space(c) && c != U'▁'; });
      split_word(word, ids);
    }
  }

  std::string text_of(std::string_view piece) const override {
    return replace_all(piece, kWordStart, " ");
  }

 private:
  // The last piece of the best segmentation up to a position.
  struct Arrival {
    double score = 0;
    size_t from = 0;
    Token id = -1;
  };

  void split_word(std::string_view word, Tokens& ids) const {
    std::vector<size_t> edges{0};  // The characters' byte offsets.
    for (std::string_view rest = word; !rest.empty(); edges.push_back(word.size() - rest.size())) {
      take_character(rest);
    }
    std::vector<Arrival> best(edges.size());
    for (size_t from = 0; from + 1 < edges.size(); ++from) {
      for (size_t to = from + 1; to < edges.size(); ++to) {
        const std::string_view piece = word.substr(edges[from], edges[to] - edges[from]);
        const std::optional<Token> id = pieces().find(piece);
        if (id || to == from + 1) {
          const double score = best[from].score + (id ? scores_[*id] : unknown_score_);
          if (best[to].id < 0 || score > best[to].score) {
            best[to] = {score, from, id.value_or(unknown_)};
          }
        }
        if (piece.size() >= pieces().longest()) break;
      }
    }
    const auto before = std::ssize(ids);
    for (size_t at = best.size() - 1; at > 0; at = best[at].from) {
      const bool fused = best[at].id == unknown_ && best[best[at].from].id == unknown_;
      if (!fused) ids.push_back(best[at].id);
    }
    std::reverse(ids.begin() + before, ids.end());
  }

  std::vector<double> scores_;
  Token unknown_;
  double unknown_score_;
  CharacterMap map_;
};

std::unique_ptr<Unigram> unigram_from(const Json& tokenizer) {
  expect_metaspace(tokenizer);
  const Json& model = tokenizer.at("model");
  expect_usual(model, "byte_fallback", false);
  ScoredPieces vocabulary{.unknown = token_id_from(model.at("unk_id"))};
  for (const Json& entry : model.at("vocab")) {
    vocabulary.add(entry.at(0).get<std::string>(), entry.at(1).get<double>());
  }
  return std::make_unique<Unigram>(std::move(vocabulary), sentencepiece_normalizer(tokenizer));
}

}  // namespace

std::unique_ptr<Splitter> read_unigram(const TokenizerFiles& files, const TokenizerScheme& scheme,
                                       Side /*side*/) {
  files.blaming("tokenizer_config.json", [&] {
    if (!scheme.numbering.has_sentinels &&
        !files.setting<bool>("add_prefix_space").value_or(true)) {
      throw Malformed("'add_prefix_space': false is not supported");
    }
  });
  if (files.has("tokenizer.json")) return files.with_json("tokenizer.json", unigram_from);
  NumberedModel model = read_numbered_model(files, scheme);
  if (!model.is_unigram) throw Malformed("only unigram models are supported");
  return std::make_unique<Unigram>(std::move(model.vocabulary), std::move(model.map));
}

}  // namespace xtrain::hub
