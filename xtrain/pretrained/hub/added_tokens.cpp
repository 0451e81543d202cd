#include "xtrain/pretrained/hub/added_tokens.h"

#include <set>

#include "xtrain/base/strings.h"

namespace xtrain::hub {
namespace {

// Reads an added token from a JSON string or object.
AddedToken added_token_from(const Json& entry, bool special) {
  if (entry.is_string()) return {entry.get<std::string>(), special, !special};
  special = special || json_option<bool>(entry, "special").value_or(false);
  return {.content = entry.at("content").get<std::string>(),
          .special = special,
          .normalized = json_option<bool>(entry, "normalized").value_or(!special),
          .single_word = json_option<bool>(entry, "single_word").value_or(false),
          .lstrip = json_option<bool>(entry, "lstrip").value_or(false),
          .rstrip = json_option<bool>(entry, "rstrip").value_or(false)};
}

// Calls `use` with each value of a key in the files that name special tokens, the deciding one
// last.
template <class Use>
void for_each_naming(const TokenizerFiles& files, const char* key, const Use& use) {
  for (const char* name : {"tokenizer_config.json", "special_tokens_map.json"}) {
    if (!files.has(name)) continue;
    files.with_json(name, [&](const Json& content) {
      if (const Json& value = json_member(content, key); !value.is_null()) use(value);
    });
  }
}

AddedTokens numbered_tokens(const TokenizerFiles& files) {
  AddedTokens tokens;
  const auto read = [&](const char* name, const auto& use) {
    if (files.has(name)) files.with_json(name, use);
  };
  read("added_tokens.json", [&](const Json& ids) {
    for (const auto& [content, id] : ids.items()) {
      tokens[token_id_from(id)] = {.content = content, .special = false, .normalized = true};
    }
  });
  read("tokenizer.json", [&](const Json& tokenizer) {
    for (const Json& entry : json_member(tokenizer, "added_tokens")) {
      tokens[token_id_from(entry.at("id"))] = added_token_from(entry, false);
    }
  });
  read("tokenizer_config.json", [&](const Json& config) {
    for (const auto& [key, entry] : json_member(config, "added_tokens_decoder").items()) {
      const std::optional<uint64_t> id = parse_number<uint64_t>(key);
      tokens[token_id_from(id ? Json(*id) : Json(key))] = added_token_from(entry, false);
    }
  });
  return tokens;
}

std::vector<AddedToken> listed_special_tokens(const TokenizerFiles& files) {
  std::vector<AddedToken> special;
  for (const char* key : {"additional_special_tokens", "extra_special_tokens"}) {
    for_each_naming(files, key, [&](const Json& entries) {
      for (const Json& entry : entries) special.push_back(added_token_from(entry, true));
    });
  }
  return special;
}

}  // namespace

std::vector<std::string> unnumbered_special_tokens(const TokenizerFiles& files) {
  std::set<std::string> seen;
  for (const auto& [id, token] : numbered_tokens(files)) seen.insert(token.content);
  std::vector<std::string> contents;
  for (const AddedToken& token : listed_special_tokens(files)) {
    if (seen.insert(token.content).second) contents.push_back(token.content);
  }
  return contents;
}

AddedToken named_token(const TokenizerFiles& files, const char* role, std::string usual) {
  AddedToken token{std::move(usual)};
  for_each_naming(files, role, [&](const Json& entry) { token = added_token_from(entry, true); });
  return token;
}

AddedTokens read_added_tokens(const TokenizerFiles& files, const PieceTable& pieces,
                              std::vector<AddedToken> special) {
  for (AddedToken& token : listed_special_tokens(files)) special.push_back(std::move(token));
  AddedTokens tokens = numbered_tokens(files);
  std::map<std::string, Token> ids;
  for (const auto& [id, token] : tokens) ids[token.content] = id;
  for (const AddedToken& token : special) {
    if (const auto found = ids.find(token.content); found != ids.end()) {
      tokens[found->second].special = true;
    } else if (const std::optional<Token> id = pieces.find(token.content)) {
      tokens.emplace(*id, token);
    }
  }
  return tokens;
}

}  // namespace xtrain::hub
