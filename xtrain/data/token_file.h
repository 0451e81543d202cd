#pragma once

#include <optional>
#include <span>
#include <string>

#include "xtrain/data/reader.h"

namespace xtrain {

// The files in which a run caches its corpora. docs/formats.md has their layout.

// The ids of each record, in a block of bytes that it does not own.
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

// The text of each record, in a block of bytes that it does not own.
class RecordTable {
 public:
  static std::optional<RecordTable> parse(std::string_view bytes);

  size_t size() const { return offsets_.size() - 1; }
  // The record's Reader::count_tokens(), if its reader has no ids to tell that.
  uint32_t length(size_t record) const;
  std::string_view operator[](size_t record) const;

 private:
  RecordTable(std::string_view entries, std::span<const uint64_t> offsets)
      : entries_(entries), offsets_(offsets) {}

  std::string_view entries_;
  std::span<const uint64_t> offsets_;
};

// One file of a corpus, and what to cache of it.
struct TextSource {
  enum class Content : uint8_t { ids, records };

  // Names the cached file: a checksum of the text, the reader and the tag.
  std::string key() const;

  Path file;
  const Reader* reader;
  std::optional<std::string> tag;
  Content content = Content::ids;
  size_t slot = 0;  // The number under which the run state keeps its key.
};

// Tokenises on all cores, holding only a block of records and the records' offsets in memory.
void write_token_file(const TextSource& source, const Path& path);

// Rewrites a file of records that is of version 1, which packed their bytes into ids. It leaves any
// other file alone.
void migrate_record_file(const TextSource& source, const Path& path);

}  // namespace xtrain
