#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "xtrain/base/error.h"
#include "xtrain/pretrained/hub/tokenizer.h"

namespace xtrain::hub {

using Json = nlohmann::json;

// A fault in a file. TokenizerFiles adds the names of the model and the file.
class Malformed : public InputError {
 public:
  using InputError::InputError;
};

// A tokenizer's files, read so that every error names the one at fault.
class TokenizerFiles {
 public:
  TokenizerFiles(const Files& files, std::string source);

  bool has(const std::string& name) const { return files_.contains(name); }
  // "t5-small: spiece.model"
  std::string describe(const std::string& name) const { return source_ + ": " + name; }

  template <class Use>
  auto with_bytes(const std::string& name, const Use& use) const {
    return blaming(name, [&] { return use(bytes(name)); });
  }
  template <class Use>
  auto with_json(const std::string& name, const Use& use) const {
    return blaming(name, [&] { return use(parsed(name)); });
  }

  // An option of tokenizer_config.json, which need not exist.
  template <class Value>
  std::optional<Value> setting(const char* key) const;

  template <class Work>
  auto blaming(const std::string& name, const Work& work) const {
    try {
      return work();
    } catch (const Malformed& fault) {
      throw InputError("{}: {}", describe(name), fault.what());
    } catch (const Json::exception& fault) {
      const std::string_view text = fault.what();
      throw InputError("{}: unexpected content:{}", describe(name),
                       text.substr(text.find(']') + 1, 200));
    }
  }

 private:
  const std::string& bytes(const std::string& name) const;
  const Json& parsed(const std::string& name) const;

  const Files& files_;
  std::string source_;
  mutable std::map<std::string, Json> parsed_;
};

Json parse_json_object(std::string_view text);

// A member of a JSON object; null if there is none.
const Json& json_member(const Json& object, const char* key);

// Nothing if it is absent or null.
template <class Value>
std::optional<Value> json_option(const Json& object, const char* key) {
  const Json& value = json_member(object, key);
  if (value.is_null()) return std::nullopt;
  if (value.type() != Json(Value()).type()) {
    throw Malformed("'{}' must be a {}, not {}", key, Json(Value()).type_name(), value.type_name());
  }
  return value.get<Value>();
}

template <class Value>
std::optional<Value> TokenizerFiles::setting(const char* key) const {
  if (!has("tokenizer_config.json")) return std::nullopt;
  return with_json("tokenizer_config.json",
                   [&](const Json& config) { return json_option<Value>(config, key); });
}

// Refuses an option that is set to anything but `usual`.
void expect_usual(const Json& object, const char* key, const Json& usual);

// The steps of tokenizer.json's "normalizer" or "pre_tokenizer", with a Sequence opened. Those of
// other types than `known` are refused.
std::vector<const Json*> steps_of(const Json& tokenizer, const char* stage,
                                  const std::vector<std::string_view>& known);

// Splits text into lines, without their LF or CR LF.
std::vector<std::string_view> lines_of_text(std::string_view bytes);

}  // namespace xtrain::hub
