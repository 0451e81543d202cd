#include "xtrain/annotators/sentence_stream.h"

#include <functional>
#include <set>
#include "xtrain/base/strings.h"
#include "xtrain/formats/conllu.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

constexpr size_t kFarthestLook = 1000;  // Lines.
constexpr size_t kLongestParagraphBytes = size_t{1} << 18;

// A paragraph's lines, without the blank ones around them and the last line end.
std::string_view without_blank_lines(std::string_view text) {
  const std::string_view visible = strip_spaces(text);
  const size_t first = visible.data() - text.data();
  const size_t begin = text.rfind('\n', first) + 1;
  return text.substr(begin, text.find('\n', first + visible.size()) - begin);
}

}  // namespace

SentenceStream::SentenceStream(const Annotator& model, LineSource& source, InputKind kind,
                               bool resegment)
    : InputStream({&source, 1}),
      model_(model),
      source_(source),
      kind_(kind),
      is_guess_(kind == InputKind::automatic) {
  if (is_guess_) {
    const InputKind plain = model.segmenter() != nullptr ? InputKind::text : InputKind::tokens;
    kind_ = opens_in_format() ? InputKind::annotated : plain;
  }
  segments_ = resegment || kind_ == InputKind::text;
}

SentenceReader::Fit SentenceStream::fit_of(std::string_view record) const {
  return model_.reader().fit(record, std::bind_front(&Annotator::knows_label, &model_));
}

// Guesses whether the input is in the reader's format, from the start of its first sentence.
bool SentenceStream::opens_in_format() {
  constexpr size_t kRowsToCompare = 20;
  if (!model_.reader().recognises(source_)) return false;
  std::string start;
  size_t rows = 0;
  for (size_t ahead = 0; ahead < kFarthestLook && rows < kRowsToCompare; ++ahead) {
    const std::string* line = source_.peek(ahead);
    if (line == nullptr || (rows > 0 && is_blank(*line))) break;
    if (is_blank(*line)) continue;
    start.append(start.empty() ? "" : "\n").append(*line);
    if (!line->starts_with("# ")) ++rows;
  }
  const SentenceReader::Fit fit = fit_of(start);
  if (fit == SentenceReader::Fit::doubtful || fit == SentenceReader::Fit::ambiguous) {
    const std::set<SentenceReader::Fit> fits = fits_ahead();
    if (fits.contains(SentenceReader::Fit::text)) return false;
    has_seen_labels_ = fits.contains(SentenceReader::Fit::labelled);
    // An ambiguous sentence is refused when it is read, with its line.
    return has_seen_labels_ || fit == SentenceReader::Fit::ambiguous;
  }
  return fit == SentenceReader::Fit::labelled || (fit == SentenceReader::Fit::bare && rows > 0);
}

// How the coming sentences fit the format, up to the first that is plainly text.
std::set<SentenceReader::Fit> SentenceStream::fits_ahead() {
  std::set<SentenceReader::Fit> fits;
  std::string record;
  for (size_t ahead = 0; ahead < kFarthestLook; ++ahead) {
    const std::string* line = source_.peek(ahead);
    if (line != nullptr && !is_blank(*line)) {
      record.append(record.empty() ? "" : "\n").append(*line);
    } else if (!record.empty()) {
      fits.insert(fit_of(std::exchange(record, "")));
    }
    if (line == nullptr || fits.contains(SentenceReader::Fit::text)) break;
  }
  return fits;
}

bool SentenceStream::is_in_format(const Record& record) {
  using enum SentenceReader::Fit;
  const SentenceReader::Fit fit = fit_of(record.text);
  has_seen_labels_ |= fit == labelled;
  if (fit == ambiguous && !has_seen_labels_) {
    throw InputError(
        "{}:{}: these lines all end in the same word, which may be a label or a part of the text. "
        "Say what the input is with model.inference.input=annotated, or =tokens",
        source_.name().string(), record.line);
  }
  if (fit != text || !has_seen_labels_) return fit == bare || has_seen_labels_;
  throw InputError(
      "{}:{}: the input began as columns, but the model knows none of the labels here. Say what it "
      "is with model.inference.input=annotated, or =tokens",
      source_.name().string(), record.line);
}

bool SentenceStream::next_sentence(Placed& placed) {
  Record record;
  if (kind_ == InputKind::annotated && lines_.empty()) {
    if (!model_.reader().format().read(source_, record)) return false;
    if (!is_guess_ || is_in_format(record)) {
      placed = {at_record(source_.name(), record.line,
                          [&] { return model_.reader().parse_input(record.text); }),
                record.line};
      return true;
    }
    for (int64_t line = record.line; const std::string_view text : split(record.text, '\n'))
      lines_.push_back({std::string(text), line++});
  }
  if (!lines_.empty()) {
    record = std::move(lines_.front());
    lines_.pop_front();
  } else if (!read_line(source_, record)) {
    return false;
  }
  const std::string text = to_composed(record.text);
  const std::vector<std::string_view> words = split_words(text);
  placed = {words.empty() ? Sentence{} : model_.reader().from_words(words, record.line),
            record.line, record.text};
  return true;
}

// The text keeps all its white space. The blank lines after a paragraph belong to it, as far as
// they can be read without waiting.
bool SentenceStream::next_raw_paragraph(Record& paragraph) {
  paragraph = {std::exchange(blank_lines_, "")};
  const size_t limit = paragraph.text.size() + kLongestParagraphBytes;
  for (Record line;
       (paragraph.line == 0 || paragraph.text.size() < limit) && read_line(source_, line);) {
    paragraph.text.append(line.text).push_back('\n');
    if (is_blank(line.text) && paragraph.line > 0) break;
    if (!is_blank(line.text) && paragraph.line == 0) paragraph.line = line.line;
  }
  pass_over_blank_lines();
  paragraph.text += std::exchange(blank_lines_, "");
  return paragraph.line > 0;
}

bool SentenceStream::next_paragraph(Record& paragraph) {
  if (kind_ == InputKind::text) return next_raw_paragraph(paragraph);
  paragraph = {};
  for (Placed next;
       paragraph.text.size() < kLongestParagraphBytes && (held_ || next_sentence(next));) {
    if (held_) {
      next = *std::exchange(held_, std::nullopt);
    } else if (paragraph.line > 0 && starts_paragraph(next.sentence)) {
      held_ = std::move(next);
      break;
    }
    if (paragraph.line == 0) paragraph.line = next.line;
    paragraph.text += running_text(next.sentence);
  }
  return paragraph.line > 0;
}

bool SentenceStream::pass_over_blank_lines() const {
  for (std::string blank; source_.ready();) {
    if (source_.peek() == nullptr || !is_blank(*source_.peek())) return true;
    source_.next(blank);
    if (kind_ == InputKind::text) blank_lines_.append(blank).push_back('\n');
  }
  return false;
}

// Spare blank lines between blocks promise no further block.
bool SentenceStream::ready() const {
  return !lines_.empty() ||
         (kind_ == InputKind::tokens ? source_.ready() : pass_over_blank_lines());
}

bool SentenceStream::next(Input& input) {
  if (segments_) {
    Record paragraph;
    if (!next_paragraph(paragraph)) return false;
    input = {Text{paragraph.text}, paragraph.line,
             kind_ == InputKind::text ? std::string(without_blank_lines(paragraph.text))
                                      : paragraph.text};
  } else {
    Placed placed;
    if (!next_sentence(placed)) return false;
    input.value.emplace<Sentences>().push_back(std::move(placed.sentence));
    input.line = placed.line;
    input.source = std::move(placed.source);
  }
  return true;
}

}  // namespace xtrain
