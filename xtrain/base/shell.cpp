#include "xtrain/base/shell.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <deque>

#include <optional>
#include "xtrain/base/strings.h"

namespace xtrain {
namespace {

// Follows the quotes, comments, substitutions and here-documents of a command.
class ShellScanner {
 public:
  explicit ShellScanner(std::string_view text) : rest_(text) {}

  ShellQuoting scan() {
    while (!rest_.empty()) {
      if (is_in('\'')) {
        if (take() == '\'') open_.pop_back();
      } else if (const char letter = take(); letter == '\\') {
        take();
      } else if (letter == '`') {
        is_in('`') ? open_.pop_back() : open_.push_back('`');
      } else if (letter == '$' && skip("(")) {
        open_.push_back(')');
      } else if (is_in('"') || is_in(kDocument)) {
        if (letter == '"' && is_in('"')) open_.pop_back();
      } else if (letter == '\n' && !documents_.empty()) {
        if (const auto unfinished = skip_documents()) enter_document(*unfinished);
        if (!documents_.empty()) return ShellQuoting::literal_document;
      } else {
        scan_unquoted(letter);
      }
    }
    if (is_in('\'')) return ShellQuoting::single_quotes;
    return is_in('"') || is_in(kDocument) ? ShellQuoting::double_quotes : ShellQuoting::none;
  }

 private:
  static constexpr std::string_view kWordEnds = " \t\n;&|()<>";

  // Marks for constructs that no single character closes. Within a `case`, a parenthesis ends a
  // pattern.
  static constexpr char kDocument = 'd';
  static constexpr char kCase = 'c';

  struct Document {
    std::string delimiter;
    bool is_literal;
  };

  bool is_in(char closer) const { return open_.ends_with(closer); }

  char take() {
    begins_word_ = kWordEnds.find(last_) != std::string_view::npos;
    last_ = rest_.empty() ? '\0' : rest_.front();
    rest_.remove_prefix(std::min<size_t>(1, rest_.size()));
    return last_;
  }

  bool skip(std::string_view start) {
    if (!rest_.starts_with(start)) return false;
    for (size_t i = 0; i < start.size(); ++i) take();
    return true;
  }

  std::string_view take_until(std::string_view ends) {
    const std::string_view part = rest_.substr(0, rest_.find_first_of(ends));
    skip(part);
    return part;
  }

  // Whether the letter just taken and `ending` are a word of their own.
  bool is_keyword(std::string_view ending) const {
    return begins_word_ && rest_.substr(0, rest_.find_first_of(kWordEnds)) == ending;
  }

  // Whether an `in` follows, which tells the keyword `case` from a mere argument.
  bool has_its_in() const {
    return rest_.substr(0, rest_.find_first_of(";\n")).find(" in") != std::string_view::npos;
  }

  void scan_unquoted(char letter) {
    if (letter == '\'' || letter == '"') open_.push_back(letter);
    if (letter == '(') open_.push_back(')');
    if (letter == ')' && is_in(')')) open_.pop_back();
    if (letter == 'c' && is_keyword("ase") && has_its_in()) open_.push_back(kCase);
    if (letter == 'e' && is_in(kCase) && is_keyword("sac")) open_.pop_back();
    if (letter == '#' && begins_word_) take_until("\n");
    // Within $((...)), << is a shift.
    if (letter != '<' || open_.ends_with("))") || skip("<<") || !skip("<")) return;
    skip("-");
    while (skip(" ")) {
    }
    std::string delimiter(take_until(kWordEnds));
    const bool is_literal = std::erase_if(delimiter, [](char own) {
                              return own == '\'' || own == '"' || own == '\\';
                            }) > 0;
    documents_.push_back({delimiter, is_literal});
  }

  // Skips the pending here-documents. If the text ends inside one, returns what there is of it.
  std::optional<std::string_view> skip_documents() {
    for (std::string_view start = rest_; !documents_.empty();) {
      const std::string_view line = take_until("\n");
      if (!skip("\n")) return start;
      if (trim(line) != documents_.front().delimiter) continue;
      documents_.pop_front();
      start = rest_;
    }
    return std::nullopt;
  }

  // Scans inside a here-document, which may hold commands with their own quotes unless it is
  // literal.
  void enter_document(std::string_view text) {
    if (documents_.front().is_literal) return;
    documents_.clear();
    open_.push_back(kDocument);
    rest_ = text;
  }

  std::string_view rest_;
  std::string open_;  // The character that will close each open construct, the innermost last.
  std::deque<Document> documents_;
  char last_ = ' ';
  bool begins_word_ = true;
};

}  // namespace

ShellQuoting quoting_after(std::string_view start) { return ShellScanner(start).scan(); }

bool is_plain_for_shell(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char letter) {
    return letter >= 0x80 || std::isalnum(letter) != 0 ||
           std::string_view("/._-+,:=@").find(static_cast<char>(letter)) != std::string_view::npos;
  });
}

std::string quote_for_shell(std::string_view text) {
  return "'" + replace_all(text, "'", "'\\''") + "'";
}

std::string use_of_variable(std::string_view name, ShellQuoting quoting) {
  // This form is one word both within double quotes and without. No form lets a value be run.
  const std::string use = fmt::format(R"(${{{0}+"${0}"}})", name);
  return quoting == ShellQuoting::single_quotes ? "'" + use + "'" : use;
}

}  // namespace xtrain
