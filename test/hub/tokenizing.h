#pragma once

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "test/support/scratch.h"
#include "test/support/tiny_models.h"
#include "test/support/tiny_tokenizers.h"
#include "xtrain/pretrained/hub/tokenizer.h"

namespace xtrain::test {

inline std::unique_ptr<hub::Tokenizer> tokenizer_of(const hub::Files& files,
                                                    std::string_view type) {
  return hub::make_tokenizer(files, type, hub::Side::source, "org/m");
}

inline std::string refusal_of(const hub::Files& files, std::string_view type) {
  return error_of([&] { tokenizer_of(files, type); });
}

// The pieces of a text, with spaces between them.
inline std::string spelling(const hub::Tokenizer& tokenizer, std::string_view text) {
  std::vector<std::string> pieces;
  for (const Token id : tokenizer.encode(text)) pieces.push_back(tokenizer.piece(id));
  return fmt::to_string(fmt::join(pieces, " "));
}

inline hub::Files tiny_files(std::string_view type) {
  const Scratch scratch;
  write_tiny_tokenizer(scratch.path(), type);
  return hub::fetch_tokenizer_files({scratch.path(), "main"}, type);
}

// Those of a TinyModel of this kind, with its config.json.
struct TinyFiles {
  explicit TinyFiles(const std::string& kind) {
    const Scratch scratch;
    const TinyModel model(kind);
    model.write(scratch.path());
    type = model.config["model_type"];
    files = hub::fetch_tokenizer_files({scratch.path(), "main"}, type);
    files["config.json"] = model.config.dump();
  }

  std::unique_ptr<hub::Tokenizer> tokenizer() const { return tokenizer_of(files, type); }

  std::string type;
  hub::Files files;
};

// A tokenizer.json with a JSON merge patch applied.
inline hub::Files patched(std::string_view tokenizer, std::string_view patch = "{}") {
  nlohmann::json content = nlohmann::json::parse(tokenizer);
  content.merge_patch(nlohmann::json::parse(patch));
  return {{"tokenizer.json", content.dump()}};
}

}  // namespace xtrain::test
