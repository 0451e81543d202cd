#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "xtrain/base/files.h"
#include "xtrain/text/byte_stream.h"
#include "xtrain/text/table_column.h"

namespace xtrain {

constexpr size_t kMaxLineBytes = size_t{16} << 20;

// The one reader of text files. It takes gzip, UTF-8 and UTF-16 with a byte-order mark, and LF or
// CRLF line ends; CR ends lines only in a file without any LF. Its lines are valid UTF-8.
class LineReader {
 public:
  explicit LineReader(const Path& path) : LineReader(open_text(path)) {}
  explicit LineReader(File file) : stream_(std::move(file)) {}

  // False at the end.
  bool next(std::string& line);
  // Like next(), but the line may hold a NUL or invalid UTF-8.
  bool next_unchecked(std::string& line);
  // Whether next() would return without waiting for a writer.
  bool ready() const;

  // The number of the line last read.
  int64_t line_number() const { return line_number_; }
  bool had_line_end() const { return had_line_end_; }

 private:
  enum class Encoding : uint8_t { unknown, utf8, utf16_little, utf16_big };

  bool decode_more();
  void detect_encoding();
  void decode_utf16();
  size_t find_line_end();
  void validate(std::string_view line) const;
  [[noreturn]] void fail(int64_t line, std::string_view cause) const;

  ByteStream stream_;
  Encoding encoding_ = Encoding::unknown;
  std::string raw_;   // Read, but not yet decoded.
  std::string text_;  // Decoded; lines up to `begin_` have been returned.
  size_t begin_ = 0;
  char line_end_ = '\n';
  bool at_end_ = false;
  bool had_line_end_ = false;
  int64_t line_number_ = 0;
};

std::vector<std::string> read_lines(const Path& path);

// The whole file as clean UTF-8, each line ending in LF.
std::string read_text(const Path& path);

// Throws an InputError unless two files that must match line for line are equally long.
void expect_parallel(const Path& first, size_t first_lines, const Path& second,
                     size_t second_lines);

}  // namespace xtrain
