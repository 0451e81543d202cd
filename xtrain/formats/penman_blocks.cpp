#include "xtrain/base/strings.h"
#include "xtrain/formats/penman.h"
#include "xtrain/formats/penman_tokens.h"

namespace xtrain {
namespace {

// What has been seen of a block, which tells where it ends.
struct GraphBlock {
  bool has_id = false;
  bool has_sentence = false;
  bool has_graph = false;
  int64_t open_brackets = 0;

  void add(std::string_view line) {
    using enum PenmanToken::Kind;
    PenmanLexer lexer(line);
    for (PenmanToken token = lexer.next(); token.kind != end; token = lexer.next()) {
      if (token.kind == comment) {
        has_id |= find_metadata(token.text, "id").has_value();
        has_sentence |= find_metadata(token.text, "snt").has_value();
      } else {
        has_graph = true;
        if (token.kind == open) ++open_brackets;
        if (token.kind == close) --open_brackets;
      }
    }
  }

  // Other text after a closed graph stays with it, so that the error can name the graph.
  bool ends_before(std::string_view line) const {
    const bool is_comment = trim(line).starts_with('#');
    if (has_graph) return open_brackets <= 0 && (is_comment || trim(line).starts_with('('));
    return has_sentence && is_comment &&
           (find_metadata(line, "snt") || (has_id && find_metadata(line, "id")));
  }

  // Whether `line`, which follows blank ones, is the rest of this block.
  bool resumes_at(std::string_view line) const {
    if (has_graph) return open_brackets > 0 && trim(line).find_first_of(":)") == 0;
    return (has_id || has_sentence) && trim(line).starts_with('(');
  }
};

// Reads on from the line that `record` holds.
GraphBlock complete_graph_block(LineSource& source, Record& record) {
  GraphBlock block;
  block.add(record.text);
  size_t blanks = 0;
  for (std::string line; source.peek() != nullptr;) {
    const std::string& coming = *source.peek();
    if (is_blank(coming)) {
      source.next(line);
      ++blanks;
      if (block.has_graph && block.open_brackets <= 0) break;
      continue;
    }
    if (blanks > 0 ? !block.resumes_at(coming) : block.ends_before(coming)) break;
    source.next(line);
    block.add(line);
    record.text.append(blanks + 1, '\n').append(line);
    blanks = 0;
    if (record.text.size() > kMaxLineBytes) {
      throw InputError("{}:{}: this graph does not end within the limit of {} MB",
                       source.name().string(), record.line, kMaxLineBytes >> 20);
    }
  }
  return block;
}

}  // namespace

bool read_graph_block(LineSource& source, Record& record, Graphs graphs) {
  while (read_line(source, record)) {
    if (is_blank(record.text)) continue;
    const GraphBlock block = complete_graph_block(source, record);
    if (block.has_graph) return true;
    if (!block.has_sentence) continue;
    // A sentence without a graph is not skipped: later graphs would pair up wrongly with another
    // file's.
    at_record(source.name(), record.line, [&] { parse_penman(record.text, graphs); });
    return true;
  }
  return false;
}

}  // namespace xtrain
