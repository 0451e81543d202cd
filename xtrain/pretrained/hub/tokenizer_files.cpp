#include "xtrain/pretrained/hub/tokenizer_files.h"

#include <algorithm>

#include "xtrain/base/strings.h"
#include "xtrain/text/unicode.h"

namespace xtrain::hub {
namespace {

// Refuses deeply nested JSON, since the JSON library copies and compares values by recursion.
void limit_nesting(std::string_view json) {
  constexpr int kDeepest = 64;
  bool in_string = false;
  int64_t depth = 0;
  for (size_t at = 0; at < json.size(); ++at) {
    const char byte = json[at];
    if (byte == '\\') ++at;
    if (byte == '"') in_string = !in_string;
    if (in_string) continue;
    if (byte == '[' || byte == '{') ++depth;
    if (byte == ']' || byte == '}') --depth;
    if (depth > kDeepest) throw Malformed("the JSON is nested past the limit of {}", kDeepest);
  }
}

}  // namespace

TokenizerFiles::TokenizerFiles(const Files& files, std::string source)
    : files_(files), source_(std::move(source)) {}

const std::string& TokenizerFiles::bytes(const std::string& name) const {
  if (!has(name)) throw InputError("{} has no {}", source_, name);
  return files_.at(name);
}

const Json& TokenizerFiles::parsed(const std::string& name) const {
  if (const auto found = parsed_.find(name); found != parsed_.end()) return found->second;
  return parsed_[name] = parse_json_object(bytes(name));
}

Json parse_json_object(std::string_view text) {
  limit_nesting(text);
  try {
    Json content = Json::parse(text);
    if (!content.is_object()) throw Malformed("expected a JSON object");
    return content;
  } catch (const Json::parse_error& error) {
    if (error.byte > text.size()) throw Malformed("the JSON is cut short");
    const auto line = 1 + std::ranges::count(text.substr(0, error.byte - 1), '\n');
    throw Malformed("invalid JSON at byte {}, in line {}", error.byte, line);
  } catch (const Json::out_of_range&) {
    throw Malformed("a number in the JSON is too large");
  }
}

const Json& json_member(const Json& object, const char* key) {
  static const Json kNull;
  const auto found = object.find(key);
  return found == object.end() ? kNull : *found;
}

void expect_usual(const Json& object, const char* key, const Json& usual) {
  const Json& value = json_member(object, key);
  if (value.is_null() || value == usual) return;
  throw Malformed("'{}': {} is not supported", key,
                  value.is_primitive() ? value.dump() : value.type_name());
}

std::vector<const Json*> steps_of(const Json& tokenizer, const char* stage,
                                  const std::vector<std::string_view>& known) {
  const Json& whole = json_member(tokenizer, stage);
  if (whole.is_null()) return {};
  std::vector<const Json*> steps;
  if (whole.at("type") == "Sequence") {
    const char* list = whole.contains("normalizers") ? "normalizers" : "pretokenizers";
    for (const Json& step : whole.at(list)) steps.push_back(&step);
  } else {
    steps.push_back(&whole);
  }
  for (const Json* step : steps) {
    const auto type = step->at("type").get<std::string>();
    if (std::ranges::find(known, type) == known.end()) {
      throw Malformed("the {} {} is not supported with this kind of vocabulary", stage, type);
    }
  }
  return steps;
}

std::vector<std::string_view> lines_of_text(std::string_view bytes) {
  if (const size_t at = find_invalid_utf8(bytes); at != std::string_view::npos) {
    throw Malformed("invalid UTF-8 at byte {}", at + 1);
  }
  std::vector<std::string_view> lines = split(bytes, '\n');
  if (lines.back().empty()) lines.pop_back();
  for (std::string_view& line : lines) {
    if (line.ends_with('\r')) line.remove_suffix(1);
  }
  return lines;
}

}  // namespace xtrain::hub
