// Gathers a tokenizer's files, and refuses those that xtrain would misread. A saved model keeps its
// files, and so does not pass through here again.

#include <fmt/ranges.h>

#include <algorithm>

#include "xtrain/pretrained/hub/added_tokens.h"
#include "xtrain/pretrained/hub/tokenizer.h"
#include "xtrain/pretrained/hub/tokenizer_defaults.h"
#include "xtrain/text/unicode.h"

namespace xtrain::hub {
namespace {

constexpr const char* kTokenizerConfig = "tokenizer_config.json";

// Refuses tokenizer classes that read the same files but find words in other ways, such as with
// MeCab.
void refuse_other_classes(const TokenizerFiles& files, const Repository& repository) {
  if (files.has("tokenizer.json")) return;
  std::string named_in = kTokenizerConfig;
  std::optional<std::string> name = files.setting<std::string>("tokenizer_class");
  if (const auto config = name ? std::nullopt : repository.find("config.json")) {
    named_in = "config.json";
    name = files.blaming(named_in, [&] {
      return json_option<std::string>(parse_json_object(read_file(*config)), "tokenizer_class");
    });
  }
  if (!name) return;
  if (name->ends_with("Fast")) name->resize(name->size() - 4);
  for (const char* known : {"PreTrained", "Bert", "DistilBert", "Electra", "Roberta", "Bart",
                            "XLMRoberta", "T5", "Marian"}) {
    if (*name == fmt::format("{}Tokenizer", known)) return;
  }
  throw InputError("{}: the tokenizer_class {} is not supported without a tokenizer.json",
                   files.describe(named_in), *name);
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

void refuse_other_frames(const TokenizerFiles& files, const TokenizerDefaults& defaults,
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
  const TokenizerDefaults defaults = tokenizer_defaults(model_type, repository.source());
  Files files;
  const TokenizerFiles reader(files, repository.source());
  const auto fetch = [&](const std::string& name) {
    const std::optional<Path> path = repository.find(name);
    if (path) files[name] = read_file(*path);
    return path.has_value();
  };
  if (model_type == "marian" || !fetch("tokenizer.json")) {
    for (const std::string& name : defaults.files)
      files[name] = read_file(repository.require(name));
  }
  // A newer tokenizer_config.json makes special_tokens_map.json and added_tokens.json unnecessary.
  const auto is_complete = [](const Json& config) {
    return config.contains("added_tokens_decoder");
  };
  if (!fetch(kTokenizerConfig) || !reader.with_json(kTokenizerConfig, is_complete)) {
    fetch("special_tokens_map.json");
    if (!files.contains("tokenizer.json")) fetch("added_tokens.json");
  }
  // Offline, tokenizer_config.json may be missing. Infer the casing, or a cased model would get
  // lower case.
  if (files.contains("vocab.txt") && repository.is_out_of_reach(kTokenizerConfig) &&
      reader.with_bytes("vocab.txt", keeps_case)) {
    files[kTokenizerConfig] = R"({"do_lower_case": false})";
  }
  refuse_other_classes(reader, repository);
  refuse_other_frames(reader, defaults, model_type);
  return files;
}

}  // namespace xtrain::hub
