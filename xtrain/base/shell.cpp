#include "xtrain/base/shell.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <deque>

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
      } else if (is_in('"')) {
        if (letter == '"') open_.pop_back();
      } else if (letter == '\n' && !documents_.empty()) {
        if (!skip_documents()) return quoting_in_document();
      } else {
        scan_unquoted(letter);
      }
    }
    if (is_in('\'')) return ShellQuoting::single_quotes;
    return is_in('"') ? ShellQuoting::double_quotes : ShellQuoting::none;
  }

 private:
  static constexpr std::string_view kWordEnds = " \t\n;&|()<>";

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

  void scan_unquoted(char letter) {
    if (letter == '\'' || letter == '"') open_.push_back(letter);
    if (letter == '(') open_.push_back(')');
    if (letter == ')' && is_in(')')) open_.pop_back();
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

  // False if the text ends within one.
  bool skip_documents() {
    while (!documents_.empty()) {
      const std::string_view line = take_until("\n");
      if (!skip("\n")) return false;
      if (trim(line) == documents_.front().delimiter) documents_.pop_front();
    }
    return true;
  }

  ShellQuoting quoting_in_document() const {
    return documents_.front().is_literal ? ShellQuoting::literal_document
                                         : ShellQuoting::double_quotes;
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
