#include "xtrain/formats/vector_file.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <deque>
#include <optional>
#include <vector>

#include "xtrain/base/error.h"
#include "xtrain/base/strings.h"
#include "xtrain/text/byte_stream.h"
#include "xtrain/text/line_reader.h"
#include "xtrain/text/unicode.h"

namespace xtrain {

// Reads the entries of a vector file, in the text or the binary format.
class VectorEntries {
 public:
  virtual ~VectorEntries() = default;

  virtual bool next() = 0;
  // The current word, as the file has it.
  virtual std::string_view word() const = 0;
  virtual void read_values(std::span<float> values) const = 0;

  std::optional<int64_t> promised;  // The number of entries that the header states.
};

namespace {

constexpr std::string_view kVectorBlanks = " \t";

// Splits at ASCII blanks only, since these files have words with no-break spaces in them.
void split_vector_line(std::string_view line, std::vector<std::string_view>& fields) {
  fields.clear();
  for (size_t begin = 0, end = 0; end <= line.size(); ++end) {
    if (end < line.size() && line[end] != ' ' && line[end] != '\t') continue;
    if (end > begin) fields.push_back(line.substr(begin, end - begin));
    begin = end + 1;
  }
}

// Counts the numbers that end a line, after its first field.
int64_t width_of_line(std::string_view line) {
  std::vector<std::string_view> fields;
  split_vector_line(line, fields);
  int64_t width = 0;
  for (; fields.size() > 1 && parse_number<double>(fields.back()); fields.pop_back()) ++width;
  return width;
}

struct VectorHeader {
  int64_t count;
  int64_t width;

  static std::optional<VectorHeader> parse(std::string_view line) {
    std::vector<std::string_view> fields;
    split_vector_line(trim(line), fields);
    if (fields.size() != 2) return std::nullopt;
    const auto count = parse_number<int64_t>(fields[0]);
    const auto width = parse_number<int64_t>(fields[1]);
    return count >= 0 && width > 0 ? std::optional(VectorHeader{*count, *width}) : std::nullopt;
  }
};

void expect_vector_width(const Path& path, int64_t found, int64_t wanted) {
  if (found == wanted) return;
  throw InputError("{}:1: the vectors are {} wide; set emb_dim to that", path.string(), found);
}

// Whether a field looks like a vector component, as "-0.25" does, and not like the end of a word
// such as "route 66" or "web 2.0".
bool looks_like_component(std::string_view field) {
  const std::optional<double> value = parse_number<double>(field);
  const size_t point = field.find('.');
  return value && point != std::string_view::npos && (*value < 1 || field.size() - point > 2);
}

// Whether the last number seems cut off. Tools write all numbers to much the same precision, while
// people write short ones.
bool lacks_last_digits(std::span<const std::string_view> numbers) {
  const auto decimals = [](std::string_view number) {
    return number.size() - std::min(number.find('.'), number.size() - 1) - 1;
  };
  const size_t last = decimals(numbers.back());
  return numbers.size() > 1 &&
         std::ranges::all_of(numbers.first(numbers.size() - 1), [&](std::string_view number) {
           return decimals(number) > std::max<size_t>(last, 3);
         });
}

class TextVectors final : public VectorEntries {
 public:
  TextVectors(const Path& path, int64_t width) : path_(path), reader_(path), width_(width) {
    while (ahead_.size() < kLinesAhead && read_ahead()) {
    }
    if (ahead_.empty()) throw InputError("{} is empty", path.string());
    if (const auto header = VectorHeader::parse(ahead_.front().text)) {
      expect_vector_width(path, header->width, width);
      promised = header->count;
      ahead_.pop_front();
    }
    check_first_lines();
  }

  bool next() override {
    read_ahead();
    if (ahead_.empty()) return false;
    line_ = std::move(ahead_.front());
    ahead_.pop_front();
    split_vector_line(line_.text, fields_);
    // The word may be a blank itself.
    const int64_t least = width_ + (kVectorBlanks.find(line_.text[0]) == std::string::npos ? 1 : 0);
    if (std::ssize(fields_) < least || !parse_number<double>(numbers().front()) ||
        !parse_number<double>(numbers().back())) {
      refuse_width(ahead_.empty() ? "; the file seems to be cut off" : "");
    }
    if (!line_.has_end && lacks_last_digits(numbers())) refuse("the file is cut off in a number");
    const size_t parts = fields_.size() - width_;
    if (parts > 1 && looks_like_component(fields_[parts - 1])) refuse_width("");
    word_ = parts == 0 ? "" : std::string_view(fields_[0].begin(), fields_[parts - 1].end());
    return true;
  }

  std::string_view word() const override { return word_; }

  void read_values(std::span<float> values) const override {
    for (size_t i = 0; const std::string_view field : numbers()) {
      const double value = parse_number<double>(field).value_or(NAN);
      if (!(std::abs(value) <= std::numeric_limits<float>::max())) {
        refuse(fmt::format("'{}' is not a finite number", field.substr(0, 40)));
      }
      values[i++] = static_cast<float>(value);
    }
  }

 private:
  static constexpr size_t kLinesAhead = 10;

  struct Line {
    std::string text;
    int64_t number = 0;
    bool has_end = true;
  };

  bool read_ahead() {
    for (std::string text; reader_.next_unchecked(text);) {
      if (trim(text).empty()) continue;
      ahead_.push_back({std::move(text), reader_.line_number(), reader_.had_line_end()});
      return true;
    }
    return false;
  }

  // Checks the width on the first lines. Later, a line that is too wide could pass for one whose
  // word holds spaces.
  void check_first_lines() {
    const auto fits = [&](const Line& line) { return width_of_line(line.text) == width_; };
    if (ahead_.empty() || std::ranges::any_of(ahead_, fits)) return;
    line_ = ahead_.front();
    const int64_t found = width_of_line(line_.text);
    if (promised) {
      if (found > width_) refuse_width("");
      return;
    }
    if (found == 0) refuse("expected a word and its vector, as GloVe, word2vec and fastText write");
    expect_vector_width(path_, found, width_);
  }

  std::span<const std::string_view> numbers() const { return std::span(fields_).last(width_); }

  [[noreturn]] void refuse(std::string_view cause) const {
    throw InputError("{}:{}: {}", path_.string(), line_.number, cause);
  }

  [[noreturn]] void refuse_width(std::string_view hint) const {
    refuse(fmt::format("expected a word and {}, but the line ends in {}{}",
                       count_of(width_, "number"), width_of_line(line_.text), hint));
  }

  Path path_;
  LineReader reader_;
  int64_t width_;
  std::deque<Line> ahead_;
  Line line_;
  std::vector<std::string_view> fields_;
  std::string_view word_;
};

// After the header's line, each entry is a word, a space and its float32 values. The original tool
// adds a line feed, and some others do not.
class BinaryVectors final : public VectorEntries {
 public:
  BinaryVectors(const Path& path, VectorHeader header, size_t header_bytes)
      : stream_(open_input(path)), vector_bytes_(header.width * sizeof(float)), end_(header_bytes) {
    promised = header.count;
  }

  bool next() override {
    if (end_ > kLongestWord * 64) bytes_.erase(0, std::exchange(end_, 0));
    while (bytes_.size() < end_ + kLongestWord + vector_bytes_ + 2 && stream_.read_more(bytes_)) {
    }
    if (!stream_.damage().empty()) refuse(stream_.damage());
    std::string_view rest = std::string_view(bytes_).substr(end_);
    if (rest.starts_with('\n')) rest.remove_prefix(1);
    if (rest.empty()) return false;
    ++number_;
    word_ = rest.substr(0, size_of_word(rest));
    values_ = rest.substr(word_.size() + 1, vector_bytes_);
    end_ = values_.data() + values_.size() - bytes_.data();
    has_line_feeds_ = std::string_view(bytes_).substr(end_).starts_with('\n');
    return true;
  }

  std::string_view word() const override { return word_; }

  void read_values(std::span<float> values) const override {
    std::memcpy(values.data(), values_.data(), vector_bytes_);
    if (std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) return;
    refuse("it holds a number that is not finite");
  }

 private:
  static constexpr size_t kLongestWord = 4096;

  // Only a line feed after the values can show that a space belongs to the word.
  size_t size_of_word(std::string_view entry) const {
    const std::string_view start = entry.substr(0, kLongestWord);
    for (size_t size = start.find(' '); size != std::string::npos;
         size = start.find(' ', size + 1)) {
      const size_t end = size + 1 + vector_bytes_;
      if (end > entry.size()) refuse("the file is cut off");
      if (start.substr(0, size).find('\0') != std::string::npos) break;
      if (!has_line_feeds_ || end == entry.size() || entry[end] == '\n') return size;
    }
    refuse(entry.size() <= vector_bytes_ + 1
               ? "the file is cut off"
               : "the file is damaged here, or is not in word2vec's binary format");
  }

  [[noreturn]] void refuse(std::string_view cause) const {
    throw InputError("{}: at vector {}: {}", stream_.name().string(), number_, cause);
  }

  ByteStream stream_;
  size_t vector_bytes_;
  std::string bytes_;
  size_t end_;  // Where the current entry ends.
  int64_t number_ = 0;
  bool has_line_feeds_ = false;
  std::string_view word_;
  std::string_view values_;
};

// Whether the bytes after a header are in the binary format.
bool are_binary_vectors(std::string_view bytes, int64_t width) {
  const std::string_view line = trim(bytes).substr(0, trim(bytes).find_first_of("\r\n"));
  if (width_of_line(line) >= std::min<int64_t>(width, 2)) return false;
  // Only bytes that text cannot hold count, so that a faulty text file is reported with its line.
  const std::string_view values =
      bytes.substr(std::min(bytes.find(' '), bytes.size())).substr(0, 1 + (width * sizeof(float)));
  return std::ranges::any_of(values, [](unsigned char byte) {
    return byte >= 0x7F || (byte < ' ' && byte != '\t' && byte != '\r' && byte != '\n');
  });
}

std::unique_ptr<VectorEntries> open_vector_entries(const Path& path, int64_t width) {
  constexpr size_t kProbeBytes = 60'000;
  constexpr std::string_view kFastTextMagic = "\xBA\x16\x4F\x2F";
  ByteStream stream(open_input(path));
  std::string start;
  while (start.size() < kProbeBytes && stream.read_more(start)) {
  }
  if (start.starts_with(kFastTextMagic)) {
    throw InputError("{} is a fastText model, not a list of vectors; use its .vec file",
                     path.string());
  }
  const size_t header_end = start.find('\n');
  const auto header = VectorHeader::parse(std::string_view(start).substr(0, header_end));
  if (!header || header_end == std::string::npos) return std::make_unique<TextVectors>(path, width);
  expect_vector_width(path, header->width, width);
  if (are_binary_vectors(std::string_view(start).substr(header_end + 1), width)) {
    return std::make_unique<BinaryVectors>(path, *header, header_end + 1);
  }
  return std::make_unique<TextVectors>(path, width);
}

}  // namespace

VectorFile::VectorFile(const Path& path, int64_t width)
    : path_(path), entries_(open_vector_entries(path, width)) {}

VectorFile::~VectorFile() = default;

bool VectorFile::next() {
  const auto is_high = [](unsigned char byte) { return byte >= 0x80; };
  while (entries_->next()) {
    ++count_;
    const std::string_view word = entries_->word();
    if (const size_t bad = find_invalid_utf8(word); bad != std::string_view::npos) {
      const bool is_only_cut =
          find_invalid_utf8(std::string(word.substr(bad)) + "\x80\x80\x80") > 0;
      not_in_utf8_ += is_only_cut ? 0 : 1;
      continue;
    }
    if (word.empty() || word.find_first_of(std::string_view("\0\n", 2)) != std::string::npos) {
      continue;
    }
    const bool is_ascii = std::ranges::none_of(word, is_high);
    in_utf8_ += is_ascii ? 0 : 1;
    word_ = is_ascii ? std::string(word) : to_composed(word);
    return true;
  }
  check_whole();
  return false;
}

void VectorFile::read_values(std::span<float> values) const { entries_->read_values(values); }

void VectorFile::check_whole() const {
  if (count_ < entries_->promised.value_or(0)) {
    throw InputError(
        "{} is cut off: it has {}, but its header says {}. If you shortened it on purpose, correct "
        "or remove its first line",
        path_.string(), count_of(count_, "vector"), *entries_->promised);
  }
  if (not_in_utf8_ > in_utf8_) {
    throw InputError(
        "{} has {} in another encoding than UTF-8. Convert it, with iconv for instance",
        path_.string(), count_of(not_in_utf8_, "word"));
  }
}

}  // namespace xtrain
