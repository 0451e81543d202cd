// Gathers a tokenizer's files, and refuses those that xtrain would misread. A saved model keeps its
// files, and so does not pass through here again.

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <span>

#include "xtrain/pretrained/hub/added_tokens.h"
#include "xtrain/pretrained/hub/family.h"
#include "xtrain/pretrained/hub/tokenizer.h"
#include "xtrain/pretrained/hub/tokenizer_scheme.h"
#include "xtrain/text/unicode.h"

namespace xtrain::hub {
namespace {

constexpr const char* kTokenizerConfig = "tokenizer_config.json";

struct NamedClass {
  std::string name;
  std::string file;
};

std::optional<NamedClass> named_class(const TokenizerFiles& files, const Repository& repository) {
  if (const auto name = files.setting<std::string>("tokenizer_class"))
    return NamedClass{*name, kTokenizerConfig};
  const std::optional<Path> config = repository.find("config.json");
  if (!config) return std::nullopt;
  const auto name = files.blaming("config.json", [&] {
    return json_option<std::string>(parse_json_object(read_file(*config)), "tokenizer_class");
  });
  return name ? std::optional(NamedClass{*name, "config.json"}) : std::nullopt;
}

// A saved model finds its scheme in tokenizer_config.json, so a class that is named elsewhere and
// makes a difference is noted there.
void note_class(Files& files, const NamedClass& named, const std::vector<std::string>& usable) {
  const auto others = std::span(usable).subspan(1);
  if (named.file == kTokenizerConfig || std::ranges::count(others, scheme_name_of(named.name)) == 0)
    return;
  Json config =
      files.contains(kTokenizerConfig) ? parse_json_object(files[kTokenizerConfig]) : Json();
  config["tokenizer_class"] = named.name;
  files[kTokenizerConfig] = config.dump();
}

// Other classes say the language in other places, as mBART-25 does.
void refuse_other_language_codes(const TokenizerFiles& files, const TokenizerScheme& scheme,
                                 const std::optional<NamedClass>& named) {
  if (named ? scheme_name_of(named->name) != scheme.name : scheme.must_be_named) {
    throw InputError(
        "{}: the tokenizer_class is {}, but xtrain runs this type of model only with {}Tokenizer",
        files.describe(named ? named->file : kTokenizerConfig), named ? named->name : "not given",
        scheme.name);
  }
  if (files.setting<bool>("legacy_behaviour").value_or(false))
    throw InputError("{}: 'legacy_behaviour': true is not supported",
                     files.describe(kTokenizerConfig));
}

// Refuses tokenizer classes that read the same files but find words in other ways, such as with
// MeCab.
void refuse_other_classes(const TokenizerFiles& files, const NamedClass& named) {
  const std::string name = scheme_name_of(named.name);
  constexpr std::array kAliases{"PreTrained", "DistilBert", "Electra", "MT5"};
  if (files.has("tokenizer.json") || find_scheme(name) != nullptr ||
      std::ranges::count(kAliases, name) > 0)
    return;
  throw InputError("{}: the tokenizer_class {} is not supported without a tokenizer.json",
                   files.describe(named.file), named.name);
}

// The template of special tokens around a text, in which "$A" stands for the text.
using Frame = std::vector<std::string>;

Frame framed_by(const Json& step, Frame inside) {
  const auto type = step.at("type").get<std::string>();
  if (type == "ByteLevel") return inside;
  if (type == "Sequence") {
    for (const Json& part : step.at("processors")) inside = framed_by(part, std::move(inside));
    return inside;
  }
  if (type == "BertProcessing" || type == "RobertaProcessing") {
    inside.insert(inside.begin(), step.at("cls").at(0).get<std::string>());
    inside.push_back(step.at("sep").at(0).get<std::string>());
    return inside;
  }
  if (type != "TemplateProcessing") throw Malformed("the post_processor {} is not supported", type);
  Frame frame;
  for (const Json& piece : step.at("single")) {
    const bool is_text = piece.contains("Sequence");
    const Frame more = is_text ? inside
                               : step.at("special_tokens")
                                     .at(piece.at("SpecialToken").at("id").get<std::string>())
                                     .at("tokens")
                                     .get<Frame>();
    frame.insert(frame.end(), more.begin(), more.end());
    if (frame.size() > 16) throw Malformed("the post_processor adds too many tokens");
  }
  return frame;
}

void refuse_other_frames(const TokenizerFiles& files,
                         const TokenizerScheme::SpecialTokens& defaults,
                         std::string_view model_type) {
  if (!files.has("tokenizer.json")) return;
  const bool has_opening = !defaults.opening.empty();
  Frame usual{
      "$A", named_token(files, has_opening ? "sep_token" : "eos_token", defaults.closing).content};
  if (has_opening) {
    usual.insert(usual.begin(), named_token(files, "cls_token", defaults.opening).content);
  }
  files.with_json("tokenizer.json", [&](const Json& tokenizer) {
    const Json& step = json_member(tokenizer, "post_processor");
    const Frame found = step.is_null() ? usual : framed_by(step, {"$A"});
    if (found == usual) return;
    throw Malformed("the post_processor frames a text as '{}', but xtrain runs {} only with '{}'",
                    fmt::join(found, " "), model_type, fmt::join(usual, " "));
  });
}

// An uncased vocabulary has capitals only in special tokens, such as [UNK].
bool keeps_case(std::string_view vocabulary) {
  return std::ranges::any_of(lines_of_text(vocabulary), [](std::string_view piece) {
    return !piece.starts_with('[') && !piece.starts_with('<') && to_lower(piece) != piece;
  });
}

}  // namespace

Files fetch_tokenizer_files(const Repository& repository, std::string_view model_type) {
  const std::string& source = repository.source();
  Files files;
  const auto fetch = [&](const std::string& name) {
    const std::optional<Path> path = repository.find(name);
    if (path) files[name] = read_file(*path);
    return path.has_value();
  };
  const bool has_config = fetch(kTokenizerConfig);
  const std::optional<NamedClass> named = named_class({files, source}, repository);
  if (named) note_class(files, *named, family_of(model_type, source).tokenizers);
  const TokenizerFiles reader(files, source);
  const TokenizerScheme& scheme = scheme_for(reader, model_type, source);
  if (scheme.languages) refuse_other_language_codes(reader, scheme, named);
  if (!scheme.reads_tokenizer_json || !fetch("tokenizer.json")) {
    for (const std::string& name : scheme.files) files[name] = read_file(repository.require(name));
  }
  // A newer tokenizer_config.json makes special_tokens_map.json and added_tokens.json unnecessary.
  const auto is_complete = [](const Json& config) {
    return config.contains("added_tokens_decoder");
  };
  if (!has_config || !reader.with_json(kTokenizerConfig, is_complete)) {
    fetch("special_tokens_map.json");
    if (!files.contains("tokenizer.json")) fetch("added_tokens.json");
  }
  // Offline, tokenizer_config.json may be missing. Infer the casing, or a cased model would get
  // lower case.
  if (files.contains("vocab.txt") && repository.is_out_of_reach(kTokenizerConfig) &&
      reader.with_bytes("vocab.txt", keeps_case)) {
    files[kTokenizerConfig] = R"({"do_lower_case": false})";
  }
  if (named) refuse_other_classes(reader, *named);
  // With language codes, Python makes the frame anew, whatever the file says.
  if (!scheme.languages) refuse_other_frames(reader, scheme.special, model_type);
  return files;
}

}  // namespace xtrain::hub
