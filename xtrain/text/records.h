#pragma once

#include <string>
#include <string_view>
#include "xtrain/base/error.h"
#include "xtrain/text/line_source.h"

namespace xtrain {

// One example of a file: a line, or several, as a sentence of a treebank is.
struct Record {
  std::string text;  // Its lines, joined by LF.
  int64_t line = 0;  // The number of the first.
};

// These return false at the end.
bool read_line(LineSource& source, Record& record);
// Reads the lines up to a blank one, after skipping any blank ones.
bool read_block(LineSource& source, Record& record);

bool is_blank(std::string_view line);

// A fault on some line of a record, counted from 0.
class RecordError : public InputError {
 public:
  RecordError(int64_t line, std::string_view cause) : InputError("{}", cause), line_(line) {}
  int64_t line() const { return line_; }

 private:
  int64_t line_;
};

// Runs `work`, which reads a record that begins on `line`, and prefixes its errors with file and
// line.
template <class Work>
auto at_record(const Path& file, int64_t line, const Work& work) {
  try {
    return work();
  } catch (const RecordError& error) {
    throw InputError("{}:{}: {}", file.string(), line + error.line(), error.what());
  } catch (const InputError& error) {
    throw InputError("{}:{}: {}", file.string(), line, error.what());
  }
}

}  // namespace xtrain
