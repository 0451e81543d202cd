#include "apps/xtrain/server/udpipe_formats.h"

#include "xtrain/base/strings.h"
#include "xtrain/formats/conllu.h"
#include "xtrain/formats/conllu_conversion.h"
#include "xtrain/text/regex.h"
#include "xtrain/text/unicode.h"

namespace xtrain::server {
namespace {

// In the horizontal format, it stands for a space within a word.
constexpr std::string_view kNoBreakSpace = "\u00a0";

Sentence sentence_in(const std::string& format, const Record& record, int64_t id) {
  static const Regex kWord(R"([^ \t]+)");
  if (format == "conllu") return parse_conll(record.text);
  std::vector<std::string> words;
  if (format == "vertical") {
    for (const std::string_view line : split(record.text, '\n'))
      words.emplace_back(line.substr(0, line.find('\t')));
  } else {
    for (const std::string_view word : kWord.find_all(record.text))
      words.push_back(replace_all(word, kNoBreakSpace, " "));
  }
  return conllu_from_words(words, id);
}

std::string sentence_as(const std::string& format, const Sentence& sentence) {
  if (format == "conllu") return conllu_text(sentence);
  if (format == "plaintext") return std::string(trim(running_text(sentence))) + "\n";
  std::string text;
  for (size_t word = 0; word < sentence.size(); ++word) {
    const std::string_view form = sentence.get(word, "form");
    text += format == "vertical" ? fmt::format("{}\n", form)
                                 : (word > 0 ? " " : "") + replace_all(form, " ", kNoBreakSpace);
  }
  return text + "\n";
}

}  // namespace

Sentences read_udpipe_format(const std::string& format, const std::string& data) {
  if (format != "conllu" && format != "horizontal" && format != "vertical")
    throw InputError("'input' must be conllu, horizontal or vertical");
  std::vector<std::string> lines;
  for (const std::string_view line : split(data, '\n'))
    lines.emplace_back(line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0)));
  LineSource source("data", lines);
  Sentences sentences;
  for (Record record;
       format == "horizontal" ? read_line(source, record) : read_block(source, record);) {
    if (is_blank(record.text)) continue;
    sentences.push_back(at_record(source.name(), record.line, [&] {
      return sentence_in(format, record, std::ssize(sentences) + 1);
    }));
  }
  return sentences;
}

std::string write_udpipe_format(const std::string& format, const Sentences& sentences) {
  if (format != "conllu" && format != "horizontal" && format != "vertical" &&
      format != "plaintext") {
    throw InputError("'output' must be conllu, horizontal, vertical or plaintext");
  }
  std::string text;
  for (const Sentence& sentence : sentences) text += sentence_as(format, sentence);
  return text;
}

}  // namespace xtrain::server
