#pragma once

#include <deque>
#include <memory>
#include <span>
#include <string>
#include "xtrain/text/line_reader.h"

namespace xtrain {

// The lines of a file, or of text in memory, with look-ahead.
class LineSource {
 public:
  explicit LineSource(File file);
  explicit LineSource(const Path& path) : LineSource(open_text(path)) {}
  // It does not own `lines`, which follow `lines_before` others in the file `name`.
  LineSource(Path name, std::span<const std::string> lines, int64_t lines_before = 0)
      : name_(std::move(name)), in_memory_(lines), line_number_(lines_before) {}

  // False at the end.
  bool next(std::string& line);
  // Makes `rest`, the unread end of the last line, the next line, with the same number.
  void put_back(std::string rest);
  // A line that is still to come, or null past the end.
  const std::string* peek(size_t ahead = 0);
  // Whether next() would return without waiting for a writer.
  bool ready() const { return !reader_ || !ahead_.empty() || reader_->ready(); }
  // The number of the line that next() last gave.
  int64_t line_number() const { return line_number_; }
  const Path& name() const { return name_; }

 private:
  Path name_;
  std::unique_ptr<LineReader> reader_;
  std::deque<std::string> ahead_;
  std::span<const std::string> in_memory_;
  int64_t line_number_ = 0;
};

}  // namespace xtrain
