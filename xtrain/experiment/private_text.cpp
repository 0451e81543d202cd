#include "xtrain/experiment/private_text.h"

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>
#include <vector>

#include "xtrain/base/protobuf.h"

namespace xtrain {
namespace {

constexpr std::string_view kBlanks = " \t\r\n";
constexpr int kDeepestToolConfig = 64;

bool starts_path_at(std::string_view text, size_t at) {
  constexpr std::string_view kBefore = " \t\r\n=:,;([{\"'`";
  if (at > 0 && kBefore.find(text[at - 1]) == std::string_view::npos) return false;
  const std::string_view rest = text.substr(at);
  if (rest.starts_with('~')) return rest.find('/') < rest.find_first_of(kBlanks);
  return rest.starts_with("./") || rest.starts_with("../") ||
         (rest.size() > 1 && rest[0] == '/' && kBlanks.find(rest[1]) == std::string_view::npos);
}

// The field with the given texts of its message removed.
std::string without_wire_texts(const protobuf::Field& field, const std::set<uint64_t>& numbers) {
  const auto inner = field.content ? protobuf::fields_of(*field.content) : std::nullopt;
  if (!inner) return std::string(field.whole);
  std::string content;
  for (const protobuf::Field& own : *inner) {
    if (!numbers.contains(own.number) || own.content.value_or("").empty()) content += own.whole;
  }
  return protobuf::nested(field.number, content);
}

// The numbers are those of sentencepiece_model.proto. None of these fields affects segmenting.
std::string without_trainer_notes(std::string model) {
  const auto fields = protobuf::fields_of(model);
  if (!fields) return model;
  std::string bytes;
  for (const protobuf::Field& field : *fields) {
    if (field.number == 2) {  // trainer_spec: input, model_prefix and seed_sentencepieces_file.
      bytes += without_wire_texts(field, {1, 2, 54});
    } else if (field.number == 3 || field.number == 5) {  // The normalisers: their rule files.
      bytes += without_wire_texts(field, {6});
    } else if (field.number == 4) {  // self_test_data: sentences of the training files.
      bytes += without_wire_texts(field, {1});
    } else {
      bytes += field.whole;
    }
  }
  return bytes;
}

bool is_tool_note(const std::string& key, const nlohmann::ordered_json& value) {
  if (!value.is_string()) return false;
  if (key.ends_with("name_or_path") || key == "token" || key == "use_auth_token") return true;
  const auto& text = value.get_ref<const std::string&>();
  // A special token may look like a path.
  return !key.ends_with("_token") && key != "content" && without_places(text) != text;
}

// Returns whether there were any.
bool erase_tool_notes(nlohmann::ordered_json& object) {
  if (!object.is_object()) return false;
  std::vector<std::string> keys;
  bool has_inner = false;
  for (const auto& item : object.items()) {
    if (is_tool_note(item.key(), item.value())) keys.push_back(item.key());
    has_inner |= erase_tool_notes(item.value());
  }
  for (const std::string& key : keys) object.erase(key);
  return has_inner || !keys.empty();
}

std::string without_config_notes(std::string text) {
  using ToolConfig = nlohmann::ordered_json;
  const auto is_shallow = [](int depth, ToolConfig::parse_event_t, ToolConfig&) {
    return depth < kDeepestToolConfig;
  };
  ToolConfig config = ToolConfig::parse(text, is_shallow, false);
  if (!erase_tool_notes(config)) return text;
  return config.dump(2) + "\n";
}

}  // namespace

std::string without_places(std::string_view text) {
  std::string rest(text);
  for (size_t at = 0; (at = rest.find("://")) != std::string::npos;) {
    const size_t end = std::min(rest.find_first_of(kBlanks, at), rest.size());
    while (at > 0 && std::isalnum(static_cast<unsigned char>(rest[at - 1])) != 0) --at;
    rest.replace(at, end - at, "(a URL)");
  }
  for (size_t at = 0; at < rest.size(); ++at) {
    // Cut up to the last slash of the text, since the names of folders may have spaces.
    if (starts_path_at(rest, at)) return rest.erase(at, rest.rfind('/') + 1 - at);
  }
  return rest;
}

std::string without_tool_notes(std::string_view name, std::string bytes) {
  if (name.ends_with(".spm") || name.ends_with(".model")) {
    return without_trainer_notes(std::move(bytes));
  }
  if (name.ends_with("config.json")) return without_config_notes(std::move(bytes));
  return bytes;
}

}  // namespace xtrain
