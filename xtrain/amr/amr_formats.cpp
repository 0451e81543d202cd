#include "xtrain/amr/amr_formats.h"

#include <fmt/ranges.h>

#include "xtrain/base/strings.h"
#include "xtrain/formats/penman.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

constexpr std::string_view kSentenceComment = "# ::snt ";

bool graph_block_is_next(LineSource& source) {
  constexpr size_t kFarthestLook = 1000;
  for (size_t ahead = 0; ahead < kFarthestLook && source.peek(ahead) != nullptr; ++ahead) {
    const std::string_view line = trim(*source.peek(ahead));
    if (line.starts_with('#') && trim(line.substr(1)).starts_with("::")) return true;
    if (line.empty() || line.starts_with('#')) continue;
    const std::vector<std::string_view> words = split_words(line);
    return line.starts_with('(') && words.size() > 2 && words[1] == "/";
  }
  return false;
}

}  // namespace

bool GraphFormat::read(LineSource& source, Record& record) const {
  return read_graph_block(source, record);
}

// A Text value is taken to be PENMAN already.
std::string GraphFormat::record_of(const Value& value) const {
  if (const auto* text = std::get_if<Text>(&value)) return text->text;
  const auto* graph = std::get_if<Graph>(&value);
  if (graph == nullptr) refuse_value(value, "a graph");
  return fmt::to_string(fmt::join(write_penman(*graph), "\n"));
}

bool GraphSentenceFormat::read(LineSource& source, Record& record) const {
  if (!graph_block_is_next(source)) {
    if (!read_line(source, record)) return false;
    record.text.insert(0, kSentenceComment);
    return true;
  }
  if (!read_graph_block(source, record, Graphs::optional)) return false;
  for (std::string blank; source.peek() != nullptr && is_blank(*source.peek());) source.next(blank);
  return true;
}

std::string GraphSentenceFormat::text_in(std::string_view record) const {
  for (const std::string_view line : split(record, '\n')) {
    if (!trim(line).starts_with('#')) continue;
    if (const auto sentence = find_metadata(line, "snt")) return std::string(*sentence);
  }
  throw InputError("this graph has no `# ::snt` comment with its sentence");
}

std::string GraphSentenceFormat::record_of(const Value& value) const {
  if (const auto* graph = std::get_if<Graph>(&value))
    return fmt::to_string(fmt::join(graph->comments, "\n"));
  return std::string(kSentenceComment) + RecordFormat::record_of(value);
}

}  // namespace xtrain
