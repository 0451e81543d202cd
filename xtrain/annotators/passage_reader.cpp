#include "xtrain/annotators/passage_reader.h"

#include <algorithm>
#include "xtrain/base/strings.h"
#include "xtrain/formats/guessed_spacing.h"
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
  PassageFormat(const RecordFormat& sentences, size_t lines)
      : sentences_(sentences), lines_(lines) {}

  bool read(LineSource& source, Record& record) const override {
    if (!sentences_.read(source, record)) return false;
    // Blank lines are kept, so that a fault is found on its true line.
    const auto next_line = [&] { return record.line + std::ranges::count(record.text, '\n') + 1; };
    for (Record next; std::cmp_less(next_line() - record.line, lines_) &&
                      !paragraph_is_next(source) && sentences_.read(source, next);) {
      record.text.append(next.line - next_line() + 1, '\n').append(next.text);
    }
    return true;
  }

  std::string_view record_name() const override { return "passage"; }

 private:
  const RecordFormat& sentences_;
  size_t lines_;
};

}  // namespace

std::u32string evenly_spaced(std::string_view text) {
  std::u32string characters;
  for (const std::string_view word : split_words(text)) {
    characters.append(characters.empty() ? U"" : U" ").append(to_characters(word));
  }
  return characters;
}

PassageReader::PassageReader(const SentenceReader& inner, size_t lines, Folding folding)
    : SentenceReader({}), inner_(inner), lines_(lines), folding_(folding) {
  own_parts().format = std::make_shared<PassageFormat>(inner.format(), lines);
}

std::vector<Sentence> PassageReader::parse_passage(std::string_view record) const {
  const std::vector<std::string_view> views = split(record, '\n');
  const std::vector<std::string> lines(views.begin(), views.end());
  LineSource source({}, lines);
  std::vector<Sentence> sentences;
  for (Record block; inner_.format().read(source, block);) {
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
  if (!sentence.has_column("misc") && !sentence.comment("text")) guess_spacing(tokens);
  for (SurfaceToken& token : tokens) token.form = folded(token.form, folding_);
  return tokens;
}

PassageReader::RunningText PassageReader::text_of(std::span<const Sentence> sentences) const {
  RunningText text;
  bool space = false;
  for (const Sentence& sentence : sentences) {
    for (SurfaceToken& token : tokens_of(sentence)) {
      if (is_blank(token.form)) continue;
      text.characters.append(std::exchange(space, token.space_after) ? U" " : U"")
          .append(evenly_spaced(token.form));
      text.tokens.emplace_back(&sentence, std::move(token), text.characters.size() - 1);
    }
  }
  return text;
}

std::string PassageReader::fingerprint() const {
  const std::string format = inner_.fingerprint();
  return fmt::format("{}passages of {}{}", folding_ == Folding::plain ? "plain " : "", lines_,
                     format == "CoNLL-U" ? "" : ", " + format);
}

}  // namespace xtrain
