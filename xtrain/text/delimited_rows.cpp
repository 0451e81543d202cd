#include <algorithm>

#include "xtrain/base/strings.h"
#include "xtrain/text/line_reader.h"
#include "xtrain/text/row_source.h"

namespace xtrain {
namespace {

// Cuts lines into cells, with quoting as in RFC 4180.
class CellParser {
 public:
  CellParser(const Path& file, char delimiter) : lines_(open_input(file)), delimiter_(delimiter) {}

  // False at the end. A quoted cell that is not closed properly sets `is_malformed`.
  bool next(CellRow& row) {
    if (!lines_.next(line_)) return false;
    row = {lines_.line_number()};
    is_malformed = false;
    is_quoted.clear();
    for (size_t at = 0; at <= line_.size() && !is_malformed; ++at) {
      const size_t first = delimiter_ == '\t' ? at : line_.find_first_not_of(' ', at);
      is_quoted.push_back(first < line_.size() && line_[first] == '"');
      if (is_quoted.back()) {
        at = read_quoted(first + 1, row.cells.emplace_back());
        continue;
      }
      const size_t end = std::min(line_.find(delimiter_, at), line_.size());
      row.cells.push_back(line_.substr(at, end - at));
      at = end;
    }
    return true;
  }

  bool is_malformed = false;
  std::vector<bool> is_quoted;  // For each cell.

 private:
  // Returns where the cell ends, in what is then the current line.
  size_t read_quoted(size_t at, std::string& cell) {
    while (true) {
      const size_t quote = line_.find('"', at);
      cell.append(line_, at, quote - at);
      if (quote == std::string::npos) {
        is_malformed = cell.size() > kMaxLineBytes || !lines_.next(line_);
        if (is_malformed) return 0;
        cell += '\n';
        at = 0;
      } else if (line_.compare(quote, 2, "\"\"") == 0) {
        cell += '"';
        at = quote + 2;
      } else {
        const size_t end = std::min(line_.find_first_not_of(' ', quote + 1), line_.size());
        is_malformed = end < line_.size() && line_[end] != delimiter_;
        return end;
      }
    }
  }

  LineReader lines_;
  char delimiter_;
  std::string line_;
};

// How many rows have each number of cells.
class RowWidths {
 public:
  void add(size_t cells) { ++rows_[cells]; }
  // The most rows that agree on a width of two or more.
  int64_t agreeing() const {
    int64_t most = 0;
    for (const auto& [cells, rows] : rows_) most = std::max(most, cells > 1 ? rows : 0);
    return most;
  }
  int64_t others() const {
    int64_t all = 0;
    for (const auto& [cells, rows] : rows_) all += rows;
    return all - agreeing();
  }

 private:
  std::map<size_t, int64_t> rows_;
};

RowWidths widths_without_quoting(const Path& file, int64_t most_lines) {
  RowWidths widths;
  LineReader lines(open_input(file));
  for (std::string line; lines.line_number() < most_lines && lines.next(line);) {
    if (!trim(line).empty()) widths.add(std::ranges::count(line, '\t') + 1);
  }
  return widths;
}

// Spreadsheets and pandas quote cells between tabs, and `paste` does not. A sentence may itself be
// in quotation marks, so they count as quoting only if the whole file shows that they are.
bool has_quoting_between_tabs(const Path& file) {
  RowWidths widths;
  int64_t quoted_less_bare = 0;
  bool has_doubled_quote = false;
  bool has_bare_quote = false;
  bool has_break_in_cell = false;
  bool quotes_just_commas = true;  // As Excel does.
  CellParser parser(file, '\t');
  for (CellRow row{}; parser.next(row);) {
    if (parser.is_malformed) return false;
    if (row.cells.size() > 1 || !trim(row.cells[0]).empty()) widths.add(row.cells.size());
    for (size_t i = 0; const std::string& cell : row.cells) {
      const bool is_quoted = parser.is_quoted[i++];
      if (!cell.empty() && !parse_number<double>(cell)) quoted_less_bare += is_quoted ? 1 : -1;
      (is_quoted ? has_doubled_quote : has_bare_quote) |= cell.find('"') != std::string::npos;
      has_break_in_cell |= cell.find_first_of("\t\n") != std::string::npos;
      quotes_just_commas &= is_quoted == (cell.find(',') != std::string::npos);
    }
  }
  if (has_break_in_cell)
    return widths.others() <
           widths_without_quoting(file, std::numeric_limits<int64_t>::max()).others();
  return !has_bare_quote && (has_doubled_quote || quoted_less_bare > 0 || quotes_just_commas);
}

// Excel takes a first line such as "sep=;" for the delimiter.
std::optional<char> stated_delimiter(const Path& file) {
  std::string line;
  LineReader(open_input(file)).next(line);
  if (line.size() == 5 && line.starts_with("sep=")) return line.back();
  return std::nullopt;
}

// The delimiter under which most of the first rows are equally wide. Tabs are never an accident.
char find_delimiter(const Path& file, bool is_csv) {
  constexpr int64_t kSampleLines = 1000;
  const RowWidths tabs = widths_without_quoting(file, kSampleLines);
  std::multimap<int64_t, char, std::greater<>> ranked;
  for (const char delimiter : {',', ';', '|'}) {
    RowWidths widths;
    CellParser parser(file, delimiter);
    for (CellRow row{}; parser.next(row) && row.line <= kSampleLines;) {
      if (!parser.is_malformed && !trim(row.cells[0] + row.cells.back()).empty())
        widths.add(row.cells.size());
    }
    ranked.emplace(widths.agreeing() >= widths.others() ? widths.agreeing() : 0, delimiter);
  }
  const auto [rows, best] = *ranked.begin();
  if (rows == 0 && tabs.agreeing() == 0) return is_csv ? ',' : '\t';
  if (2 * tabs.agreeing() >= rows) return '\t';
  if (const auto [other_rows, other] = *std::next(ranked.begin()); other_rows == rows) {
    throw InputError(
        "{}: either '{}' or '{}' could separate the columns; say which in a first line such as "
        "sep={}",
        file.string(), best, other, best);
  }
  return best;
}

class DelimitedRows final : public RowSource {
 public:
  DelimitedRows(Path file, bool is_csv)
      : file_(std::move(file)),
        stated_(stated_delimiter(file_)),
        delimiter_(stated_ ? *stated_ : find_delimiter(file_, is_csv)),
        has_quoting_(delimiter_ != '\t' || has_quoting_between_tabs(file_)) {}

  Layout layout() const override { return Layout::delimited; }

  void scan(const Sink& take) override {
    const auto give = [&](CellRow& row) {
      if (!stated_ || row.line > 1) take(row);
    };
    if (!has_quoting_) {
      LineReader lines(open_input(file_));
      for (std::string line; lines.next(line);) {
        const std::vector<std::string_view> cells = split(line, delimiter_);
        CellRow row{lines.line_number(), {cells.begin(), cells.end()}};
        give(row);
      }
      return;
    }
    CellParser parser(file_, delimiter_);
    for (CellRow row{}; parser.next(row); give(row)) {
      if (!parser.is_malformed) continue;
      throw InputError(
          "{}:{}: cell {} begins with a quotation mark but does not end with one; within a quoted "
          "cell, write \"\" for \"",
          file_.string(), row.line, row.cells.size());
    }
  }

 private:
  Path file_;
  std::optional<char> stated_;
  char delimiter_;
  bool has_quoting_;
};

}  // namespace

std::unique_ptr<RowSource> delimited_rows(const Path& file, bool is_csv) {
  return std::make_unique<DelimitedRows>(file, is_csv);
}

}  // namespace xtrain
