#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "xtrain/base/files.h"
#include "xtrain/data/reader.h"

namespace xtrain {

// A tokenised text in a block of bytes, which it does not own. docs/formats.md has the layout.
class TokenTable {
 public:
  // Nothing if the bytes are damaged, of another version, or hold an id outside the vocabulary.
  static std::optional<TokenTable> parse(std::string_view bytes, Token vocab_size);

  size_t size() const { return offsets_.size() - 1; }
  uint32_t length(size_t line) const {
    return static_cast<uint32_t>(offsets_[line + 1] - offsets_[line]);
  }
  TokenSpan operator[](size_t line) const { return ids_.subspan(offsets_[line], length(line)); }

 private:
  TokenTable(TokenSpan ids, std::span<const uint64_t> offsets) : ids_(ids), offsets_(offsets) {}

  TokenSpan ids_;
  std::span<const uint64_t> offsets_;
};

// One side of a corpus, and how to read it.
struct TextSource {
  Path file;
  const Reader* reader;
  std::optional<std::string> tag;
  bool as_text = false;  // The ids are the records' bytes, three in each.

  Token vocab_size() const;

  // Names the tokenised file: a checksum of the text, the reader and the tag.
  std::string key() const;
};

// The record that a source `as_text` stored as these ids.
std::string text_of_ids(TokenSpan ids);

// Tokenises on all cores, holding only a block of lines and the lines' offsets in memory.
void write_token_file(const TextSource& source, const Path& path);

}  // namespace xtrain
