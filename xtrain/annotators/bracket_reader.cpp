#include "xtrain/annotators/bracket_reader.h"

#include "xtrain/base/strings.h"
#include "xtrain/formats/brackets.h"

namespace xtrain {
namespace {

class BracketFormat final : public BlockFormat {
 public:
  bool read(LineSource& source, Record& record) const override { return read_tree(source, record); }
};

}  // namespace

BracketReader::BracketReader(const Args& args) : SentenceReader(args.files) {
  own_parts().format = std::make_shared<BracketFormat>();
}

Sentence BracketReader::parse_input(std::string_view record) const { return parse_tree(record); }

// Text may open with a bracket too, but a tree soon has a second one.
bool BracketReader::recognises(LineSource& source) const {
  std::string start;
  for (size_t ahead = 0; const std::string* line = source.peek(ahead); ++ahead) {
    start = std::string(trim(start.append(" ").append(*line)));
    if (start.empty()) continue;
    if (start[0] != '(') return false;
    const size_t next = start.find_first_of("()", 1);
    const std::string_view label = trim(std::string_view(start).substr(1, next - 1));
    if (label.find_first_of(" \t") != std::string_view::npos) return false;
    if (next != std::string::npos) return start[next] == '(';
  }
  return false;
}

Sentence BracketReader::from_words(std::span<const std::string_view> words, int64_t /*id*/) const {
  Sentence sentence = empty_tree_sentence();
  for (const std::string_view word : words) sentence.add_word(word);
  return sentence;
}

}  // namespace xtrain
