// The most probable pieces of each word (Kudo, 2018), as T5 and XLM-R use them.

#include <algorithm>

#include "xtrain/base/strings.h"
#include "xtrain/pretrained/hub/character_map.h"
#include "xtrain/pretrained/hub/splitter.h"
#include "xtrain/text/subwords.h"

namespace xtrain::hub {
namespace {

struct ScoredPieces {
  void add(std::string piece, double score) {
    pieces.push_back(std::move(piece));
    scores.push_back(score);
  }

  std::vector<std::string> pieces;
  std::vector<double> scores;
  Token unknown = 0;
};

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

// Text is split at white space whatever the file says, as in transformers. Steps that only strip
// or join spaces then change nothing.
CharacterMap unigram_normalizer(const Json& tokenizer) {
  std::optional<CharacterMap> map;
  for (const Json* step : steps_of(tokenizer, "normalizer", {"Precompiled", "Replace", "Strip"})) {
    if (step->at("type") == "Precompiled") {
      if (map) throw Malformed("a second normalizer Precompiled is not supported");
      map = CharacterMap::from_base64(
          json_option<std::string>(*step, "precompiled_charsmap").value_or(""));
    } else if (step->at("type") == "Replace") {
      const Json& content = step->at("content");
      if (json_member(step->at("pattern"), "Regex") != " {2,}" ||
          (content != " " && content != "▁")) {
        throw Malformed("the normalizer Replace is supported only for runs of spaces");
      }
    }
  }
  return map ? std::move(*map) : CharacterMap();
}

void expect_metaspace(const Json& tokenizer) {
  const auto steps = steps_of(tokenizer, "pre_tokenizer", {"WhitespaceSplit", "Metaspace"});
  if (steps.empty() || steps.back()->at("type") != "Metaspace") {
    throw Malformed("Unigram is supported only with the pre_tokenizer Metaspace");
  }
  const Json& step = *steps.back();
  expect_usual(step, "replacement", "▁");
  expect_usual(step, "add_prefix_space", true);
  expect_usual(step, "split", true);
  if (json_member(step, "prepend_scheme") != "first")
    expect_usual(step, "prepend_scheme", "always");
}

std::unique_ptr<Unigram> unigram_from(const Json& tokenizer) {
  expect_metaspace(tokenizer);
  const Json& model = tokenizer.at("model");
  expect_usual(model, "byte_fallback", false);
  ScoredPieces vocabulary{.unknown = token_id_from(model.at("unk_id"))};
  for (const Json& entry : model.at("vocab")) {
    vocabulary.add(entry.at(0).get<std::string>(), entry.at(1).get<double>());
  }
  return std::make_unique<Unigram>(std::move(vocabulary), unigram_normalizer(tokenizer));
}

ScoredPieces t5_pieces(const SubwordModel& model, size_t extra_ids) {
  ScoredPieces vocabulary{.unknown = model.unknown()};
  for (Token id = 0; id < model.size(); ++id) vocabulary.add(model.piece(id), model.score(id));
  while (extra_ids-- > 0) vocabulary.add(fmt::format("<extra_id_{}>", extra_ids), 0);
  return vocabulary;
}

// fairseq put four tokens of its own in place of sentencepiece's three.
ScoredPieces fairseq_pieces(const SubwordModel& model) {
  ScoredPieces vocabulary{.unknown = 3};
  for (const char* piece : {"<s>", "<pad>", "</s>", "<unk>"}) vocabulary.add(piece, 0);
  for (Token id = 3; id < model.size(); ++id) vocabulary.add(model.piece(id), model.score(id));
  vocabulary.add("<mask>", 0);
  return vocabulary;
}

}  // namespace

std::unique_ptr<Splitter> read_unigram(const TokenizerFiles& files, std::string_view model_type) {
  const bool is_t5 = model_type == "t5";
  const size_t extra_ids = files.setting<size_t>("extra_ids").value_or(100);
  files.blaming("tokenizer_config.json", [&] {
    if (extra_ids > 100'000) throw Malformed("'extra_ids': {} is not supported", extra_ids);
    if (!is_t5 && !files.setting<bool>("add_prefix_space").value_or(true)) {
      throw Malformed("'add_prefix_space': false is not supported");
    }
  });
  if (files.has("tokenizer.json")) return files.with_json("tokenizer.json", unigram_from);

  const std::string name = is_t5 ? "spiece.model" : "sentencepiece.bpe.model";
  return files.with_bytes(name, [&](const std::string& bytes) {
    CharacterMap map = CharacterMap::from_sentencepiece_model(bytes);
    const SubwordModel model(bytes, files.describe(name));
    if (!model.is_unigram()) throw Malformed("only unigram models are supported");
    return std::make_unique<Unigram>(is_t5 ? t5_pieces(model, extra_ids) : fairseq_pieces(model),
                                     std::move(map));
  });
}

}  // namespace xtrain::hub
