#include "xtrain/pretrained/hub/sentencepiece_parts.h"

#include <algorithm>

#include "xtrain/pretrained/hub/added_tokens.h"
#include "xtrain/text/subwords.h"

namespace xtrain::hub {
namespace {

std::vector<std::string> pieces_after_the_model(const TokenizerFiles& files,
                                                const TokenizerScheme& scheme) {
  std::vector<std::string> pieces;
  if (scheme.numbering.has_sentinels) {
    size_t count = files.setting<size_t>("extra_ids").value_or(100);
    files.blaming("tokenizer_config.json", [&] {
      if (count > 100'000) throw Malformed("'extra_ids': {} is not supported", count);
    });
    while (count-- > 0) pieces.push_back(fmt::format("<extra_id_{}>", count));
  }
  if (scheme.languages) {
    pieces = scheme.languages->fixed_codes;
    if (pieces.empty()) pieces = unnumbered_special_tokens(files);
  }
  if (!scheme.special.mask.empty()) pieces.push_back(scheme.special.mask);
  return pieces;
}

}  // namespace

NumberedModel read_numbered_model(const TokenizerFiles& files, const TokenizerScheme& scheme) {
  const std::vector<std::string> last = pieces_after_the_model(files, scheme);
  const std::string& name = scheme.files.at(0);
  return files.with_bytes(name, [&](const std::string& bytes) {
    CharacterMap map = CharacterMap::from_sentencepiece_model(bytes);
    const SubwordModel model(bytes, files.describe(name));
    const std::vector<std::string>& first = scheme.numbering.first;
    ScoredPieces vocabulary{.unknown = model.unknown()};
    if (!first.empty())
      vocabulary.unknown =
          static_cast<Token>(std::ranges::find(first, scheme.special.unknown) - first.begin());
    for (const std::string& piece : first) vocabulary.add(piece, 0);
    for (Token id = scheme.numbering.skipped; id < model.size(); ++id)
      vocabulary.add(model.piece(id), model.score(id));
    for (const std::string& piece : last) vocabulary.add(piece, 0);
    return NumberedModel{std::move(vocabulary), std::move(map), model.is_unigram()};
  });
}

CharacterMap sentencepiece_normalizer(const Json& tokenizer) {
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
    throw Malformed("this kind of vocabulary is supported only with the pre_tokenizer Metaspace");
  }
  const Json& step = *steps.back();
  expect_usual(step, "replacement", "▁");
  expect_usual(step, "add_prefix_space", true);
  expect_usual(step, "split", true);
  if (json_member(step, "prepend_scheme") != "first")
    expect_usual(step, "prepend_scheme", "always");
}

}  // namespace xtrain::hub
