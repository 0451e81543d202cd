#include "xtrain/reports/run_page/excerpt.h"

#include <set>

#include "xtrain/formats/columns.h"
#include "xtrain/formats/conllu.h"
#include "xtrain/formats/penman.h"
#include "xtrain/reports/run_page/locator.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

constexpr size_t kLinesToGuessFrom = 300;
constexpr size_t kFewestConllColumns = 8;

// Whether a line begins a PENMAN graph, as "(w / want-01" does.
bool opens_graph(std::string_view line) {
  const std::vector<std::string_view> words = split_words(line);
  return words.size() > 2 && words[0].starts_with('(') && words[1] == "/";
}

Excerpt::Format guess_format(LineSource& source) {
  using enum Excerpt::Format;
  std::set<size_t> widths;
  size_t blanks = 0;
  for (size_t i = 0; i < kLinesToGuessFrom && source.peek(i) != nullptr; ++i) {
    const std::string& line = *source.peek(i);
    const size_t width = split_columns(line).size();
    if (widths.empty() && (line.starts_with("# ::") || opens_graph(line))) return penman;
    if (widths.empty() && looks_like_conll(line) && width >= kFewestConllColumns) return conll;
    if (is_blank(line)) {
      ++blanks;
    } else if (!line.starts_with('#') && !is_document_mark(line)) {
      widths.insert(width);
    }
  }
  // Translations may have blank lines too, but not the same number of words on every other line.
  return blanks > 0 && widths.size() == 1 && *widths.begin() > 1 ? columns : lines;
}

bool read_record_of(Excerpt::Format format, LineSource& source, Record& record) {
  if (format == Excerpt::Format::lines) return read_line(source, record);
  if (format == Excerpt::Format::penman) return read_graph_block(source, record, Graphs::optional);
  return read_block(source, record);
}

}  // namespace

Excerpt read_excerpt(const Path& file, size_t most_records) {
  if (!is_stored_file(file)) throw InputError("{} is missing", file.string());
  LineSource source(file);
  Excerpt excerpt{guess_format(source)};
  for (Record record;
       excerpt.records.size() < most_records && read_record_of(excerpt.format, source, record);) {
    excerpt.records.push_back(record.text);
  }
  return excerpt;
}

}  // namespace xtrain
