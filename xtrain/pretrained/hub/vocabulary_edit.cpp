#include "xtrain/pretrained/hub/vocabulary_edit.h"

#include <algorithm>
#include <set>

#include "xtrain/base/protobuf.h"
#include "xtrain/base/strings.h"
#include "xtrain/pretrained/hub/architecture.h"
#include "xtrain/pretrained/hub/character_map.h"
#include "xtrain/pretrained/hub/merges.h"

namespace xtrain::hub {
namespace {

Json special_entry(const std::string& piece) {
  return {{"content", piece},     {"special", true}, {"normalized", false},
          {"single_word", false}, {"lstrip", false}, {"rstrip", false}};
}

// Rewrites one file at a time.
class VocabularyEditor {
 public:
  VocabularyEditor(const VocabularyEdit& edit, const Tokenizer& before) : edit_(edit) {
    for (Token id = 0; const Token former : edit.former_ids) new_ids_[former] = id++;
    for (Token id = 0; id < before.size(); ++id) {
      if (!new_ids_.contains(id) && !edit.new_tokens.contains(id))
        dropped_.insert(before.piece(id));
      if (before.is_added(id)) added_.insert(before.piece(id));
    }
    for (const auto& [former, token] : edit.new_tokens)
      (token.is_special ? special_ : characters_)[new_ids_.at(former)] = token.piece;
  }

  std::string edit(const std::string& name, const std::string& bytes) const {
    if (name.ends_with(".model") || name.ends_with(".spm")) return sentencepiece_model(bytes);
    if (name == "vocab.txt" || name == "merges.txt") return lines(name, bytes);
    Json content = parse_json_object(bytes);
    if (name == "tokenizer.json") {
      tokenizer(content);
    } else if (name == "vocab.json" || name == "added_tokens.json") {
      numbered(content, name == "vocab.json" ? characters_ : special_);
    } else if (name == "tokenizer_config.json" || name == "special_tokens_map.json") {
      special_tokens(content);
    } else {
      settings(content);
    }
    return content.dump();
  }

 private:
  using Pieces = std::map<Token, std::string>;

  bool stays(const Json& id) const { return new_ids_.contains(token_id_from(id)); }

  // Renumbers an id, or those in nested lists. One that is gone becomes null.
  void renumber(Json& ids) const {
    if (ids.is_number_unsigned()) ids = stays(ids) ? Json(new_ids_.at(ids.get<Token>())) : Json();
    if (!ids.is_array()) return;
    for (Json& inner : ids) renumber(inner);
  }

  void settings(Json& config) const {
    for (auto& [key, value] : config.items()) {
      if (key.ends_with("_token_id") || key == "bad_words_ids") renumber(value);
    }
    if (config.contains("model_type")) config["vocab_size"] = edit_.former_ids.size();
    if (config.contains("decoder_vocab_size"))
      config["decoder_vocab_size"] = edit_.former_ids.size();
  }

  // {"piece": id}
  void numbered(Json& ids, const Pieces& more) const {
    Json kept = Json::object();
    for (const auto& [piece, id] : ids.items()) {
      if (stays(id)) kept[piece] = new_ids_.at(id.get<Token>());
    }
    for (const auto& [id, piece] : more) kept[piece] = id;
    ids = std::move(kept);
  }

  bool keeps_merge(const Json& merge) const {
    const auto [left, right] = halves_of_merge(merge);
    return !dropped_.contains(left) && !dropped_.contains(right) &&
           !dropped_.contains(left + right);
  }

  std::string lines(const std::string& name, std::string_view bytes) const {
    std::string text;
    for (Token number = 0; const std::string_view line : lines_of_text(bytes)) {
      const bool is_remark = trim(line).empty() || line.starts_with("#version");
      if (name == "vocab.txt" ? new_ids_.contains(number++) : is_remark || keeps_merge(trim(line)))
        text.append(line).push_back('\n');
    }
    return text;
  }

  void special_tokens(Json& config) const {
    if (config.contains("added_tokens_decoder")) {
      Json kept = Json::object();
      for (const auto& [key, entry] : config.at("added_tokens_decoder").items()) {
        const auto found = new_ids_.find(parse_number<Token>(key).value_or(-1));
        if (found != new_ids_.end()) kept[std::to_string(found->second)] = entry;
      }
      for (const auto& [id, piece] : special_) kept[std::to_string(id)] = special_entry(piece);
      config["added_tokens_decoder"] = std::move(kept);
    }
    const bool has_newer_list = json_member(config, "extra_special_tokens").is_array();
    const char* list = has_newer_list ? "extra_special_tokens" : "additional_special_tokens";
    if (!json_member(config, list).is_array()) return;
    for (const auto& [id, piece] : special_) config[list].push_back(piece);
  }

  // [[piece, score]]. A new character is never in competition, so its score does not matter.
  void scored(Json& pieces) const {
    std::map<Token, Json> kept;
    double lowest = 0;
    for (Token id = 0; Json& entry : pieces) {
      lowest = std::min(lowest, entry.at(1).get<double>());
      if (const auto found = new_ids_.find(id++); found != new_ids_.end())
        kept[found->second] = std::move(entry);
    }
    for (const auto& [id, piece] : characters_) kept[id] = Json::array({piece, lowest});
    pieces = Json::array();
    for (auto& [id, entry] : kept) pieces.push_back(std::move(entry));
  }

  // The steps of tokenizer.json hold ids and the character map at various depths.
  void steps(Json& part) const {
    if (!part.is_structured()) return;
    for (auto& [key, value] : part.items()) {
      if (key == "ids" || key == "cls" || key == "sep" || key == "pad_id") {
        renumber(value);
      } else if (key == "precompiled_charsmap" && value.is_string()) {
        value =
            exempting_characters(CharacterMap::from_base64(value.get<std::string>())).to_base64();
      } else {
        steps(value);
      }
    }
  }

  void tokenizer(Json& content) const {
    Json& model = content.at("model");
    model.at("vocab").is_array() ? scored(model["vocab"]) : numbered(model["vocab"], characters_);
    if (model.contains("unk_id")) renumber(model["unk_id"]);
    if (model.contains("merges")) {
      std::erase_if(model["merges"].get_ref<Json::array_t&>(),
                    [&](const Json& merge) { return !keeps_merge(merge); });
    }
    Json added = Json::array();
    for (Json& entry : content["added_tokens"]) {
      if (stays(entry.at("id"))) renumber(added.emplace_back(std::move(entry))["id"]);
    }
    for (const auto& [id, piece] : special_) added.emplace_back(special_entry(piece))["id"] = id;
    content["added_tokens"] = std::move(added);
    for (const char* stage : {"normalizer", "post_processor", "padding"}) steps(content[stage]);
  }

  CharacterMap exempting_characters(CharacterMap map) const {
    for (const auto& [id, character] : characters_) map.exempt(character);
    return map;
  }

  std::string sentencepiece_model(std::string_view bytes) const {
    enum Number : uint8_t {
      piece = 1,
      normalizer = 3,
      self_test = 4,
      text = 1,
      score = 2,
      character_map = 2
    };
    std::vector<std::string> pieces;
    std::set<std::string, std::less<>> spellings;
    size_t learnt = 0;  // How many pieces there are up to the last learnt one.
    std::string rest;
    for (const protobuf::Field& field :
         protobuf::fields_of(bytes).value_or(std::vector<protobuf::Field>())) {
      if (field.number == piece) {
        const std::string spelling(message_field(field.content.value_or(""), text));
        if (dropped_.contains(spelling)) continue;
        pieces.emplace_back(field.whole);
        spellings.insert(spelling);
        if (!added_.contains(spelling)) learnt = pieces.size();
      } else if (field.number == normalizer && !characters_.empty()) {
        // Of two values for a field, the later counts.
        const std::string map =
            exempting_characters(CharacterMap::from_sentencepiece_model(bytes)).bytes();
        rest += protobuf::nested(normalizer, std::string(field.content.value_or("")) +
                                                 protobuf::nested(character_map, map));
      } else if (field.number != self_test) {
        rest += field.whole;
      }
    }
    constexpr float kLowScore = -30;
    for (const auto& [id, character] : characters_) {
      if (spellings.contains(character)) continue;
      pieces.insert(pieces.begin() + static_cast<int64_t>(learnt++),
                    protobuf::nested(piece, protobuf::nested(text, character) +
                                                protobuf::real(score, kLowScore)));
    }
    std::string all;
    for (const std::string& own : pieces) all += own;
    return all + rest;
  }

  const VocabularyEdit& edit_;
  std::map<Token, Token> new_ids_;
  std::set<std::string, std::less<>> dropped_;
  std::set<std::string, std::less<>> added_;
  Pieces characters_;  // These two are by new id.
  Pieces special_;
};

// A new special token needs an id of its own in some file, and Python numbers the others rightly
// beside it only if they have theirs too.
void list_added_tokens(const Tokenizer& tokenizer, Files& files) {
  std::string& text = files.try_emplace("tokenizer_config.json", "{}").first->second;
  Json config = parse_json_object(text);
  if (files.contains("tokenizer.json")) return;
  if (!config.contains("extra_special_tokens") && !config.contains("additional_special_tokens")) {
    for (const auto& [code, id] : tokenizer.languages())
      config["additional_special_tokens"].push_back(tokenizer.piece(id));
  }
  const bool has_ids = config.contains("added_tokens_decoder");
  for (Token id = 0; !has_ids && id < tokenizer.size(); ++id) {
    if (!tokenizer.is_added(id)) continue;
    Json& entry = config["added_tokens_decoder"][std::to_string(id)] =
        special_entry(tokenizer.piece(id));
    entry["special"] = tokenizer.text_of(id).empty();
  }
  text = config.dump();
}

// A tokenizer that numbered its tokens otherwise than the weights would garble everything.
void expect_ids_as_edited(const Tokenizer& before, const Tokenizer& after,
                          const VocabularyEdit& edit, const std::string& source) {
  for (Token id = 0; const Token former : edit.former_ids) {
    const auto found = edit.new_tokens.find(former);
    const std::string& piece =
        found != edit.new_tokens.end() ? found->second.piece : before.piece(former);
    if (after.piece(id++) == piece) continue;
    throw InputError(
        "{}: its tokenizer's files cannot give '{}' the id {}, so its vocabulary cannot be changed",
        source, piece, id - 1);
  }
}

}  // namespace

Files with_vocabulary(const Files& files, const VocabularyEdit& edit, const std::string& source) {
  const std::string model_type = read_architecture(files.at("config.json"), source).model_type;
  const auto before = make_tokenizer(files, model_type, Side::target, source);
  const VocabularyEditor editor(edit, *before);
  const TokenizerFiles reader(files, source);
  Files edited = files;
  if (std::ranges::any_of(edit.new_tokens,
                          [](const auto& entry) { return entry.second.is_special; }))
    list_added_tokens(*before, edited);
  for (auto& [name, bytes] : edited)
    bytes = reader.blaming(name, [&] { return editor.edit(name, bytes); });
  expect_ids_as_edited(*before, *make_tokenizer(edited, model_type, Side::target, source), edit,
                       source);
  return edited;
}

}  // namespace xtrain::hub
