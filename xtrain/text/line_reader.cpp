#include "xtrain/text/line_reader.h"

#include <unicode/utf16.h>

#include <algorithm>

#include "xtrain/base/error.h"
#include "xtrain/base/strings.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

constexpr size_t kMaxTextBytes = size_t{64} << 20;

}  // namespace

void LineReader::fail(int64_t line, std::string_view cause) const {
  throw InputError("{}:{}: {}", stream_.name().string(), line, cause);
}

void LineReader::detect_encoding() {
  const auto may_open_a_mark = [&] {
    return raw_.size() < 3 && (raw_.empty() || (raw_[0] & 0x80) != 0);
  };
  while (may_open_a_mark() && !at_end_) at_end_ = !stream_.read_more(raw_);
  encoding_ = Encoding::utf8;
  if (raw_.starts_with(std::string_view("\xff\xfe\0\0", 4)) ||
      raw_.starts_with(std::string_view("\0\0\xfe\xff", 4))) {
    fail(1, "the file is UTF-32; convert it to UTF-8");
  }
  if (raw_.starts_with("\xef\xbb\xbf")) {
    raw_.erase(0, 3);
  } else if (raw_.starts_with("\xff\xfe") || raw_.starts_with("\xfe\xff")) {
    encoding_ = raw_[0] == '\xff' ? Encoding::utf16_little : Encoding::utf16_big;
    raw_.erase(0, 2);
  }
}

void LineReader::decode_utf16() {
  const size_t high_byte = encoding_ == Encoding::utf16_little ? 1 : 0;
  std::u16string units;
  for (size_t at = 0; at + 2 <= raw_.size(); at += 2) {
    units += static_cast<char16_t>(static_cast<uint8_t>(raw_[at + high_byte]) << 8 |
                                   static_cast<uint8_t>(raw_[at + 1 - high_byte]));
  }
  if (!units.empty() && U16_IS_LEAD(units.back())) units.pop_back();  // Its pair is still to come.
  raw_.erase(0, 2 * units.size());
  for (size_t at = 0; at < units.size();) {
    char32_t character = 0;
    U16_NEXT(units, at, units.size(), character);
    // A lone surrogate becomes invalid UTF-8, which is reported with its line.
    append_utf8(text_, character);
  }
}

bool LineReader::decode_more() {
  if (at_end_) return false;
  if (encoding_ == Encoding::unknown) {
    detect_encoding();
  } else {
    at_end_ = !stream_.read_more(raw_);
  }
  if (encoding_ == Encoding::utf8) {
    text_ += raw_;
    raw_.clear();
  } else {
    decode_utf16();
  }
  if (at_end_ && (!stream_.damage().empty() || !raw_.empty())) {
    fail(line_number_ + 1,
         stream_.damage().empty() ? "the UTF-16 file ends inside a character" : stream_.damage());
  }
  return true;
}

// The offset of the next line end, or the text's size if its last line has none.
size_t LineReader::find_line_end() {
  for (size_t searched = begin_;;) {
    const size_t end = text_.find(line_end_, searched);
    if (end != std::string::npos) return end;
    text_.erase(0, begin_);
    begin_ = 0;
    searched = text_.size();
    if (text_.size() <= kMaxLineBytes && decode_more()) continue;
    if (line_number_ > 0 || line_end_ == '\r' || text_.find('\r') == std::string::npos) {
      return text_.size();
    }
    line_end_ = '\r';
    searched = 0;
  }
}

bool LineReader::next(std::string& line) {
  if (!next_unchecked(line)) return false;
  validate(line);
  return true;
}

bool LineReader::next_unchecked(std::string& line) {
  const size_t end = find_line_end();
  if (begin_ == text_.size()) return false;
  ++line_number_;
  if (end - begin_ > kMaxLineBytes) {
    fail(line_number_,
         fmt::format("the line is longer than the limit of {} MB", kMaxLineBytes >> 20));
  }
  line.assign(text_, begin_, end - begin_);
  had_line_end_ = end < text_.size();
  begin_ = std::min(end + 1, text_.size());
  while (line.ends_with('\r')) line.pop_back();
  return true;
}

void LineReader::validate(std::string_view line) const {
  if (const size_t nul = line.find('\0'); nul != std::string_view::npos) {
    fail(line_number_,
         fmt::format("a NUL at byte {}. Text must be UTF-8, or UTF-16 with a byte-order mark",
                     nul + 1));
  }
  const size_t bad = find_invalid_utf8(line);
  if (bad == std::string_view::npos) return;
  if (encoding_ != Encoding::utf8) fail(line_number_, "invalid UTF-16: half of a surrogate pair");
  fail(line_number_,
       fmt::format("invalid UTF-8 at byte {} (0x{:02X}). Convert the file, with iconv for instance",
                   bad + 1, static_cast<unsigned char>(line[bad])));
}

bool LineReader::ready() const {
  return at_end_ || text_.find(line_end_, begin_) != std::string::npos || stream_.ready();
}

std::vector<std::string> read_lines(const Path& path) {
  std::vector<std::string> lines;
  LineReader reader(path);
  for (std::string line; reader.next(line);) lines.push_back(line);
  return lines;
}

std::string read_text(const Path& path) {
  std::string text;
  LineReader reader(path);
  for (std::string line; reader.next(line);) {
    text.append(line).push_back('\n');
    if (text.size() > kMaxTextBytes) {
      throw InputError("{} is larger than the limit of {} MB", path.string(), kMaxTextBytes >> 20);
    }
  }
  return text;
}

void expect_parallel(const Path& first, size_t first_lines, const Path& second,
                     size_t second_lines) {
  if (first_lines == second_lines) return;
  throw InputError("{} has {} but {} has {}; parallel files must match line for line",
                   first.string(), count_of(first_lines, "line"), second.string(), second_lines);
}

}  // namespace xtrain
