#include "xtrain/annotators/passage_reader.h"

#include <algorithm>
#include "xtrain/base/strings.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

bool paragraph_is_next(LineSource& source) {
  for (size_t ahead = 0; const std::string* line = source.peek(ahead); ++ahead) {
    if (line->starts_with("# newpar") || line->starts_with("# newdoc")) return true;
    if (!line->starts_with('#') && !is_blank(*line)) break;
  }
  return false;
}

class PassageFormat final : public RecordFormat {
 public:
  explicit PassageFormat(size_t lines) : lines_(lines) {}

  bool read(LineSource& source, Record& record) const override {
    if (!read_block(source, record)) return false;
    // Blank lines are kept, so that a fault is found on its true line.
    const auto next_line = [&] { return record.line + std::ranges::count(record.text, '\n') + 1; };
    for (Record next; std::cmp_less(next_line() - record.line, lines_) &&
                      !paragraph_is_next(source) && read_block(source, next);) {
      record.text.append(next.line - next_line() + 1, '\n').append(next.text);
    }
    return true;
  }

  std::string_view record_name() const override { return "passage"; }

 private:
  size_t lines_;
};

}  // namespace

PassageReader::PassageReader(size_t lines, Folding folding)
    : ConlluReader({}), lines_(lines), folding_(folding) {
  own_parts().format = std::make_shared<PassageFormat>(lines);
}

std::vector<Sentence> PassageReader::parse_passage(std::string_view record) const {
  const std::vector<std::string_view> views = split(record, '\n');
  const std::vector<std::string> lines(views.begin(), views.end());
  LineSource source({}, lines);
  std::vector<Sentence> sentences;
  for (Record block; read_block(source, block);) {
    try {
      sentences.push_back(parse_input(block.text));
    } catch (const RecordError& error) {
      throw RecordError(block.line - 1 + error.line(), error.what());
    }
  }
  return sentences;
}

std::vector<SurfaceToken> PassageReader::tokens_of(const Sentence& sentence) const {
  if (folding_ == Folding::none) return surface_tokens(sentence);
  std::vector<SurfaceToken> tokens = spaced_tokens(sentence);
  for (SurfaceToken& token : tokens) token.form = folded(token.form, folding_);
  return tokens;
}

size_t PassageReader::count_tokens(std::string_view record) const {
  std::string text;
  for (const Sentence& sentence : parse_passage(record)) {
    for (const SurfaceToken& token : tokens_of(sentence))
      text.append(token.form).append(token.space_after ? " " : "");
  }
  return to_characters(strip_spaces(text)).size() + 1;
}

}  // namespace xtrain
