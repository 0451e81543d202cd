#include "xtrain/formats/penman_tokens.h"

#include <algorithm>
#include <utility>

namespace xtrain {
namespace {

size_t end_of_symbol(std::string_view text, size_t from) {
  return std::min(text.find_first_of(" \t\r\n\v\f\"()/:~", from), text.size());
}

// The offset just past the closing quote; 0 if the line has none.
size_t end_of_string(std::string_view line) {
  for (size_t at = 1; at < line.size() && line[at] != '\n'; ++at) {
    if (line[at] == '"') return at + 1;
    if (line[at] == '\\' && !line.substr(at).starts_with("\\\n")) ++at;
  }
  return 0;
}

// Whether the text is an alignment such as "~3", "~e3" or "~e.3,4".
bool is_alignment(std::string_view text) {
  text.remove_prefix(1);
  if (!text.empty() && text[0] >= 'a' && text[0] <= 'z') {
    text.remove_prefix(text.substr(1).starts_with('.') ? 2 : 1);
  }
  return !text.empty() && text.find_first_not_of("0123456789,") == std::string_view::npos &&
         !text.starts_with(',') && !text.ends_with(',') &&
         text.find(",,") == std::string_view::npos;
}

// The kind and length of the token with which `text` begins.
std::pair<PenmanToken::Kind, size_t> measure_token(std::string_view text) {
  using enum PenmanToken::Kind;
  if (text.empty()) return {end, 0};
  switch (text[0]) {
    case '(':
      return {open, 1};
    case ')':
      return {close, 1};
    case '/':
      return {slash, 1};
    case '#':
      return {comment, std::min(text.find('\n'), text.size())};
    case '"': {
      const size_t length = end_of_string(text);
      if (length > 0) return {string, length};
      return {invalid, std::min(text.find('\n'), text.size())};
    }
    case ':': {
      const size_t length = end_of_symbol(text, 1);
      return {length > 1 ? role : invalid, length};
    }
    case '~': {
      const size_t length = end_of_symbol(text, 1);
      return {is_alignment(text.substr(0, length)) ? alignment : invalid, length};
    }
    default:
      return {symbol, end_of_symbol(text, 0)};
  }
}

bool is_one_token(std::string_view text, PenmanToken::Kind kind) {
  return measure_token(text) == std::pair(kind, text.size());
}

}  // namespace

PenmanToken PenmanLexer::next() {
  const std::string_view gap = rest_.substr(0, rest_.find_first_not_of(" \t\r\n\v\f"));
  line_ += std::ranges::count(gap, '\n');
  rest_.remove_prefix(gap.size());
  const auto [kind, length] = measure_token(rest_);
  const PenmanToken token{kind, rest_.substr(0, length), line_};
  rest_.remove_prefix(length);
  return token;
}

bool is_role(std::string_view text) { return is_one_token(text, PenmanToken::Kind::role); }
bool is_symbol(std::string_view text) { return is_one_token(text, PenmanToken::Kind::symbol); }
bool is_quoted(std::string_view text) { return is_one_token(text, PenmanToken::Kind::string); }

std::string quote(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += letter == '\n' || letter == '\r' ? ' ' : letter;
  }
  return quoted + '"';
}

std::string unquote(std::string_view text) {
  if (!is_quoted(text)) return std::string(text);
  std::string plain;
  for (size_t at = 1; at + 1 < text.size(); ++at) {
    if (text[at] == '\\') ++at;
    plain += text[at];
  }
  return plain;
}

}  // namespace xtrain
