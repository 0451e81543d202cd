#include "xtrain/text/records.h"

#include "xtrain/text/unicode.h"

namespace xtrain {

bool is_blank(std::string_view line) {
  while (!line.empty()) {
    if (!is_space(take_character(line))) return false;
  }
  return true;
}

bool read_line(LineSource& source, Record& record) {
  if (!source.next(record.text)) return false;
  record.line = source.line_number();
  return true;
}

bool read_block(LineSource& source, Record& record) {
  do {
    if (!read_line(source, record)) return false;
  } while (is_blank(record.text));
  for (std::string line; source.next(line) && !is_blank(line);) {
    record.text.append("\n").append(line);
    if (record.text.size() <= kMaxLineBytes) continue;
    throw InputError("{}:{}: no blank line ends this block within the limit of {} MB",
                     source.name().string(), record.line, kMaxLineBytes >> 20);
  }
  return true;
}

}  // namespace xtrain
