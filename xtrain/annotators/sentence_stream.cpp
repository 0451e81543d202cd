#include "xtrain/annotators/sentence_stream.h"

#include <functional>
#include <set>
#include "xtrain/annotators/segmenter.h"
#include "xtrain/base/strings.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

constexpr size_t kFarthestLook = 1000;  // Lines.
constexpr size_t kBlockWords = 50'000;
constexpr size_t kBlockBytes = size_t{1} << 18;

}  // namespace

SentenceStream::SentenceStream(const Annotator& model, LineSource& source, InputKind kind,
                               bool resegment)
    : model_(model), source_(source), kind_(kind), is_guess_(kind == InputKind::automatic) {
  if (is_guess_) {
    const InputKind plain = model.segmenter() != nullptr ? InputKind::text : InputKind::tokens;
    kind_ = opens_in_format() ? InputKind::annotated : plain;
  }
  segments_ = resegment || kind_ == InputKind::text;
}

SentenceReader::Fit SentenceStream::fit_of(std::string_view record) const {
  return model_.reader().fit(record, std::bind_front(&Annotator::knows_label, &model_));
}

// By the start of the first sentence, and any comments before it.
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
  if (fit == SentenceReader::Fit::doubtful) return has_seen_labels_ = goes_on_in_format();
  return fit == SentenceReader::Fit::labelled || (fit == SentenceReader::Fit::bare && rows > 0);
}

// Whether some sentence that follows has the model's labels, and none is plainly text.
bool SentenceStream::goes_on_in_format() {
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
  return fits.contains(SentenceReader::Fit::labelled) && !fits.contains(SentenceReader::Fit::text);
}

bool SentenceStream::is_in_format(const Record& record) {
  using enum SentenceReader::Fit;
  const SentenceReader::Fit fit = fit_of(record.text);
  has_seen_labels_ |= fit == labelled;
  if (fit != text || !has_seen_labels_) return fit == bare || has_seen_labels_;
  throw InputError(
      "{}:{}: the input began as columns, but the model knows none of the labels here. Say what it "
      "is with model.inference.input=annotated, or =tokens",
      source_.name().string(), record.line);
}

bool SentenceStream::next_sentence(Placed& placed) {
  Record record;
  if (kind_ == InputKind::annotated && lines_.empty()) {
    if (!read_block(source_, record)) return false;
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
            record.line};
  return true;
}

bool SentenceStream::next_paragraph(Record& paragraph) {
  paragraph = {};
  if (kind_ == InputKind::text) {
    for (Record line; paragraph.text.size() < kBlockBytes && read_line(source_, line);) {
      if (is_blank(line.text) && paragraph.line > 0) break;
      if (is_blank(line.text)) continue;
      if (paragraph.line == 0) paragraph.line = line.line;
      paragraph.text.append(to_composed(line.text)).push_back(' ');
    }
    return paragraph.line > 0;
  }
  for (Placed next; paragraph.text.size() < kBlockBytes && (held_ || next_sentence(next));) {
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

std::vector<SentenceStream::Placed> SentenceStream::next_segmented() {
  std::vector<std::string> paragraphs;
  std::vector<int64_t> lines;
  size_t bytes = 0;
  for (Record next;
       bytes < kBlockBytes && (bytes == 0 || source_.ready()) && next_paragraph(next);) {
    bytes += strip_spaces(next.text).size();
    paragraphs.push_back(std::move(next.text));
    lines.push_back(next.line);
  }
  std::vector<Placed> block;
  for (size_t i = 0; std::vector<Sentence>& paragraph : model_.segmenter()->segment(paragraphs)) {
    for (bool first = true; Sentence& sentence : paragraph) {
      add_comments(sentence, ++sentences_, std::exchange(first, false));
      block.push_back({std::move(sentence), lines[i]});
    }
    ++i;
  }
  return block;
}

std::vector<SentenceStream::Placed> SentenceStream::next_block() {
  if (segments_) return next_segmented();
  std::vector<Placed> block;
  size_t size = 0;
  for (Placed next; size < kBlockWords && (block.empty() || !lines_.empty() || source_.ready()) &&
                    next_sentence(next);) {
    size += 1 + next.sentence.size();
    block.push_back(std::move(next));
  }
  return block;
}

void SentenceStream::check() {
  for (Placed next; next_sentence(next);) {
  }
}

}  // namespace xtrain
