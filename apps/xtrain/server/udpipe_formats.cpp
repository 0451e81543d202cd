#include "apps/xtrain/server/udpipe_formats.h"

#include <fmt/ranges.h>

#include <array>
#include <utility>

#include "xtrain/base/strings.h"
#include "xtrain/formats/conllu.h"
#include "xtrain/formats/conllu_conversion.h"
#include "xtrain/text/regex.h"
#include "xtrain/text/sentence_breaks.h"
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
  // The command numbers a sentence that has a line to itself by that line.
  return conllu_from_words(words, format == "horizontal" ? record.line : id);
}

// Needs no model. A token is a number, a word with any hyphens and apostrophes within it, or one
// other character.
Sentences tokenised_by_rule(const std::string& data) {
  static const Regex kSpaces(R"([\s\p{Z}\x1c-\x1f\x85]+)");
  static const Regex kToken(
      R"((?:[\p{L}\p{M}\p{N}]++(?:[-'’](?=[\p{L}\p{N}])|(?<=\p{N})[.,:](?=\p{N}))?){1,16}|(?! )\X)");
  Sentences sentences;
  for (const std::string_view paragraph : paragraphs_in(data)) {
    const std::string text = to_composed(kSpaces.replace_all(paragraph, " "));
    for (bool is_first = true; const std::string_view own : split_sentences(text)) {
      Sentence& sentence = sentences.emplace_back(empty_conll_sentence());
      for (const std::string_view token : kToken.find_all(own)) {
        const size_t end = token.data() + token.size() - text.data();
        add_token(sentence, token, std::array{std::string(token)},
                  end == text.size() || text[end] == ' ');
      }
      add_comments(sentence, std::ssize(sentences), std::exchange(is_first, false));
    }
  }
  return sentences;
}

std::string xml_attribute(const Sentence& sentence, size_t word, std::string_view column) {
  std::string value(sentence.get(word, column));
  if (value == kNoValue && column != "form") return "";
  for (const auto& [raw, escaped] :
       {std::pair("&", "&amp;"), {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}}) {
    value = replace_all(value, raw, escaped);
  }
  return value;
}

// The tree as nested elements. A client chooses its depth, so there is no recursion, and the indent
// has a limit.
std::string matxin_tree(const Sentence& sentence) {
  constexpr size_t kWidestIndent = 100;
  std::vector<std::vector<size_t>> children(sentence.size() + 1);
  const std::vector<int32_t> heads = at_record("data", 1, [&] { return heads_of(sentence); });
  for (size_t id = heads.size(); id > 0; --id) children[heads[id - 1]].push_back(id);
  std::string text;
  std::vector<size_t> path{0};
  const auto indent = [&] { return std::string(std::min(path.size(), kWidestIndent), ' '); };
  while (path.size() > 1 || !children[0].empty()) {
    std::vector<size_t>& rest = children[path.back()];
    if (rest.empty()) {
      path.pop_back();
      text += indent() + "</NODE>\n";
      continue;
    }
    const size_t id = rest.back();
    rest.pop_back();
    const auto field = [&](const char* column) { return xml_attribute(sentence, id - 1, column); };
    text += fmt::format(R"({}<NODE ord="{}" alloc="0" form="{}" lem="{}" mi="{}" si="{}"{}>)"
                        "\n",
                        indent(), id, field("form"), field("lemma"), field("feats"),
                        field("deprel"), children[id].empty() ? "/" : "");
    if (!children[id].empty()) path.push_back(id);
  }
  return text;
}

std::string as_matxin(const Sentences& sentences) {
  std::string text = "<corpus>";
  for (size_t i = 0; i < sentences.size(); ++i) {
    text += fmt::format("\n<SENTENCE ord=\"{}\" alloc=\"0\">\n{}</SENTENCE>\n", i + 1,
                        matxin_tree(sentences[i]));
  }
  return text + "</corpus>\n";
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

std::vector<std::string_view> paragraphs_in(std::string_view text) {
  constexpr size_t kLongestParagraphBytes = size_t{1} << 18;
  std::vector<std::string_view> paragraphs;
  bool goes_on = false;
  for (const std::string_view line : split(text, '\n')) {
    if (is_blank(line)) {
      goes_on = false;
      continue;
    }
    if (!goes_on) paragraphs.push_back(line);
    paragraphs.back() = {paragraphs.back().data(), line.data() + line.size()};
    goes_on = paragraphs.back().size() < kLongestParagraphBytes;
  }
  return paragraphs;
}

Sentences read_udpipe_format(const std::string& format, const std::string& data) {
  if (format == "generic_tokenizer" || format == "generic_tokenizer=normalized_spaces")
    return tokenised_by_rule(data);
  if (format != "conllu" && format != "horizontal" && format != "vertical")
    throw InputError("'input' must be conllu, generic_tokenizer, horizontal or vertical");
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
  constexpr std::array kFormats{"conllu",
                                "conllu=v2",
                                "horizontal",
                                "horizontal=paragraphs",
                                "matxin",
                                "plaintext",
                                "plaintext=normalized_spaces",
                                "vertical",
                                "vertical=paragraphs"};
  if (std::ranges::count(kFormats, format) == 0)
    throw InputError("'output' must be one of {}", fmt::join(kFormats, ", "));
  if (format == "matxin") return as_matxin(sentences);
  const std::string name = format.substr(0, format.find('='));
  const bool marks_paragraphs = name == "plaintext" || format.ends_with("=paragraphs");
  std::string text;
  for (const Sentence& sentence : sentences) {
    if (marks_paragraphs && !text.empty() && starts_paragraph(sentence)) text += "\n";
    text += sentence_as(name, sentence);
  }
  return text;
}

}  // namespace xtrain::server
