#include "xtrain/formats/brackets.h"

#include <algorithm>
#include <array>
#include <stdexcept>
#include "xtrain/base/strings.h"

namespace xtrain {
namespace {

constexpr std::string_view kTreeSpaces = " \t\n\r\f\v";
constexpr std::string_view kTreeDelimiters = "() \t\n\r\f\v";

struct BracketEscape {
  char bracket;
  std::string_view name;
  bool is_written;
};
constexpr std::array<BracketEscape, 6> kBracketEscapes{{{'(', "-LRB-", true},
                                                        {')', "-RRB-", true},
                                                        {'{', "-LCB-", true},
                                                        {'}', "-RCB-", true},
                                                        {'[', "-LSB-", false},
                                                        {']', "-RSB-", false}}};

std::string with_brackets_restored(std::string_view word) {
  std::string form;
  while (!word.empty()) {
    const auto escape = std::ranges::find_if(
        kBracketEscapes, [&](const BracketEscape& one) { return word.starts_with(one.name); });
    const bool is_escape = escape != kBracketEscapes.end();
    form += is_escape ? escape->bracket : word.front();
    word.remove_prefix(is_escape ? escape->name.size() : 1);
  }
  return form;
}

std::string as_tree_word(std::string_view form) {
  std::string word;
  for (const char byte : trim(form)) {
    const auto escape = std::ranges::find(kBracketEscapes, byte, &BracketEscape::bracket);
    if (escape != kBracketEscapes.end() && escape->is_written) {
      word += escape->name;
    } else {
      word += kTreeSpaces.find(byte) != std::string_view::npos ? ' ' : byte;
    }
  }
  return word.empty() ? std::string(kNoValue) : word;
}

// A tag or a label from another format may hold anything, as the German tag "$(" does.
std::string as_tree_label(std::string_view label) {
  std::string name = replace_all(replace_all(label, "(", "-LRB-"), ")", "-RRB-");
  std::ranges::replace_if(
      name, [](char byte) { return kTreeSpaces.find(byte) != std::string_view::npos; }, '_');
  return name;
}

class TreeParser {
 public:
  explicit TreeParser(std::string_view record) : rest_(record) {}

  Sentence parse() {
    if (!comes('(')) fail(fmt::format("expected a tree, which begins with '(', got {}", coming()));
    do {
      if (comes('(')) {
        open();
      } else if (comes(')')) {
        close();
      } else if (rest_.empty()) {
        throw RecordError(0, "this tree lacks " + count_of(open_.size(), "closing bracket"));
      } else {
        fail(fmt::format("the word {} needs a bracket and a tag of its own", coming()));
      }
    } while (!open_.empty());
    if (comes(')')) fail("this ')' closes nothing");
    if (!rest_.empty()) fail(fmt::format("expected the end of the tree, got {}", coming()));
    return std::move(sentence_);
  }

 private:
  // Reads "(LABEL", and also the rest if that is a leaf.
  void open() {
    rest_.remove_prefix(1);
    const std::string_view label = take_atom();
    if (comes(')') && !label.empty()) {
      fail(
          fmt::format("expected a word or a phrase after '({}'; a word that is a bracket is "
                      "written -LRB- or -RRB-",
                      label));
    }
    const int64_t line = line_;
    std::string word(take_atom());
    if (word.empty()) {
      open_.push_back(label);
      return;
    }
    for (auto more = take_atom(); !more.empty(); more = take_atom()) word.append(" ").append(more);
    if (!comes(')')) fail(fmt::format("expected ')' after the word '{}', got {}", word, coming()));
    rest_.remove_prefix(1);
    if (label != "-NONE-") add_leaf(label, word, line);
  }

  // A phrase is written with its first word, so one that never gets a word leaves no trace.
  void add_leaf(std::string_view tag, std::string_view word, int64_t line) {
    std::string bit;
    for (; written_ < open_.size(); ++written_) bit.append("(").append(open_[written_]);
    sentence_.words.push_back({{with_brackets_restored(word), std::string(tag), bit + "*"}, line});
  }

  void close() {
    rest_.remove_prefix(1);
    if (written_ == open_.size()) {
      sentence_.words.back().fields.back() += ')';
      --written_;
    }
    open_.pop_back();
  }

  void skip_spaces() {
    const std::string_view spaces = rest_.substr(0, rest_.find_first_not_of(kTreeSpaces));
    line_ += std::ranges::count(spaces, '\n');
    rest_.remove_prefix(spaces.size());
  }

  bool comes(char bracket) {
    skip_spaces();
    return rest_.starts_with(bracket);
  }

  std::string_view take_atom() {
    skip_spaces();
    const std::string_view atom = rest_.substr(0, rest_.find_first_of(kTreeDelimiters));
    rest_.remove_prefix(atom.size());
    return atom;
  }

  std::string coming() const {
    if (rest_.empty()) return "nothing";
    return fmt::format("'{}'",
                       rest_.substr(0, std::max<size_t>(rest_.find_first_of(kTreeDelimiters), 1)));
  }

  [[noreturn]] void fail(std::string_view cause) const { throw RecordError(line_, cause); }

  std::string_view rest_;
  int64_t line_ = 0;
  Sentence sentence_ = empty_tree_sentence();
  std::vector<std::string_view> open_;  // The labels of the phrases around this place.
  size_t written_ = 0;                  // How many of them have a word.
};

}  // namespace

Sentence parse_tree(std::string_view record) { return TreeParser(record).parse(); }

Sentence empty_tree_sentence() {
  static const auto kColumns =
      std::make_shared<const Sentence::Columns>(Sentence::Columns{"form", "xpos", "parse"});
  return {.columns = kColumns, .is_bracketed = true};
}

std::vector<Span> constituents(const Sentence& sentence) {
  std::vector<Span> spans;
  std::vector<size_t> open;
  for (size_t word = 0; word < sentence.size(); ++word) {
    const std::string_view bit = sentence.get(word, "parse");
    const auto refuse = [&](std::string_view cause) {
      return sentence.error(sentence.words[word].line,
                            fmt::format("the parse '{}' {}", bit, cause));
    };
    if ((bit == kNoValue) != (sentence.get(0, "parse") == kNoValue))
      throw refuse("shows that only some words have a tree");
    if (bit == kNoValue) continue;
    const size_t star = bit.find_last_not_of(')');
    if (star == std::string_view::npos || bit[star] != '*' || (star > 0 && bit[0] != '(') ||
        bit.find(')') < star) {
      throw refuse("is not of the form (S(NP* or *))");
    }
    const std::vector<std::string_view> labels = split(bit.substr(0, star), '(');
    for (size_t i = 1; i < labels.size(); ++i) {
      open.push_back(spans.size());
      spans.push_back({word, word, labels[i]});
    }
    for (size_t i = star + 1; i < bit.size(); ++i) {
      if (open.empty()) throw refuse("closes a phrase that is not open");
      spans[open.back()].end = word + 1;
      open.pop_back();
    }
    if (word + 1 == sentence.size() && !open.empty())
      throw refuse(fmt::format("leaves {} open", count_of(open.size(), "phrase")));
  }
  return spans;
}

void set_constituents(Sentence& sentence, std::span<const Span> spans) {
  // The spans may be views of the sentence, so it changes only at the end.
  std::vector<std::string> bits(sentence.size());
  std::vector<size_t> ends;  // Of the open phrases.
  for (size_t word = 0; word < sentence.size(); ++word) {
    for (; !spans.empty() && spans[0].begin == word; spans = spans.subspan(1)) {
      const size_t limit = ends.empty() ? sentence.size() : ends.back();
      if (spans[0].end <= word || spans[0].end > limit) break;
      bits[word].append("(").append(as_tree_label(spans[0].type));
      ends.push_back(spans[0].end);
    }
    bits[word] += '*';
    for (; !ends.empty() && ends.back() == word + 1; ends.pop_back()) bits[word] += ')';
  }
  if (!spans.empty()) {
    throw std::invalid_argument(
        fmt::format("set_constituents: [{}, {}) does not nest in preorder among {}", spans[0].begin,
                    spans[0].end, count_of(sentence.size(), "word")));
  }
  for (size_t word = 0; word < sentence.size(); ++word) sentence.set(word, "parse", bits[word]);
}

std::string_view without_function_tags(std::string_view label) {
  return label.starts_with('-') ? label : label.substr(0, label.find_first_of("-=", 1));
}

std::string bracketed(const Sentence& sentence) {
  if (sentence.size() == 0) return "(())";
  std::vector<Span> spans = constituents(sentence);
  if (sentence.size() > 1 && (spans.empty() || spans[0].end - spans[0].begin < sentence.size()))
    spans.insert(spans.begin(), {0, sentence.size(), ""});
  std::string line;
  std::vector<size_t> ends;
  auto span = spans.begin();
  for (size_t word = 0; word < sentence.size(); ++word) {
    if (word > 0) line += ' ';
    for (; span != spans.end() && span->begin == word; ++span) {
      line += fmt::format("({} ", as_tree_label(span->type));
      ends.push_back(span->end);
    }
    const std::string_view tag = sentence.get(word, "xpos");
    line += fmt::format("({} {})", as_tree_label(tag.empty() ? kNoValue : tag),
                        as_tree_word(sentence.get(word, "form")));
    for (; !ends.empty() && ends.back() == word + 1; ends.pop_back()) line += ')';
  }
  return line;
}

}  // namespace xtrain
